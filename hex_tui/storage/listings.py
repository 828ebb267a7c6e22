"""What a table of games can show: the library, or the games of one file. Every call may block."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from hex_tui.records.errors import RecordError
from hex_tui.records.tree import Record
from hex_tui.storage.index.entries import event_of, game_number_of, iso_date
from hex_tui.storage.index.query import Order, Query
from hex_tui.storage.index.rows import Row
from hex_tui.text import printable


class Listing(Protocol):
    """`GameIndex` is one."""

    def find(self, query: Query, order: Order) -> list[int]: ...

    def rows(self, ids: Sequence[int]) -> list[Row]: ...

    def load(self, row: Row) -> Record: ...


class OpenedGames:
    """Games in memory, always all of them and in their file's order."""

    def __init__(self, games: Sequence[Record | RecordError]) -> None:
        self._games = games
        self.records = [game for game in games if isinstance(game, Record)]
        self.unreadable = len(games) - len(self.records)

    def find(self, query: Query, order: Order) -> list[int]:
        return list(range(len(self._games)))

    def rows(self, ids: Sequence[int]) -> list[Row]:
        return list(map(self._row, ids))

    def load(self, row: Row) -> Record:
        if isinstance(game := self._games[row.id], RecordError):
            raise game
        return game

    def _row(self, number: int) -> Row:
        row = Row(number, ("Unreadable", ""), None, None, "", "", "", 0, Path(), False, b"")
        if isinstance(game := self._games[number], RecordError):
            return row
        end = game.root.end().state
        return row._replace(
            names=tuple(printable(game.name_of(seat)) for seat in end.seating),
            winner=end.winner,
            ending=end.outcome.reason if end.outcome else None,
            variant=end.rules.variant.name,
            size=end.board.label,
            date=iso_date(game.date),
            moves=end.moves_played,
            event=event_of(game),
            game_number=game_number_of(game),
        )
