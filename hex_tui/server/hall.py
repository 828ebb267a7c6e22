"""All the tables of a server, kept on disk."""

import hashlib
import logging
import time
from collections.abc import Callable
from pathlib import Path

from hex_tui.ai.pool import ComputerPlayer, Pool
from hex_tui.engine import HexError
from hex_tui.play.options import DEFAULT_LEVEL, GameOptions, level_of
from hex_tui.server.guests import Guest, TurnedAway, checked_table_name
from hex_tui.server.hosted_table import HostedTable
from hex_tui.server.limits import Limits
from hex_tui.storage.writer import BackgroundWriter

DAY = 24 * 3600
# How long a table that nobody is at is kept.
KEEP_UNSTARTED, KEEP_FINISHED, KEEP_UNFINISHED = 3600, 7 * DAY, 90 * DAY

log = logging.getLogger(__name__)


class Hall:
    """`house_rules` are the options of a table that `join` creates."""

    def __init__(self, folder: Path, house_rules: GameOptions, limits: Limits) -> None:
        self.house_rules, self.limits = house_rules, limits
        self.tables: dict[str, HostedTable] = {}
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
            table = HostedTable.restored(path.read_bytes(), self._computer, self._changed)
        except (OSError, HexError) as error:
            log.warning("left %s untouched: %s", path, error)
            self._unreadable.add(path)
            return
        table.last_used, self.tables[table.name] = modified, table

    def _computer(self, controller: str) -> ComputerPlayer:
        return ComputerPlayer(self.pool, level_of(controller) or DEFAULT_LEVEL)

    def _path(self, name: str) -> Path:
        return self._folder / f"{hashlib.sha256(name.encode()).hexdigest()[:24]}.json"

    def _changed(self, table: HostedTable) -> None:
        self._writer.write(self._path(table.name), table.stored())
        self._tell_watchers()

    def _tell_watchers(self) -> None:
        for watcher in tuple(self.watchers):
            watcher()

    def find(self, name: str) -> HostedTable:
        table = self.tables.get(checked_table_name(name))
        if table is None:
            raise TurnedAway(f"there is no table called {name}")
        return table

    def find_or_create(self, name: str) -> HostedTable:
        return self.tables.get(checked_table_name(name)) or self.create(name, self.house_rules)

    def free_name(self, guest: Guest) -> str:
        letters = "".join(c for c in guest.name.lower() if c.isascii() and c.isalnum())
        stem = letters[:16] or "table"
        names = (stem + str(number) * (number > 1) for number in range(1, len(self.tables) + 2))
        return next(name for name in names if name not in self.tables)

    def check_can_create(self, name: str) -> None:
        name = checked_table_name(name)
        if name in self.tables or self._path(name) in self._unreadable:
            raise TurnedAway(f"the name {name} is taken")
        if len(self.tables) >= self.limits.tables and not self._spare_tables():
            raise TurnedAway(f"this server is at its limit of {self.limits.tables} tables")

    def create(self, name: str, options: GameOptions) -> HostedTable:
        self.check_can_create(name)
        if len(self.tables) >= self.limits.tables:
            self._remove(min(self._spare_tables(), key=lambda table: table.last_used))
        table = HostedTable(name.lower(), options.start(), self._computer, self._changed)
        self.tables[table.name] = table
        return table

    def _spare_tables(self) -> list[HostedTable]:
        """Tables that can make way for a new one without costing anyone a game in progress."""
        return [t for t in self.tables.values() if not t.visitors and _keep(t) != KEEP_UNFINISHED]

    def _remove(self, table: HostedTable) -> None:
        table.close()
        del self.tables[table.name]
        self._writer.delete(self._path(table.name))
        self._tell_watchers()

    def sweep(self) -> None:
        for table in list(self.tables.values()):
            table.match.check_clock()
            if not table.visitors and time.time() - table.last_used > _keep(table):
                self._remove(table)

    def close(self) -> None:
        for table in self.tables.values():
            table.close()
            if table.match.view.clocks and table.match.view.clocks.running is not None:
                self._changed(table)
        self.pool.close()
        self._writer.flush()


def _keep(table: HostedTable) -> float:
    state = table.match.view.state
    if state.outcome:
        return KEEP_FINISHED
    return KEEP_UNFINISHED if state.moves_played or any(table.match.view.score) else KEEP_UNSTARTED
