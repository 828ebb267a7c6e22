"""The rules of Hex and its variants, on the standard library alone.

>>> state = new_game(size=2, swap=False)
>>> for name in ("a1", "b1", "a2"):
...     state = state.play(Cell.parse(name))
>>> state.winner
<Colour.RED: 0>

The names exported here are the public API; docs/dev/python-api.md describes them.
"""

from hex_tui.engine.board import MAX_SIZE, MIN_SIZE, Board, Cell
from hex_tui.engine.errors import (
    CellOccupied,
    GameOver,
    HexError,
    IllegalMove,
    InvalidRules,
    NotAMove,
    OffBoard,
    SwapNotAllowed,
)
from hex_tui.engine.moves import SWAP, Concede, Ending, Move, Outcome, Swap, parse_move
from hex_tui.engine.players import Colour, Seat
from hex_tui.engine.state import GameState, new_game
from hex_tui.engine.variants import VARIANTS, Rules, Variant

__all__ = [
    "MAX_SIZE",
    "MIN_SIZE",
    "SWAP",
    "VARIANTS",
    "Board",
    "Cell",
    "CellOccupied",
    "Colour",
    "Concede",
    "Ending",
    "GameOver",
    "GameState",
    "HexError",
    "IllegalMove",
    "InvalidRules",
    "Move",
    "NotAMove",
    "OffBoard",
    "Outcome",
    "Rules",
    "Seat",
    "Swap",
    "SwapNotAllowed",
    "Variant",
    "new_game",
    "parse_move",
]
