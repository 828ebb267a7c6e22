"""Keeps a match on disk."""

from pathlib import Path

from hex_tui.play.match import Match
from hex_tui.play.view import View
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.storage import claims
from hex_tui.storage.library import SHELVED, Library
from hex_tui.storage.writer import BackgroundWriter


class Autosave:
    """Each game of the match gets its own file, once something has happened in it."""

    def __init__(
        self, match: Match, library: Library, writer: BackgroundWriter, path: Path | None = None
    ) -> None:
        self.path = path
        self._match, self._library, self._writer = match, library, writer
        self._record = match.record
        self._unsubscribe = match.subscribe(self._follow)

    def _follow(self, view: View) -> None:
        if self._match.record is not self._record:
            self._let_go()
            self._record = self._match.record
        self.save()

    def save(self) -> None:
        if self._record.root.children or self._record.root.setup or any(self._record.score):
            self.path = self.path or self._library.new_path()
            self._writer.write(self.path, write_sgf(self._record))

    def shelve(self) -> None:
        """Keep the game in the library, but do not offer it at the next launch."""
        self._record.root.extra[SHELVED] = [""]
        self.save()

    def close(self) -> None:
        self._unsubscribe()
        clocks = self._match.view.clocks
        if self.path and clocks and clocks.running is not None:
            self._match.bank_time()
            self.save()
        self._let_go()

    def _let_go(self) -> None:
        if self.path:
            self._writer.flush()
            claims.release(self.path)
        self.path = None
