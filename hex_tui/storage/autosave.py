"""Keeps a match on disk."""

from concurrent.futures import Future
from pathlib import Path

from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.tree import Record
from hex_tui.storage import claims
from hex_tui.storage.library import SHELVED, Library
from hex_tui.storage.writer import BackgroundWriter


class Autosave:
    """Each game of the match gets its own file, once something has happened in it."""

    def __init__(
        self, library: Library, writer: BackgroundWriter, path: Path | None = None
    ) -> None:
        self.path = path
        self._library, self._writer = library, writer
        self._record: Record | None = None

    @property
    def warning(self) -> str:
        return self._writer.warning

    def save(self, record: Record) -> Future[None] | None:
        if self._record and record is not self._record:
            self.close()
        self._record = record
        if not (record.root.children or record.root.setup or any(record.score)):
            return None
        self.path = self.path or self._library.new_path()
        return self._writer.write(self.path, write_sgf(record))

    def shelve(self, record: Record) -> None:
        """Keep the game in the library, but do not offer it at the next launch."""
        record.root.extra[SHELVED] = [""]
        self.save(record)

    def close(self) -> None:
        if self.path:
            self._writer.flush()
            claims.release(self.path)
        self.path = None
