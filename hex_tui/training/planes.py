"""The network's input again, in Numba: `hex_tui.ai.features.encode` took a third of self-play.

A set of cells is a word for each row, with the first column in bit 1. Bit 0 and the rows just
beyond the board hold the borders, and two more blank rows at each end spare the bridges a check.
"""

import math

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from hex_tui.ai.features import PLANES
from hex_tui.training.jit import Array, for_each, portable

Rows = NDArray[np.int32]

_TOP = 3
_LEVELS = 4


@portable
def _touching(cells: Rows, row: int) -> int:
    above, here, below = cells[row - 1], cells[row], cells[row + 1]
    return int(here | here << 1 | here >> 1 | below | below << 1 | above | above >> 1)


@portable
def _bridged(cells: Rows, empty: Rows, row: int) -> int:
    above, here, below = empty[row - 1], empty[row], empty[row + 1]
    return int(
        cells[row - 1] << 1 & here << 1 & above
        | cells[row + 1] >> 1 & here >> 1 & below
        | cells[row - 2] >> 1 & above & above >> 1
        | cells[row + 2] << 1 & below & below << 1
        | cells[row - 1] >> 2 & above >> 1 & here >> 1
        | cells[row + 1] << 2 & below << 1 & here << 1
    )


@portable
def _reach(reached: Rows, stones: Rows, empty: Rows, levels: Rows) -> None:
    """What one more stone joins to a side solidly; then one, two and three, with bridges."""
    for level in range(_LEVELS):
        is_growing = True
        while is_growing:
            is_growing = False
            for row in range(_TOP, len(reached) - _TOP):
                near = _touching(reached, row) | (_bridged(reached, empty, row) if level else 0)
                if near & stones[row] & ~reached[row]:
                    reached[row] |= near & stones[row]
                    is_growing = True
                levels[level, row] = reached[row] | near & empty[row]
        if level:
            for row in range(_TOP, len(reached) - _TOP):
                reached[row] = levels[level, row]


@portable
def _flood(task: int, boards: Array, size: int, sets: Array) -> None:
    """Find the levels of one side of one board. Top and bottom are the mover's sides."""
    board, side, work = boards[task // 4], task % 4, sets[task // 4, task % 4]
    reached, stones, empty = work[_LEVELS], work[_LEVELS + 1], work[_LEVELS + 2]
    own, end = 1 if side < 2 else -1, _TOP + size
    for row in range(size):
        own_bits = empty_bits = 0
        for column in range(size):
            own_bits |= (board[row * size + column] == own) << column + 1
            empty_bits |= (board[row * size + column] == 0) << column + 1
        stones[_TOP + row], empty[_TOP + row] = own_bits, empty_bits
    if side == 0:
        reached[_TOP - 1] = (1 << size + 2) - 2
    elif side == 1:
        reached[end] = (1 << size + 1) - 1
    else:
        for row in range(_TOP, end + 1):
            reached[row + 2 - side] = 1 if side == 2 else 1 << size + 1
    _reach(reached, stones, empty, work)


@portable
def _write_row(task: int, boards: Array, size: int, sets: Array, features: Array) -> None:
    index, row = task // size, task % size
    for column in range(size):
        stone, planes = boards[index, row * size + column], features[index, row, column]
        planes[0], planes[1], planes[2] = stone == 1, stone == -1, stone == 0
        planes[3], planes[4] = row == 0, row == size - 1
        planes[5], planes[6] = column == 0, column == size - 1
    for side in range(4):
        for pair in range(2):
            closer = sets[index, side, 2 * pair, _TOP + row]
            further = sets[index, side, 2 * pair + 1, _TOP + row]
            for column in range(size):
                halves = (closer >> column + 1 & 1) + (further >> column + 1 & 1)
                features[index, row, column, 7 + 2 * side + pair] = 0.5 * halves


def encode_flat(boards: Tensor) -> Tensor:
    """(boards, cells) to (boards, rows, columns, PLANES), on the same device."""
    count, size = len(boards), math.isqrt(boards.shape[1])
    # For each side: its levels, then what it has reached, its owner's stones and the empty cells.
    sets = boards.new_zeros((count, 4, _LEVELS + 3, size + 2 * _TOP), dtype=torch.int32)
    features = boards.new_empty((count, size, size, PLANES), dtype=torch.float32)
    for_each(_flood, 4 * count, boards, size, sets)
    for_each(_write_row, size * count, boards, size, sets, features)
    return features
