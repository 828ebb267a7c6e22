"""What organisers have done."""

import time
from typing import NamedTuple

from hex_tui.club.store.database import Database


class LogEntry(NamedTuple):
    at: float
    who: str
    what: str

    @property
    def when(self) -> str:
        return time.strftime("%Y-%m-%d %H:%M", time.gmtime(self.at))


class LogStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, who: str, what: str) -> None:
        self._database.write("INSERT INTO log VALUES (NULL, ?, ?, ?)", time.time(), who, what)

    def newest(self, most: int = -1) -> list[LogEntry]:
        query = "SELECT at, who, what FROM log ORDER BY id DESC LIMIT ?"
        return [LogEntry(*row) for row in self._database.rows(query, most)]
