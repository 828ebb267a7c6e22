"""All that a local game draws on: the data folder and the computer players. No Textual."""

import os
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
from hex_tui.storage.library import Library
from hex_tui.storage.preferences import JsonFile, Progress
from hex_tui.storage.writer import BackgroundWriter

if TYPE_CHECKING:
    from hex_tui.ai.pool import Pool
    from hex_tui.coach import Deck
    from hex_tui.htp.client import OutsideEngine
    from hex_tui.storage.index import GameIndex


class _Absent:
    def __init__(self, why: str) -> None:
        self._why = why

    async def choose(self, turn: Turn) -> Move:
        raise PlayerFailed(self._why)

    def close(self) -> None:
        pass


class LocalServices:
    def __init__(
        self, home: Path, threads: int | None = None, analyser: list[str] | None = None
    ) -> None:
        """`threads` is the most cores that a search may use; by default, all.

        `analyser` is the command of an outside engine that studies are to use.
        """
        self.home, self._threads, self._analyser = home, threads, analyser
        self.library = Library(home)
        self.writer = BackgroundWriter()
        self.settings = JsonFile(home / "settings.json", self.writer)

    @cached_property
    def progress(self) -> Progress:
        return Progress(JsonFile(self.home / "progress.json", self.writer))

    @cached_property
    def pool(self) -> "Pool":
        from hex_tui.ai.pool import Pool

        return Pool(threads=self._threads or os.cpu_count() or 1, log_folder=self.home)

    @cached_property
    def index(self) -> "GameIndex":
        from hex_tui.storage.index import GameIndex

        return GameIndex(self.library.folder)

    @cached_property
    def deck(self) -> "Deck":
        from hex_tui.coach import DECK_FILE, Deck

        return Deck(JsonFile(self.home / DECK_FILE, self.writer))

    def outside_analyser(self) -> "OutsideEngine | None":
        if self._analyser is None:
            return None
        from hex_tui.htp.client import OutsideEngine

        return OutsideEngine(self._analyser, log_folder=self.home)

    def player(self, controller: str) -> Player:
        if level := level_of(controller):
            from hex_tui.ai.pool import ComputerPlayer

            return ComputerPlayer(self.pool, level)
        from hex_tui.htp.client import BadEngineCommand, OutsideEngine, split_command

        # The command comes from the user's own settings, and never from a game's file.
        try:
            command = split_command(str(self.settings.values.get("engine", "")))
            return OutsideEngine(command, log_folder=self.home)
        except BadEngineCommand as error:
            return _Absent(str(error))

    def session(self, record: Record, path: Path | None = None) -> Session:
        """A live game that is saved in the library, at the claimed `path` if it is resumed."""
        return Session(Match(record), self.player, Autosave(self.library, self.writer, path))

    def close(self) -> None:
        if "pool" in vars(self):
            self.pool.close()
        self.writer.flush()
