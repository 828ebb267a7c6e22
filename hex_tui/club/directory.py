"""All the tables of a server, kept on disk."""

import hashlib
import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

from hex_tui.ai.pool import ComputerPlayer, Pool
from hex_tui.club.guests import Guest, GuestRefused, checked_table_name
from hex_tui.club.limits import Limits
from hex_tui.club.table import Table
from hex_tui.engine import HexError
from hex_tui.play.options import DEFAULT_LEVEL, GameOptions, level_of
from hex_tui.storage.writer import BackgroundWriter

DAY = 24 * 3600
# How long a table that nobody is at is kept.
KEEP_UNSTARTED, KEEP_FINISHED, KEEP_UNFINISHED = 3600, 7 * DAY, 90 * DAY

log = logging.getLogger(__name__)


class TableDirectory:
    """`default_options` are the options of a table that `join` creates."""

    def __init__(self, folder: Path, default_options: GameOptions, limits: Limits) -> None:
        self.default_options, self.limits = default_options, limits
        self.tables: dict[str, Table] = {}
        self.watchers: set[Callable[[], None]] = set()
        self.pool = Pool(limits.computers)
        self._folder = folder
        self._writer = BackgroundWriter(log.error)
        self._unreadable: set[Path] = set()
        for path in sorted(folder.glob("*.json")):
            self._restore(path)

    def _restore(self, path: Path) -> None:
        try:
            modified = path.stat().st_mtime
            table = Table.restored(path.read_bytes(), self._computer, self._changed)
        except (OSError, HexError) as error:
            log.warning("left %s untouched: %s", path, error)
            self._unreadable.add(path)
            return
        table.last_used, self.tables[table.name] = modified, table

    def _computer(self, controller: str) -> ComputerPlayer:
        return ComputerPlayer(self.pool, level_of(controller) or DEFAULT_LEVEL)

    def _path(self, name: str) -> Path:
        return self._folder / f"{hashlib.sha256(name.encode()).hexdigest()[:24]}.json"

    def _changed(self, table: Table) -> Future[None]:
        self._tell_watchers()
        return self._writer.write(self._path(table.name), table.stored())

    def _tell_watchers(self) -> None:
        for watcher in tuple(self.watchers):
            watcher()

    def find(self, name: str) -> Table:
        table = self.tables.get(checked_table_name(name))
        if table is None:
            raise GuestRefused(f"there is no table called {name}")
        return table

    def find_or_create(self, name: str) -> Table:
        return self.tables.get(checked_table_name(name)) or self.create(name, self.default_options)

    def free_name(self, guest: Guest) -> str:
        letters = "".join(c for c in guest.name.lower() if c.isascii() and c.isalnum())
        stem = letters[:16] or "table"
        names = (stem, *(f"{stem}{number}" for number in range(2, len(self.tables) + 2)))
        return next(name for name in names if name not in self.tables)

    def check_can_create(self, name: str) -> None:
        name = checked_table_name(name)
        if name in self.tables or self._path(name) in self._unreadable:
            raise GuestRefused(f"the name {name} is taken")
        if len(self.tables) >= self.limits.tables and not self._spare_tables():
            raise GuestRefused(f"this server is at its limit of {self.limits.tables} tables")

    def create(self, name: str, options: GameOptions) -> Table:
        self.check_can_create(name)
        if len(self.tables) >= self.limits.tables:
            self._remove(min(self._spare_tables(), key=lambda table: table.last_used))
        table = Table(name.lower(), options.start(), self._computer, self._changed)
        self.tables[table.name] = table
        return table

    def _spare_tables(self) -> list[Table]:
        """Tables that can make way for a new one without costing anyone a game in progress."""
        return [t for t in self.tables.values() if not t.visitors and _keep(t) != KEEP_UNFINISHED]

    def _remove(self, table: Table) -> None:
        table.close()
        del self.tables[table.name]
        self._writer.delete(self._path(table.name))
        self._tell_watchers()

    def sweep(self) -> None:
        for table in list(self.tables.values()):
            if not table.visitors and time.time() - table.last_used > _keep(table):
                self._remove(table)

    def close(self) -> None:
        for table in self.tables.values():
            table.close()
        self.pool.close()
        self._writer.flush()


def _keep(table: Table) -> float:
    state = table.match.view.state
    if state.outcome:
        return KEEP_FINISHED
    return KEEP_UNFINISHED if state.moves_played or any(table.match.view.score) else KEEP_UNSTARTED
