"""Small operations on sets of cells."""

from hex_tui.engine import Board
from hex_tui.engine.paths import flood


def bits_of(mask: int) -> list[int]:
    """The one-cell masks that make up `mask`, lowest first."""
    bits = []
    while mask:
        lowest = mask & -mask
        bits.append(lowest)
        mask ^= lowest
    return bits


def half_turn(board: Board, mask: int) -> int:
    """The mask turned by 180 degrees, which on a rhombus reverses its bits."""
    return int(f"{mask:0{board.everything.bit_length()}b}"[::-1], 2)


def groups_of(board: Board, stones: int) -> list[int]:
    groups = []
    while stones:
        groups.append(flood(board, stones & -stones, stones))
        stones ^= groups[-1]
    return groups
