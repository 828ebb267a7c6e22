"""The club's database, with an object for each kind of thing in it."""

from pathlib import Path

from hex_tui.club.store.chat import ChatStore
from hex_tui.club.store.database import Database
from hex_tui.club.store.games import GameStore
from hex_tui.club.store.members import MemberStore
from hex_tui.club.store.tables import TableStore
from hex_tui.club.store.tournaments import TournamentStore


class Store:
    """Every write raises `NotSaved` if it fails. `transaction` makes several into one."""

    def __init__(self, folder: Path) -> None:
        self.database = database = Database(folder)
        self.transaction = database.transaction
        self.members = MemberStore(database)
        self.games = GameStore(database)
        self.tables = TableStore(database)
        self.tournaments = TournamentStore(database)
        self.chat = ChatStore(database)

    def uptime(self) -> float:
        return float(self.database.value("SELECT seconds FROM uptime") or 0)

    def save_uptime(self, seconds: float) -> None:
        self.database.write("REPLACE INTO uptime VALUES (1, ?)", seconds)

    def close(self) -> None:
        self.database.close()
