"""The hexagonal convolution in NumPy, with half the multiplications (Toom-Cook, or Winograd).

Each column of a board is read as a polynomial and evaluated at a few more points than it has
cells. There the three rows of a kernel become one, which leaves three taps in place of seven.
Every step is a `matmul` on views, as NumPy's other loops cost more than this arithmetic does.
"""

import math
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import as_strided

from hex_tui.ai.features import Floats

# Rounding errors double with each row, so taller boards are cut into bands.
_MOST_ROWS_A_BAND = 14


def aligned(*shape: int) -> Floats:
    """Zeros that start on a cache line."""
    size = math.prod(shape)
    block = np.zeros(size + 16, np.float32)
    start = -block.ctypes.data % 64 // 4
    return block[start : start + size].reshape(shape)


def band_height(rows: int) -> int:
    return math.ceil(rows / math.ceil(rows / _MOST_ROWS_A_BAND))


@cache
def powers(points: int, count: int) -> np.ndarray[tuple[int, ...], np.dtype[np.float64]]:
    """Evaluates a polynomial of `count` terms at this many points.

    The points are spread evenly round the projective line, which keeps the inverse tame. At the
    first, every power is 1.
    """
    angles = (np.pi / 4 + np.pi * np.arange(points) / points)[:, None]
    exponents, radius = np.arange(count), math.sqrt(2)
    return (radius * np.sin(angles)) ** exponents * (radius * np.cos(angles)) ** exponents[::-1]


def kernel_for(taps: Floats, height: int) -> Floats:
    """Seven taps, as (taps * inputs, outputs), to (points, 1, 3 * inputs, outputs)."""
    # The two corners of a 3x3 square that do not touch its centre come first and last.
    square = np.pad(taps.reshape(7, -1), ((1, 1), (0, 0))).reshape(3, -1)
    kernel = aligned(height + 2, 1, 3 * len(taps) // 7, taps.shape[1])
    kernel[...] = (powers(height + 2, 3) @ square).reshape(kernel.shape)
    return kernel


def _thirds(rows: Floats) -> Floats:
    """Smaller products stay with OpenBLAS's much quicker routine for small matrices."""
    return rows.reshape(len(rows), 3, -1).transpose(1, 0, 2)


class Sheet:
    """Activations as (row, cell, channel). A row runs through every board of a batch, with a blank
    cell after each, so the three taps of any cell are side by side.
    """

    def __init__(self, count: int, rows: int, columns: int, channels: int) -> None:
        used, height = count * (columns + 1), band_height(rows)
        self.cells = aligned(rows, 3 * math.ceil(used / 3), channels)
        boards = self.cells[:, :used].reshape(rows, count, columns + 1, channels)
        self.boards = boards[:, :, :columns]
        self._blanks = [b for b in (boards[:, :, columns], self.cells[:, used:]) if b.size]
        to_points = np.linalg.inv(powers(height + 2, height + 2)).T.astype(np.float32)
        to_cells = powers(height + 2, height).T.astype(np.float32)
        # For each band: a matrix, and the rows that it reads or writes.
        self.reading, self.writing = [], []
        for top in range(0, rows, height):
            first, end = max(0, top - 1), min(rows, top + height + 1)
            window = to_points[:, first - top + 1 : end - top + 1].copy()
            self.reading.append((window, _thirds(self.cells[first:end])))
            band = self.cells[top : top + height]
            self.writing.append((to_cells[: len(band)].copy(), _thirds(band)))

    def clear_blanks(self) -> None:
        for blanks in self._blanks:
            blanks.fill(0)


class Points:
    """Room for a sheet's values at the points, as (point, band, cell, channel)."""

    def __init__(self, sheet: Sheet) -> None:
        rows, length, channels = sheet.cells.shape
        shape = band_height(rows) + 2, len(sheet.reading), length, channels
        padded = aligned(math.prod(shape) + 2 * channels)
        values = padded[channels:-channels].reshape(shape)
        self.first = values[0].reshape(-1)
        self.bands = [_thirds(band) for band in values.transpose(1, 0, 2, 3)]
        # BLAS cannot read rows that overlap, so every third cell makes one matrix.
        point, _, cell, channel = values.strides
        outline, strides = (shape[0], 3, shape[1] * length // 3), (point, cell, 3 * cell, channel)
        self.cells = as_strided(values, (*outline, channels), strides)
        self.taps = as_strided(padded, (*outline, 3 * channels), strides)


def convolve(
    source: Sheet, before: Points, kernel: Floats, bias: Floats, after: Points, target: Sheet
) -> None:
    """`bias` is repeated for at least as many cells as a point has.

    The source's blank cells must be clear, and the target's are left unclear.
    """
    for (matrix, rows), band in zip(source.reading, before.bands):
        np.matmul(matrix, rows, out=band)
    np.matmul(before.taps, kernel, out=after.cells)
    after.first += bias[: len(after.first)]
    for (matrix, rows), band in zip(target.writing, after.bands):
        np.matmul(matrix, band, out=rows)
