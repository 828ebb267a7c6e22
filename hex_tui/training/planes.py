"""The network's input again, in Numba: `hex_tui.ai.features.encode` took a third of self-play.

A set of cells is a word for each row, with the first column in bit 1. Bit 0 and the rows just
beyond the board hold the borders, and two more blank rows at each end spare the bridges a check.
"""

import numpy as np
from numpy.typing import NDArray

from hex_tui.ai.features import PLANES, Boards, Floats
from hex_tui.training.compiling import compiled, inlined

Rows = NDArray[np.int32]

_TOP = 3
_LEVELS = 4


@inlined
def _touching(cells: Rows, row: int) -> int:
    above, here, below = cells[row - 1], cells[row], cells[row + 1]
    return int(here | here << 1 | here >> 1 | below | below << 1 | above | above >> 1)


@inlined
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


@compiled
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


@compiled
def encode_square(boards: Boards) -> Floats:
    count, size = len(boards), boards.shape[1]
    height, end = size + 2 * _TOP, _TOP + size
    borders = np.zeros((4, height), np.int32)
    borders[0, _TOP - 1], borders[1, end] = (1 << size + 2) - 2, (1 << size + 1) - 1
    borders[2, _TOP : end + 1], borders[3, _TOP - 1 : end] = 1, 1 << size + 1
    levels = np.zeros((_LEVELS, height), np.int32)
    features = np.zeros((count, size, size, PLANES), np.float32)
    for index in range(count):
        # The mover's stones, the other's and the empty cells, as in the first three planes.
        planes, kinds = features[index], np.zeros((3, height), np.int32)
        for row in range(size):
            for column in range(size):
                stone = boards[index, row, column]
                kind = 0 if stone == 1 else 1 if stone else 2
                kinds[kind, _TOP + row] |= 2 << column
                planes[row, column, kind] = 1
            planes[0, row, 3] = planes[-1, row, 4] = planes[row, 0, 5] = planes[row, -1, 6] = 1
        for side in range(4):
            _reach(borders[side].copy(), kinds[side // 2], kinds[2], levels)
            for pair in range(2):
                for row in range(size):
                    closer, further = levels[2 * pair, _TOP + row], levels[2 * pair + 1, _TOP + row]
                    for column in range(size):
                        halves = (closer >> column + 1 & 1) + (further >> column + 1 & 1)
                        planes[row, column, 7 + 2 * side + pair] = np.float32(halves) / 2
    return features
