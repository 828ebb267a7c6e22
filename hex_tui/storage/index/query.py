"""Which games are wanted, and in what order."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from hex_tui.engine import Colour, GameState
from hex_tui.storage.index.entries import fold
from hex_tui.storage.index.tables import EVERY_SHELF
from hex_tui.storage.index.zobrist import position_of

# Sorts after any digit or hyphen, so that "2026-11" takes in all its days.
_END_OF_PERIOD = "~"


@dataclass(frozen=True)
class Query:
    """Every condition that is given must hold. Names match whatever their case and accents."""

    # A whole name, and the colour that this player had after any swap.
    player: str | None = None
    colour: Colour | None = None
    # Each is part of a name or of the event, or else a game's number.
    names: tuple[str, ...] = ()
    event: str = ""
    game_number: str = ""
    # Part of the name of the winner, or of a loser.
    won: str = ""
    lost: str = ""
    winner: Colour | None = None
    finished: bool | None = None
    # Columns and rows.
    size: tuple[int, int] | None = None
    # Each is the size of a square board, or else a word of a name, as in "Player 2".
    numbers: tuple[int, ...] = ()
    # A year, month or day, as 2026-11. Both are included.
    since: str = ""
    until: str = ""
    variant: str = ""
    level: int | None = None
    # Reached anywhere on the main line.
    position: GameState | None = None

    def as_sql(self) -> tuple[str, list[object]]:
        clauses, values = ["1"], list[object]()

        def require(clause: str, *parameters: object) -> None:
            clauses.append(clause)
            values.extend(parameters)

        if self.player is not None:
            require("instr(folded, ?)", f"\n{fold(self.player)}\n")
        if self.player is not None and self.colour is Colour.RED:
            require("instr(folded, ?) = 1", f"\n{fold(self.player)}\n")
        if self.player is not None and self.colour is Colour.BLUE:
            require("folded_blue = ?", fold(self.player))
        for word in map(fold, self.names):
            anywhere = "(instr(folded, ?) OR instr(folded_event, ?) OR game_number = ?)"
            require(anywhere, word, word, word)
        if self.event:
            require("instr(folded_event, ?)", fold(self.event))
        if self.game_number:
            require("game_number = ?", self.game_number)
        if self.won:
            require("instr(folded_winner, ?)", fold(self.won))
        if self.lost:
            losers = "replace(folded, char(10) || folded_winner || char(10), char(10))"
            require(f"winner NOT NULL AND instr({losers}, ?)", fold(self.lost))
        if self.winner is not None:
            require("winner = ?", self.winner.value)
        if self.finished is not None:
            require("winner NOT NULL" if self.finished else "winner IS NULL")
        if self.size:
            require("columns = ? AND rows = ?", *self.size)
        for number in self.numbers:
            is_word = "instr(replace(folded, char(10), ' '), ?)"
            either = f"(columns = ? AND rows = ? OR instr(folded, ?) AND {is_word})"
            require(either, number, number, str(number), f" {number} ")
        if self.since or self.until:
            require("date BETWEEN ? AND ?", self.since or "0", self.until + _END_OF_PERIOD)
        if self.variant:
            require("variant = ?", self.variant)
        if self.level is not None:
            require("level = ?", self.level)
        if self.position:
            reached = f"SELECT game FROM positions WHERE {EVERY_SHELF} AND key = ?"
            require(f"games.id IN ({reached})", position_of(self.position).key)
        return " AND ".join(clauses), values


class Sort(Enum):
    """Each value lists what it sorts by."""

    DATE = ("date", "saved")
    RED = ("folded",)
    BLUE = ("folded_blue",)
    WINNER = ("winner IS NULL", "folded_winner")
    SIZE = ("columns", "rows")
    MOVES = ("moves",)
    EVENT = ("folded_event", "length(game_number)", "game_number")


class Order(NamedTuple):
    sort: Sort = Sort.DATE
    descending: bool = True

    def as_sql(self) -> str:
        direction = "DESC" if self.descending else "ASC"
        return ", ".join([*(f"{column} {direction}" for column in self.sort.value), "games.id"])
