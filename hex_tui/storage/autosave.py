"""Keeps a match on disk."""

from concurrent.futures import Future
from itertools import pairwise

from hex_tui.records.errors import TooLarge
from hex_tui.records.tree import Record
from hex_tui.storage.game_file import GameFile
from hex_tui.storage.library import Library
from hex_tui.storage.sgf_flags import SHELVED, mark_as_copy


class Autosave:
    """Each game of the match gets its own file, once something has happened in it.

    `file` is that of a resumed game.
    """

    def __init__(self, library: Library, file: GameFile | None = None) -> None:
        self.file = file
        self._library = library
        self._record: Record | None = None

    @property
    def has_failed(self) -> bool:
        return bool(self.file and self.file.has_failed)

    def save(self, record: Record) -> Future[None] | None:
        if self._record and record is not self._record:
            self.close()
        self._record = record
        if not (record.root.children or record.root.setup or any(record.score)):
            return None
        self.file = self.file or self._library.new_file(is_live=True)
        try:
            return self.file.save(record)
        except TooLarge:
            return self._save_played_line(record, self.file)

    def _save_played_line(self, record: Record, full: GameFile) -> Future[None]:
        """A move cannot be refused, so the variations stay behind in the full file."""
        for node, played in pairwise(record.current.path()):
            node.children = [played]
        mark_as_copy(record, full.path.name)
        full.close()
        self.file = self._library.new_file(is_live=True)
        return self.file.save(record)

    def shelve(self, record: Record) -> None:
        """Keep the game in the library, but do not offer it at the next launch."""
        record.root.extra[SHELVED] = [""]
        self.save(record)

    def close(self) -> None:
        if self.file:
            self.file.close()
        self.file = None
