"""Convolution by Winograd's (Toom-Cook) method, on activations as (board, row, column, channel).

The board is cut into tiles, and tiles and kernel are evaluated as polynomials at a few points.
There the convolution is one matrix product a point. Kernels are transformed afresh for each batch:
kept transformed they would take four times the memory, and be tied to one size of tile.
"""

import math
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from hex_tui.ai.convolution import aligned, powers
from hex_tui.ai.features import Floats

# Rounding errors grow with the points along a side. No kernel may be longer than this.
MOST_POINTS = 7
# Transforming a kernel takes about as long as multiplying this many tiles by it.
_KERNEL_COST = 20


class Scratch:
    """Arrays that are used again and again, since fresh memory costs a page fault every 4 kB."""

    def __init__(self) -> None:
        self._blocks: dict[str, Floats] = {}

    def __call__(self, name: str, *shape: int) -> Floats:
        size = math.prod(shape)
        if len(self._blocks.get(name, ())) < size:
            self._blocks[name] = aligned(size)
        return self._blocks[name][:size].reshape(shape)


class _Side(NamedTuple):
    """The transforms along the rows or the columns of a whole board, with its padding built in."""

    tiles: int
    points: int
    to_points: Floats
    to_cells: Floats


def _side(length: int, taps: int, tile: int) -> _Side:
    tiles, points = math.ceil(length / tile), tile + taps - 1
    to_points = np.zeros((tiles, points, tiles * tile + taps - 1), np.float32)
    to_cells = np.zeros((tiles * tile, tiles, points), np.float32)
    for index in range(tiles):
        start = index * tile
        to_points[index, :, start : start + points] = np.linalg.inv(powers(points, points)).T
        to_cells[start : start + tile, index] = powers(points, tile).T
    on_board = to_points[:, :, taps // 2 : taps // 2 + length].reshape(-1, length)
    return _Side(tiles, points, on_board.copy(), to_cells[:length].reshape(length, -1))


@cache
def _plan(
    count: int, rows: int, columns: int, height: int, width: int
) -> tuple[_Side, _Side, Floats]:
    """The cheapest tiling for a batch, and the matrix that transforms a kernel for it."""

    def cost(tile: tuple[int, ...]) -> int:
        tiles = count * math.ceil(rows / tile[0]) * math.ceil(columns / tile[1])
        return (tile[0] + height - 1) * (tile[1] + width - 1) * (tiles + _KERNEL_COST)

    tile = min(product(*(range(1, MOST_POINTS + 2 - taps) for taps in (height, width))), key=cost)
    down, across = _side(rows, height, tile[0]), _side(columns, width, tile[1])
    transform = np.kron(powers(down.points, height), powers(across.points, width))
    return down, across, transform.astype(np.float32)


def convolve(cells: Floats, kernel: Floats, out: Floats, scratch: Scratch) -> None:
    """`kernel` is (input, row, column, output). Cells beyond the board count as zero."""
    count, rows, columns, inputs = cells.shape
    _, height, width, outputs = kernel.shape
    if height == width == 1:
        np.matmul(cells.reshape(-1, inputs), kernel[:, 0, 0], out=out.reshape(-1, outputs))
        return
    down, across, transform = _plan(count, rows, columns, height, width)
    points, strips = (down.points, across.points), down.tiles * down.points

    # In this order, the tiles of one point are the evenly spaced rows of a matrix.
    outline = down.points, count, down.tiles, across.tiles * across.points
    before, after = scratch("before", *outline, inputs), scratch("after", *outline, outputs)

    half = scratch("half", strips, columns * inputs)
    for board in range(count):
        np.matmul(down.to_points, cells[board].reshape(rows, -1), out=half)
        by_strip = half.reshape(down.tiles, down.points, columns, inputs)
        np.matmul(across.to_points, by_strip, out=before[:, board].swapaxes(0, 1))

    weights = scratch("kernel", inputs, len(transform), outputs)
    np.matmul(transform, kernel.reshape(inputs, -1, outputs), out=weights)
    np.matmul(
        before.reshape(down.points, -1, across.points, inputs).swapaxes(1, 2),
        weights.swapaxes(0, 1).reshape(*points, inputs, outputs),
        out=after.reshape(down.points, -1, across.points, outputs).swapaxes(1, 2),
    )

    half = scratch("half", strips, columns * outputs)
    for board in range(count):
        by_strip = half.reshape(down.tiles, down.points, columns, outputs)
        np.matmul(across.to_cells, after[:, board].swapaxes(0, 1), out=by_strip)
        np.matmul(down.to_cells, half, out=out[board].reshape(rows, -1))
