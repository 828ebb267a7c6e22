"""The hexagonal convolution on one board at a time, which keeps it all in the processor's cache.

A sheet holds a board's cells in reading order, one row of channels a cell, with a blank cell
after each board row and a blank margin at both ends. The seven taps of a cell are then three
runs of consecutive cells.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np

from hex_tui.ai.features import Floats
from hex_tui.training.tiles import LANES, tile

Function = TypeVar("Function", bound=Callable[..., Any])

CELLS_A_TILE = 12
MARGIN = 40


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(fastmath=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    return cast(Function, numba.njit(fastmath=True, inline="always")(function))


def tile_shape(channels: int) -> int:
    """Vectors a tile, for a network of this width."""
    if channels % LANES:
        raise ValueError(f"the network's width must be a multiple of {LANES}")
    return 1 if channels % (2 * LANES) else 2


@compiled
def sheet_cells(size: int) -> int:
    return -(-size * (size + 1) // CELLS_A_TILE) * CELLS_A_TILE + 2 * MARGIN


@compiled
def aligned(length: int) -> Floats:
    """Unset floats that start on a cache line; vector loads across two lines cost a fifth more."""
    block = np.empty(length + LANES, np.float32)
    start = (LANES - np.int64(block.ctypes.data) // 4 % LANES) % LANES
    return block[start : start + length]


@compiled
def blank(length: int) -> Floats:
    block = aligned(length)
    block.fill(0)
    return block


@compiled
def aligned_copy(array: Floats) -> Floats:
    block = aligned(array.size)
    copy(array.ravel(), block)
    return block.reshape(array.shape)


@inlined
def board_row(sheet: Any, row: int, size: int, channels: int) -> Any:
    start = (MARGIN + row * (size + 1)) * channels
    return sheet[start : start + size * channels]


@inlined
def clear_blanks(sheet: Floats, size: int, channels: int) -> None:
    """A convolution writes to the blank cells too, and a little way into the margin."""
    for row in range(size + 1):
        start = (MARGIN + row * (size + 1) - 1) * channels
        sheet[
            start : start + (channels if row < size else (size + 2 + CELLS_A_TILE) * channels)
        ].fill(0)
    sheet[(MARGIN - size - 1) * channels : MARGIN * channels].fill(0)


@compiled
def copy(source: Any, target: Any) -> None:
    """Numba's own slice assignment is several times slower."""
    for at in range(len(source)):
        target[at] = source[at]


@compiled
def to_sheet(board: Floats, sheet: Floats) -> None:
    size, _, channels = board.shape
    for row in range(size):
        copy(board[row].ravel(), board_row(sheet, row, size, channels))


@compiled
def from_sheet(sheet: Floats, board: Floats) -> None:
    size, _, channels = board.shape
    for row in range(size):
        copy(board_row(sheet, row, size, channels), board[row].ravel())


@cache
def convolver(inputs: int, outputs: int) -> Callable[[Any, Any, Any, int], None]:
    """Make `add(sheet, kernel, result, size)`, which adds a convolution to `result`."""
    vectors = tile_shape(outputs)
    add_tile = tile(CELLS_A_TILE, vectors, inputs, 1, outputs)

    @compiled
    def add(sheet: Any, kernel: Any, result: Any, size: int) -> None:
        for cell in range(MARGIN, MARGIN + size * (size + 1), CELLS_A_TILE):
            for column in range(0, outputs, vectors * LANES):
                for shift, tap, taps in ((-size - 1, 0, 2), (-1, 2, 3), (size, 5, 2)):
                    add_tile(
                        sheet, (cell + shift) * inputs, kernel, tap * inputs * outputs + column,
                        result, cell * outputs + column, taps * inputs,
                    )  # fmt: skip

    return add


@cache
def kernel_gradient(channels: int) -> Callable[[Floats, Floats, Floats, int], None]:
    """Make `add(sheet, result_gradient, gradient, size)`."""
    vectors = tile_shape(channels)
    add_tile = tile(8, vectors, 1, channels, channels)

    @compiled
    def add(sheet: Floats, result_gradient: Floats, gradient: Floats, size: int) -> None:
        for tap, shift in enumerate((-size - 1, -size, -1, 0, 1, size, size + 1)):
            for channel in range(0, channels, 8):
                for column in range(0, channels, vectors * LANES):
                    add_tile(
                        sheet, (MARGIN + shift) * channels + channel,
                        result_gradient, MARGIN * channels + column,
                        gradient, (tap * channels + channel) * channels + column, size * (size + 1),
                    )  # fmt: skip

    return add
