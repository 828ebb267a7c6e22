"""All that a local game draws on: the data folder and the computer players. No Textual."""

import contextlib
import os
import sys
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hex_tui.engine import Move
from hex_tui.play.bot import Player, PlayerFailed, Turn
from hex_tui.play.match import Match
from hex_tui.play.options import level_of
from hex_tui.play.session import Session
from hex_tui.records.tree import Record
from hex_tui.storage.autosave import Autosave
from hex_tui.storage.files import StorageError
from hex_tui.storage.library import Library
from hex_tui.storage.preferences import JsonFile, Progress, settings_file
from hex_tui.storage.writer import Writer

if TYPE_CHECKING:
    from hex_tui.ai.pool import Pool
    from hex_tui.ai.weights import Weights
    from hex_tui.coach.deck import Deck
    from hex_tui.coach.kept import KeptReviews
    from hex_tui.htp.client import OutsideEngine
    from hex_tui.networks import NetworkShelf
    from hex_tui.storage.index.game_index import GameIndex


def _tell(line: str) -> None:
    # After a hang-up nobody is listening, but the other games must still be rescued.
    with contextlib.suppress(OSError):
        print(f"hex-tui: {line}", file=sys.stderr, flush=True)


class _Absent:
    def __init__(self, why: str) -> None:
        self._why = why

    async def choose(self, turn: Turn) -> Move:
        raise PlayerFailed(self._why)

    def close(self) -> None:
        pass


class LocalServices:
    def __init__(
        self,
        home: Path,
        threads: int | None = None,
        analyser: list[str] | None = None,
        network: "Weights | None" = None,
    ) -> None:
        """`threads` is the most cores that a search may use; by default, all.

        `analyser` is the command of an outside engine that studies are to use, and `network`
        a network for this run alone.
        """
        self.home, self._threads, self._analyser = home, threads, analyser
        self._lent_network = network
        self.writer = Writer()
        self.library = Library(home, self.writer)
        self.settings = settings_file(home, self.writer)

    @cached_property
    def progress(self) -> Progress:
        return Progress(JsonFile(self.home / "progress.json", self.writer, "your progress"))

    @cached_property
    def pool(self) -> "Pool":
        from hex_tui.ai.pool import LocalPool

        pool = LocalPool(threads=self._threads or os.cpu_count() or 1, log_folder=self.home)
        pool.networks = self.networks.in_use()
        return pool

    @cached_property
    def networks(self) -> "NetworkShelf":
        from hex_tui.networks import NetworkShelf

        return NetworkShelf(self.home, self.settings, self._lent_network)

    def use_network(self, weights: "Weights") -> None:
        self.networks.use(weights)
        self.pool.networks = self.networks.in_use()

    @cached_property
    def index(self) -> "GameIndex":
        from hex_tui.storage.index.game_index import GameIndex

        return GameIndex(self.library.folder)

    def count_games(self) -> int:
        """Blocks. No record is read: a file that the index has not seen yet counts as one game."""
        from hex_tui.storage.index.game_index import GameIndex

        folder = self.library.folder
        try:
            return GameIndex(folder, lambda: None).estimate() if folder.exists() else 0
        except StorageError:
            return 0

    @cached_property
    def deck(self) -> "Deck":
        from hex_tui.coach.deck import DECK_FILE, Deck

        return Deck(JsonFile(self.home / DECK_FILE, self.writer, "your practice"))

    def kept_reviews(self, network: "Weights") -> "KeptReviews":
        from hex_tui.coach.kept import KeptReviews

        return KeptReviews(self.home, network.key)

    def outside_analyser(self) -> "OutsideEngine | None":
        if self._analyser is None:
            return None
        from hex_tui.htp.client import OutsideEngine

        return OutsideEngine(self._analyser, log_folder=self.home)

    def player(self, controller: str) -> Player:
        if level := level_of(controller):
            from hex_tui.ai.pool import ComputerPlayer

            # One may have been added since the launch.
            self.pool.networks = self.networks.in_use()
            return ComputerPlayer(self.pool, level)
        from hex_tui.htp.client import OutsideEngine
        from hex_tui.htp.process import BadEngineCommand, split_command

        # The command comes from the user's own settings, and never from a game's file.
        try:
            command = split_command(str(self.settings.values.get("engine", "")))
            return OutsideEngine(command, log_folder=self.home)
        except BadEngineCommand as error:
            return _Absent(str(error))

    def session(self, record: Record, autosave: Autosave) -> Session:
        return Session(Match(record), self.player, autosave)

    def close(self) -> None:
        if "pool" in vars(self):
            self.pool.close()
        self.writer.on_warning = lambda warning: None
        self.writer.on_news = _tell
        self.writer.close()
        if self.writer.unsaved():
            from hex_tui.storage.rescue import rescue

            for line in rescue(self.writer):
                _tell(line)
