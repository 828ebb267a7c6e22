"""The club's one SQLite file."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hex_tui.club.errors import NotSaved
from hex_tui.club.store.migrations import VERSION, migrate
from hex_tui.storage.files import StorageError, reason

FILE_NAME = "club.sqlite3"


class Database:
    """A commit is in the write-ahead log when it returns, which is safe from any kill.

    It costs no wait for the disk: `checkpoint` does that, on another thread.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.connection = self._connect()
            if self.value("PRAGMA user_version") > VERSION:
                raise StorageError(f"{self.path} is from a newer hex-tui")
            self.connection.execute("PRAGMA journal_mode = WAL")
            migrate(self.connection, self.value("PRAGMA user_version"))
        except (OSError, sqlite3.Error) as error:
            raise StorageError(f"cannot open {self.path}: {_cause(error)}") from None
        self._data_version = self.value("PRAGMA data_version")

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=2, isolation_level=None)
        for setting in (
            "synchronous = NORMAL", "foreign_keys = ON", "wal_autocheckpoint = 0",
            "journal_size_limit = 16000000", "fullfsync = ON", "checkpoint_fullfsync = ON",
        ):  # fmt: skip
            connection.execute(f"PRAGMA {setting}")
        return connection

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.connection.execute(query, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(query, *values)
        return rows[0][0] if rows else None

    def write(self, statement: str, *values: object) -> int:
        """Returns the id of the row, if one was inserted. Raises `NotSaved`."""
        with self.transaction():
            return self.connection.execute(statement, values).lastrowid or 0

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the writes within, or none of them and `NotSaved`. May be nested."""
        if self.connection.in_transaction:
            yield
            return
        try:
            self.connection.execute("BEGIN IMMEDIATE")
            yield
            self.connection.execute("COMMIT")
        except sqlite3.Error as error:
            raise NotSaved(f"the club cannot save ({error}), so that was not done") from None
        finally:
            self.connection.rollback()

    def changed_elsewhere(self) -> bool:
        """Whether another process, such as `hex-tui club`, has written since the last call."""
        before, self._data_version = self._data_version, self.value("PRAGMA data_version")
        return bool(before != self._data_version)

    def checkpoint(self) -> None:
        """Sync the log and fold it into the file. For any thread. A failure loses nothing."""
        with contextlib.suppress(sqlite3.Error), contextlib.closing(self._connect()) as own:
            own.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def backup(self, target: Path) -> None:
        """One instant of the club, as a single file. Writers are not held up."""
        if target.resolve() in (
            Path(f"{self.path.resolve()}{end}") for end in ("", "-wal", "-shm")
        ):
            raise StorageError(f"{target} is the club's own database")
        draft = target.parent / f".{target.name}.{os.getpid()}.part"
        try:
            draft.touch(mode=0o600)
            with contextlib.closing(sqlite3.connect(draft)) as copy:
                self.connection.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
            draft.replace(target)
        except (OSError, sqlite3.Error) as error:
            with contextlib.suppress(OSError):
                draft.unlink()
            raise StorageError(f"cannot write {target}: {_cause(error)}") from None

    def close(self) -> None:
        self.connection.close()


def _cause(error: Exception) -> str:
    return reason(error) if isinstance(error, OSError) else str(error)
