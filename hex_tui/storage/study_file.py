"""Where the work on one record is kept: in the library, and on request in the file it came from."""

import contextlib
import os
import stat
from dataclasses import replace
from pathlib import Path

from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.tree import HUMAN, Record
from hex_tui.storage import claims
from hex_tui.storage.autosave import Autosave
from hex_tui.storage.files import StorageError, reason, write_atomically
from hex_tui.storage.index.folder import SUFFIXES, stamp_of
from hex_tui.storage.library import COPIED, SHELVED, STUDY, Library
from hex_tui.storage.writer import BackgroundWriter

_LONGEST_WAIT_SECONDS = 2.0


def _with_flags(record: Record, flags: dict[str, list[str]]) -> Record:
    """A record that shares all but its root, with just these of the library's own flags."""
    extra = {name: v for name, v in record.root.extra.items() if name not in (SHELVED, STUDY)}
    root = replace(record.root, extra=extra | flags)
    current = root if record.current is record.root else record.current
    return replace(record, root=root, current=current)


class Origin:
    """The SGF file that a game was opened from, and that holds no other."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._stamp = stamp_of(self.path)

    @classmethod
    def at(cls, path: Path | None) -> "Origin | None":
        """None for a link, typed moves, or a file that SGF must not replace."""
        is_sgf = path and path.suffix.lower() in SUFFIXES and os.path.isfile(path)
        return cls(path) if path and is_sgf else None

    def save(self, record: Record) -> None:
        if stamp_of(self.path) != self._stamp:
            raise StorageError(f"{self.path.name} has changed since it was opened; s saves a copy")
        try:
            mode = stat.S_IMODE(self.path.stat().st_mode)
            if not mode & stat.S_IWUSR:
                raise StorageError(f"{self.path.name} is read-only; s saves a copy")
            write_atomically(self.path, write_sgf(_with_flags(record, {})), mode)
        except OSError as error:
            raise StorageError(f"cannot save to {self.path.name}: {reason(error)}") from None
        self._stamp = stamp_of(self.path)


class StudyFile:
    """Nothing is written before the first `save`.

    `path` is the record's own file in the library. Only a finished game or a study is changed
    there, and a game only while its main line stands: what was played must stay as it was, so other
    work goes to a new file. A live game's `saver` gives the file up at the first save.
    """

    def __init__(
        self,
        library: Library,
        writer: BackgroundWriter,
        record: Record,
        path: Path | None = None,
        origin: Origin | None = None,
        saver: Autosave | None = None,
    ) -> None:
        self._library, self._writer = library, writer
        self.record, self.origin = record, origin
        # Whether the library has this game elsewhere, so that a new file must not count as another.
        self.is_copy = path is not None
        self._study_flag, self._ending = record.root.extra.get(STUDY), record.root.end().state
        is_ours = self._study_flag is not None or self._ending.outcome is not None
        self._lender = saver if saver and path and is_ours and saver.path == path else None
        self.path = path if self._lender or (path and is_ours and claims.claim(path)) else None

    @property
    def warning(self) -> str:
        return self._writer.warning

    def save(self) -> None:
        """Returns once it is on disk, so that what is then shown survives a kill."""
        if self._study_flag is None and self.record.root.end().state is not self._ending:
            self.close()
            self._lender = self.path = None
        if self._lender and self.path:
            self._lender.close()
            self._lender, self.path = None, self.path if claims.claim(self.path) else None
        if self.path is None:
            self.path = self._library.new_path()
            self._study_flag = [COPIED if self.is_copy else ""]
        flags = {STUDY: self._study_flag} if self._study_flag else {}
        kept = _with_flags(self.record, {SHELVED: [""]} | flags)
        if self._study_flag:
            # Or it would count as another result against the computer.
            kept.controllers = (HUMAN,) * len(kept.names)
        with contextlib.suppress(TimeoutError):
            self._writer.write(self.path, write_sgf(kept)).result(_LONGEST_WAIT_SECONDS)

    def close(self) -> None:
        if self.path and not self._lender:
            self._writer.flush()
            claims.release(self.path)
