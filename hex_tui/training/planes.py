"""The network's input again, in Numba: `hex_tui.ai.features.encode` took a third of self-play."""

from typing import Any

import numpy as np

from hex_tui.ai.features import PLANES, Boards, Floats
from hex_tui.training.convolution import compiled

_RIM = 3
_OUTSIDE = 2
_FAR = 4


@compiled
def _nearness(cells: Any, stride: int, border: Any, stone: int) -> Any:
    """0 where one more stone joins the side solidly; 1 to 3 where so many do, with bridges."""
    steps = (1, stride, stride - 1, -1, -stride, 1 - stride, 1)
    levels = np.full(len(cells), _FAR, np.int8)
    reached = np.zeros(len(cells), np.bool_)
    queue, frontier = np.empty(len(cells), np.int64), np.empty(len(cells), np.int64)
    end = len(border)
    for at in range(end):
        queue[at] = border[at]
    done = 0
    for level in range(_FAR):
        waiting = 0
        while done < end:
            cell = queue[done]
            done += 1
            for turn in range(12 if level else 6):
                near = cell + steps[turn % 6]
                if turn >= 6:
                    if cells[near] or cells[cell + steps[turn - 5]]:
                        continue
                    near += steps[turn - 5]
                if reached[near] or (cells[near] != stone and cells[near] != 0):
                    continue
                levels[near] = min(levels[near], level)
                if cells[near]:
                    reached[near], queue[end] = True, near
                    end += 1
                elif level:
                    reached[near], frontier[waiting] = True, near
                    waiting += 1
        for at in range(waiting):
            queue[end + at] = frontier[at]
        end += waiting
        if not level:
            # The solid group is looked at again, for its bridges.
            done = 0
    return levels


@compiled
def encode_square(boards: Boards) -> Floats:
    count, size = len(boards), boards.shape[1]
    stride = size + 2 * _RIM
    first, along = _RIM * stride + _RIM, np.arange(size + 1)
    borders = (
        first - stride + along,
        first + size * stride - 1 + along,
        first - 1 + along * stride,
        first - stride + size + along * stride,
    )
    cells = np.full(stride * stride, _OUTSIDE, np.int8)
    features = np.zeros((count, size, size, PLANES), np.float32)
    for index in range(count):
        planes = features[index]
        for row in range(size):
            for column in range(size):
                stone = cells[first + row * stride + column] = boards[index, row, column]
                planes[row, column, 0 if stone == 1 else 1 if stone else 2] = 1
            planes[0, row, 3] = planes[-1, row, 4] = planes[row, 0, 5] = planes[row, -1, 6] = 1
        for side in range(4):
            levels = _nearness(cells, stride, borders[side], 1 if side < 2 else -1)
            for row in range(size):
                for column in range(size):
                    level = levels[first + row * stride + column]
                    planes[row, column, 7 + 2 * side] = max(0, 2 - level) / 2
                    planes[row, column, 8 + 2 * side] = min(2, _FAR - level) / 2
    return features
