"""What a player can do, and how a game ends."""

from dataclasses import dataclass
from enum import Enum

from hex_tui.engine.board import Cell
from hex_tui.engine.players import Colour


class Ending(Enum):
    CONNECTED = "connected"
    CUT_OFF = "cut off"
    RESIGNED = "resigned"
    TIME = "time"
    FORFEIT = "forfeit"
    UNSTATED = "unstated"


@dataclass(frozen=True, slots=True)
class Swap:
    """Take the first stone: the players exchange colours and the stone stays."""

    def __str__(self) -> str:
        return "swap"


SWAP = Swap()


@dataclass(frozen=True, slots=True)
class Concede:
    """A colour leaves the game, on its own turn or not."""

    colour: Colour
    reason: Ending = Ending.RESIGNED

    def __str__(self) -> str:
        words = {Ending.RESIGNED: "resign", Ending.TIME: "time", Ending.FORFEIT: "forfeit"}
        return words.get(self.reason, "loses")


Move = Cell | Swap | Concede


@dataclass(frozen=True, slots=True)
class Outcome:
    """`chain` holds the stones that decided the game: in reverse Hex, the loser's."""

    winner: Colour
    reason: Ending
    chain: frozenset[Cell] = frozenset()
    points: int = 1


def parse_move(text: str) -> Cell | Swap:
    """Read a cell's name or `swap`, or raise `NotAMove`."""
    return SWAP if text.strip().lower() == "swap" else Cell.parse(text)
