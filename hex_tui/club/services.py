"""What the tables and the tournaments of a running club share."""

from pathlib import Path

from hex_tui.club.analysis import SharedPool
from hex_tui.club.chat import Room
from hex_tui.club.clock import ClubClock
from hex_tui.club.limits import Limits, Rations
from hex_tui.club.members import Roster
from hex_tui.club.online import Online
from hex_tui.club.signal import Signal
from hex_tui.club.store.json_tables import import_json_tables
from hex_tui.club.store.store import Store


class Services:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self.store, self.limits = Store(folder), limits
        import_json_tables(self.store, folder / "tables")
        self.clock = ClubClock(self.store.uptime())
        self.members = Roster(self.store.members.load(), self.store.members.save)
        self.results = self.store.games
        self.rations = Rations(limits, self.clock.now)
        self.pool = SharedPool(limits, self.rations, folder)
        self.online = Online()
        # Sent when what the lobby lists has changed, which a move in a game does not do.
        self.changed: Signal[[]] = Signal()
        self.rooms: dict[str, Room] = {}

    def room(self, name: str) -> Room:
        if name not in self.rooms:
            self.rooms[name] = Room(name, self.store.chat, self.limits, self.rations)
        return self.rooms[name]
