"""Makes the studies of the person at this keyboard, each with its place in the library."""

import math

from hex_tui.records.tree import Node, Record
from hex_tui.services import LocalServices
from hex_tui.storage.game_file import GameFile
from hex_tui.storage.library import SavedGame
from hex_tui.storage.origin import Origin
from hex_tui.storage.study_file import StudyFile
from hex_tui.ui.common.navigation import StudyGame
from hex_tui.ui.study.analysis import Analyst
from hex_tui.ui.study.model import Study
from hex_tui.ui.study.saving import Saving


class Studies:
    """It remembers the notes on the live game, so that the next look at it finds them again."""

    def __init__(self, services: LocalServices) -> None:
        self._services = services
        self._notes: tuple[Node, StudyFile] | None = None

    def of(self, record: Record, origin: Origin | None = None, shows_best: bool = False) -> Study:
        return self._study(StudyFile(self._services.library, record), origin, shows_best)

    def of_live_game(self, game: Record, file: GameFile | None) -> Study:
        notes = self.notes_on(game)
        if notes is None:
            record, saved = game.copy(), None
            if file and file.contents:
                saved = SavedGame(file.path, file.contents, record, is_ours=True)
            notes = StudyFile(self._services.library, record, saved)
            self._notes = game.current, notes
        return self._study(notes)

    def of_listed_game(self, asked: StudyGame, game: Record | None, file: GameFile | None) -> Study:
        """`game` is the live one, and `file` its own."""
        notes = StudyFile(self._services.library, asked.record, asked.saved)
        notes.is_copy |= asked.is_in_library
        of_live_game = (file and file.path, self._notes and self._notes[1].path)
        if game and asked.saved and asked.saved.path in of_live_game:
            self._notes = game.current, notes
        return self._study(notes, asked.origin)

    def notes_on(self, game: Record) -> StudyFile | None:
        """Those that were made on the live game as it stands."""
        node, notes = self._notes or (None, None)
        return notes if notes and notes.has_edits and node is game.current else None

    def _study(
        self, file: StudyFile, origin: Origin | None = None, shows_best: bool = False
    ) -> Study:
        services, record = self._services, file.record
        analyst = Analyst(
            services.pool, services.outside_analyser(), services.kept_reviews, seconds=math.inf
        )
        saving = Saving(file, services.index, origin)
        return Study(record, analyst, saving, shows_best or not record.root.children)
