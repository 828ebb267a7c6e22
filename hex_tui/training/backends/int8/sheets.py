"""One board's activations, or their gradients, laid out for the hexagonal convolution.

A sheet is flat. It holds the cells in reading order, each with all its channels, with a blank cell
after each row and a blank margin at both ends. The seven taps of a cell are then three runs of
consecutive cells. A gate is a sheet of bytes, and where it is zero a result is too.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hex_tui.ai.features import Floats
from hex_tui.training.backends.int8.tiles import ROWS
from hex_tui.training.backends.int8.vectors import (
    LANES,
    load,
    maximum,
    reduce_max,
    splat,
    store,
    where_above,
)
from hex_tui.training.jit import compiled, inlined

Bytes = NDArray[np.uint8]

NO_FLOOR = -1e30
_CACHE_LINE = 64


@inlined
def margin(size: int) -> int:
    return size + 1


@inlined
def span(size: int) -> int:
    """The cells between the margins, in whole tiles."""
    return -(-size * (size + 1) // ROWS) * ROWS


@inlined
def sheet_cells(size: int) -> int:
    return span(size) + 2 * margin(size)


@inlined
def place(cell: int, size: int) -> int:
    """Where a sheet keeps this cell of the board."""
    return margin(size) + cell + cell // size


@compiled
def aligned(length: int) -> Bytes:
    """Unset bytes that start on a cache line; vector loads across two lines cost a fifth more."""
    block = np.empty(length + _CACHE_LINE, np.uint8)
    start = -np.int64(block.ctypes.data) % _CACHE_LINE
    return block[start : start + length]


@compiled
def blank(length: int) -> Floats:
    block = aligned(4 * length).view(np.float32)
    block.fill(0)
    return block


@compiled
def board_gate(size: int, channels: int) -> Bytes:
    gate = np.zeros((sheet_cells(size), channels), np.uint8)
    for cell in range(size * size):
        gate[place(cell, size)] = 1
    return gate.ravel()


@inlined
def put(sheet: Floats, at: int, values: Any, floor: float, gate: Bytes) -> Any:
    """Store a vector, raised to the floor and gated, and return its magnitudes."""
    zero = splat(0)
    kept = where_above(load(gate, at), zero, maximum(values, splat(floor)), zero)
    store(sheet, at, kept)
    return maximum(kept, zero - kept)


@compiled
def add_to_cells(sheet: Floats, by_channel: Floats, floor: float, gate: Bytes) -> float:
    """Returns the largest magnitude of the result."""
    largest = splat(0)
    for start in range(0, len(sheet), len(by_channel)):
        for channel in range(0, len(by_channel), LANES):
            values = load(sheet, start + channel) + load(by_channel, channel)
            largest = maximum(largest, put(sheet, start + channel, values, floor, gate))
    return reduce_max(largest)


@compiled
def add_up_cells(sheet: Floats, by_channel: Floats) -> None:
    for channel in range(0, len(by_channel), LANES):
        total = load(by_channel, channel)
        for at in range(channel, len(sheet), len(by_channel)):
            total = total + load(sheet, at)
        store(by_channel, channel, total)


@compiled
def quantise(sheet: Floats, largest: float, result: Bytes) -> float:
    """Scale a sheet with no negative values to fill a byte, and return the size of a step."""
    step = max(largest, 1e-12) / 255
    for at in range(0, len(sheet), LANES):
        store(result, at, load(sheet, at) * splat(1 / step) + splat(0.5))
    return step


@compiled
def pool(sheet: Floats, size: int, pooled: Floats, peaks: Floats) -> None:
    """Each channel's mean, then its maximum; and in `peaks`, the place of that maximum."""
    channels = len(pooled) // 2
    for channel in range(0, channels, LANES):
        total = top = peak = splat(0)
        for cell in range(margin(size), margin(size) + span(size)):
            values = load(sheet, cell * channels + channel)
            peak = where_above(values, top, splat(cell), peak)
            total, top = total + values, maximum(values, top)
        store(pooled, channel, total * splat(1 / size**2))
        store(pooled, channels + channel, top)
        store(peaks, channel, peak)


@compiled
def unpool(sheet: Floats, size: int, pooled: Floats, peaks: Floats, gate: Bytes) -> float:
    """Add `pool`'s gradient to a sheet, and return the largest magnitude of the result."""
    channels = len(pooled) // 2
    for channel in range(channels):
        sheet[int(peaks[channel]) * channels + channel] += pooled[channels + channel]
    return add_to_cells(sheet, pooled[:channels] / np.float32(size * size), NO_FLOOR, gate)
