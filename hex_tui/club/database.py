"""The club's one SQLite file."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hex_tui.club.refusal import NotSaved
from hex_tui.storage.files import StorageError, reason

FILE_NAME = "club.sqlite3"
# Kept as PRAGMA user_version.
VERSION = 1

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS uptime (id INTEGER PRIMARY KEY, seconds REAL NOT NULL);
CREATE TABLE IF NOT EXISTS migrated (file TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS members (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, joined REAL NOT NULL,
    rating REAL NOT NULL, deviation REAL NOT NULL, games INTEGER NOT NULL DEFAULT 0,
    banned INTEGER NOT NULL DEFAULT 0, organiser INTEGER NOT NULL DEFAULT 0,
    settings TEXT NOT NULL DEFAULT '{{}}'
);
CREATE INDEX IF NOT EXISTS leaders ON members (rating DESC) WHERE games > 0 AND NOT banned;
CREATE TABLE IF NOT EXISTS keys (
    fingerprint TEXT NOT NULL, member INTEGER NOT NULL REFERENCES members,
    proved INTEGER NOT NULL, PRIMARY KEY (fingerprint, member)
);
CREATE INDEX IF NOT EXISTS keys_of_member ON keys (member);
CREATE TABLE IF NOT EXISTS tables (name TEXT PRIMARY KEY, sgf TEXT NOT NULL, state TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS games (
    id INTEGER PRIMARY KEY AUTOINCREMENT, ended REAL NOT NULL, rated INTEGER NOT NULL,
    winner INTEGER NOT NULL, reason TEXT NOT NULL, rules TEXT NOT NULL, sgf TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS players (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE, colour INTEGER NOT NULL,
    member INTEGER REFERENCES members, name TEXT NOT NULL, is_guest INTEGER NOT NULL,
    rating REAL, change REAL, PRIMARY KEY (game, colour)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS games_of_member ON players (member, game, rating);
CREATE TABLE IF NOT EXISTS tournaments (id INTEGER PRIMARY KEY, state TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS chat (
    id INTEGER PRIMARY KEY, room TEXT NOT NULL, said REAL NOT NULL, member INTEGER,
    name TEXT NOT NULL, text TEXT NOT NULL, hidden INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS chat_in_room ON chat (room, id);
PRAGMA user_version = {VERSION};
COMMIT;
"""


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
            if self.value("PRAGMA user_version") < VERSION:
                self.connection.executescript(_SCHEMA)
            self._uptime_before = self.value("SELECT seconds FROM uptime") or 0.0
        except (OSError, sqlite3.Error) as error:
            raise StorageError(f"cannot open {self.path}: {_cause(error)}") from None
        self._opened = time.monotonic()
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

    def uptime(self) -> float:
        """Seconds for which servers have run on this file. The club's clocks go by it."""
        return self._uptime_before + time.monotonic() - self._opened

    def save_uptime(self) -> None:
        self.write("REPLACE INTO uptime VALUES (1, ?)", self.uptime())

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
