"""The SQLite file. It holds nothing that the records do not, so a faulty one is thrown away."""

import contextlib
import os
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from hex_tui.storage.files import StorageError
from hex_tui.storage.index.tables import SCHEMA, VERSION

_Answer = TypeVar("_Answer")

FILE_NAME = "index.sqlite"
_ATTEMPTS = 4
_PATIENCE_SECONDS = 15
_CONTENDED = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL)
# A full disk also shows as an I/O error, when the log cannot be made.
_UNWRITABLE = (
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
)


@contextlib.contextmanager
def writing(database: sqlite3.Connection) -> Iterator[None]:
    """A transaction that keeps every other writer out from its start."""
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


class Database:
    """Each use has a connection of its own, so any thread or process may call at any time."""

    def __init__(self, folder: Path, fill: Callable[[sqlite3.Connection], object]) -> None:
        self._path, self._fill = folder / FILE_NAME, fill
        self._memory = ""
        self._keeps_memory: sqlite3.Connection | None = None

    def use(self, work: Callable[[sqlite3.Connection], _Answer], fills: bool = False) -> _Answer:
        """`work` is repeated on a new index if this one proves damaged. Raises `StorageError`.

        A new index is filled first, unless `work` itself `fills` it.
        """
        for _ in range(_ATTEMPTS):
            with contextlib.suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with contextlib.closing(self._connect()) as database:
                    if self._create(database) and not fills:
                        self._fill(database)
                    return work(database)
            except sqlite3.DatabaseError as error:
                problem = str(error)
                # An error that Python raises itself, and not SQLite, has no code.
                self._recover(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        raise StorageError(f"cannot use the library's index: {problem}")

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(
            self._memory or self._path,
            timeout=_PATIENCE_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            uri=bool(self._memory),
        )
        database.execute("PRAGMA temp_store = MEMORY")
        return database

    @staticmethod
    def _create(database: sqlite3.Connection) -> bool:
        """Whether the index is new."""

        def version() -> int:
            return int(database.execute("PRAGMA user_version").fetchone()[0])

        # A power cut may lose the last changes, which the files then give again.
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("PRAGMA cache_size = -16000")
        if version() == VERSION:
            return False
        if version():
            raise sqlite3.DatabaseError("it is from another version")
        database.execute("PRAGMA journal_mode = WAL")
        with writing(database):
            for statement in () if version() else SCHEMA:
                database.execute(statement)
        return True

    def _recover(self, code: int) -> None:
        if code in _CONTENDED:
            return
        if code not in _UNWRITABLE and not self._memory:
            with contextlib.suppress(OSError):
                for suffix in ("-wal", "-shm", ""):
                    Path(f"{self._path}{suffix}").unlink(missing_ok=True)
                return
        # Games on a full or read-only disk can still be searched, by an index in memory. It lasts
        # for as long as one connection to it is open.
        self._memory = f"file:/{os.urandom(8).hex()}?vfs=memdb"
        self._keeps_memory = self._connect()
