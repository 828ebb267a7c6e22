"""One layer on one board, forward and backward, with every product taken in bytes.

Bytes multiply four times as fast as floats. Each sheet has its own scale, and sums stay in floats.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hex_tui.ai.features import Floats
from hex_tui.training.backends.int8.sheets import (
    NO_FLOOR,
    Bytes,
    add_up_cells,
    aligned,
    blank,
    margin,
    put,
    sheet_cells,
    span,
)
from hex_tui.training.backends.int8.tiles import LARGEST_SIGNED, ROWS, tile
from hex_tui.training.backends.int8.vectors import LANES, load, maximum, reduce_max, splat, store
from hex_tui.training.jit import compiled

Words = NDArray[np.int32]

# A gradient has signs, so this is added to make its bytes unsigned.
ZERO_BYTE = 128
_DITHERS, _GRAIN = 1024, 4096


class Kernels(NamedTuple):
    """Layers of one shape. A word holds the weights from four inputs to one output."""

    words: Words
    scales: Floats
    # What is added to each output's sum before it is scaled, and after.
    offsets: Floats
    biases: Floats


class Gradients(NamedTuple):
    kernels: Floats
    biases: Floats


class Scratch(NamedTuple):
    sums: Words
    gains: Floats
    shifts: Floats
    gradient_bytes: Bytes
    source_words: Words
    gradient_words: Words
    dither: Floats


def scratch(size: int, channels: int) -> Scratch:
    length = sheet_cells(size) * channels
    sums, source, gradient = (blank(n).view(np.int32) for n in (ROWS * channels, length, length))
    dither = blank(length + _DITHERS * LANES)
    return Scratch(
        sums, blank(channels), blank(channels), aligned(length), source, gradient, dither
    )


def reseed_dither(work: Scratch, seed: int) -> None:
    """Call this before each backward pass. With the same noise every time, its slight bias
    pushes all the logits one way, which no loss resists, until the activations blow up.
    """
    noise = np.random.default_rng(seed).integers(_GRAIN, size=len(work.dither))
    work.dither[:] = ZERO_BYTE + (noise + 0.5) / _GRAIN


@compiled
def _quantised_kernels(weights: Floats, biases: Floats, zero: int) -> Kernels:
    count, inputs, outputs = weights.shape
    words = blank(weights.size // 4).view(np.int32).reshape(count, inputs // 4, outputs)
    scales, offsets = np.full(biases.shape, 1e-12, np.float32), np.zeros_like(biases)
    for layer in range(count):
        scale, offset = scales[layer], offsets[layer]
        for row in weights[layer]:
            for output in range(outputs):
                scale[output] = max(scale[output], abs(row[output]) / np.float32(LARGEST_SIGNED))
        for at, row in enumerate(weights[layer]):
            word, shift = words[layer, at // 4], at % 4 * 8
            for output in range(outputs):
                byte = np.rint(row[output] / scale[output])
                word[output] |= (np.int32(byte) & 255) << shift
                offset[output] -= zero * byte
    return Kernels(words.reshape(count, -1), scales, offsets, biases)


def forward_kernels(weights: Floats, biases: Floats) -> Kernels:
    """From weights as (layers, taps, inputs, outputs)."""
    return _quantised_kernels(weights.reshape(len(weights), -1, weights.shape[3]), biases, 0)


def backward_kernels(weights: Floats) -> Kernels:
    """Kernels that carry a gradient from the outputs to the inputs."""
    count, _, inputs, _ = weights.shape
    flipped = weights[:, ::-1].transpose(0, 1, 3, 2).copy().reshape(count, -1, inputs)
    return _quantised_kernels(flipped, np.zeros((count, inputs), np.float32), ZERO_BYTE)


@cache
def forward(inputs: int, outputs: int, taps: int) -> Any:
    """Make a layer of seven taps or one. It adds `kept` times what the target held, as a residual
    block needs, and returns the largest magnitude that it wrote.
    """
    depth = inputs // 4
    multiply = tile(depth, 1, outputs)

    @compiled
    def apply(
        source: Bytes, step: float, kernels: Kernels, layer: int, target: Floats, kept: float,
        floor: float, gate: Bytes, size: int, work: Scratch,
    ) -> float:  # fmt: skip
        words, kernel, largest = source.view(np.int32), kernels.words[layer], splat(0)
        sums, gains, shifts = work.sums, work.gains, work.shifts
        for channel in range(0, outputs, LANES):
            at = layer * outputs + channel
            gain = load(kernels.scales, at) * splat(step)
            store(gains, channel, gain)
            store(shifts, channel, load(kernels.offsets, at) * gain + load(kernels.biases, at))
        for cell in range(margin(size), margin(size) + span(size), ROWS):
            if taps == 1:
                multiply(words, ((cell * depth, depth),), kernel, sums)
            else:
                above, left, below = cell - size - 1, cell - 1, cell + size
                runs = (above * depth, 2 * depth), (left * depth, 3 * depth)
                multiply(words, (*runs, (below * depth, 2 * depth)), kernel, sums)
            for row in range(ROWS):
                for channel in range(0, outputs, LANES):
                    at = (cell + row) * outputs + channel
                    values = load(sums, row * outputs + channel) * load(gains, channel)
                    values = values + load(shifts, channel) + splat(kept) * load(target, at)
                    largest = maximum(largest, put(target, at, values, floor, gate))
        return reduce_max(largest)

    return apply


@compiled
def _interleave(sheet: Bytes, quarter: int, flip: int, words: Words) -> None:
    """A word from the same place in each quarter of a sheet, so that a product sums four cells."""
    second, third, fourth = sheet[quarter:], sheet[2 * quarter :], sheet[3 * quarter :]
    for at in range(len(words)):
        words[at] = (sheet[at] | second[at] << 8 | third[at] << 16 | fourth[at] << 24) ^ flip


@cache
def learner(inputs: int, outputs: int, taps: int) -> Any:
    """Make what adds a board's share to a layer's gradients.

    It leaves the outputs' gradient in the scratch, as bytes, and returns the size of their step.
    """
    multiply = tile(1, inputs, outputs)

    @compiled
    def learn(
        gradient: Floats, largest: float, source: Bytes, source_step: float, totals: Gradients,
        layer: int, size: int, work: Scratch,
    ) -> float:  # fmt: skip
        add_up_cells(gradient, totals.biases[layer])
        step, as_bytes, dither = (
            max(largest, 1e-20) / LARGEST_SIGNED,
            work.gradient_bytes,
            work.dither,
        )
        # Stochastic rounding keeps many small gradients from vanishing beside a few large ones.
        offset = int(np.float32(largest).view(np.int32)) % _DITHERS * LANES
        for at in range(0, len(gradient), LANES):
            store(as_bytes, at, load(gradient, at) * splat(1 / step) + load(dither, offset + at))
        edge, quarter = margin(size), span(size) // 4
        sources = work.source_words[: (quarter + 2 * edge) * inputs]
        grads = work.gradient_words[: quarter * outputs]
        _interleave(source, quarter * inputs, 0, sources)
        _interleave(
            as_bytes[edge * outputs :],
            len(grads),
            ZERO_BYTE * 0x01010101,
            grads,
        )
        total, sums, gain = totals.kernels[layer], work.sums, splat(step * source_step)
        shifts = -size - 1, -size, -1, 0, 1, size, size + 1
        for tap in range(taps):
            first = (edge + (0 if taps == 1 else shifts[tap])) * inputs
            for channel in range(0, inputs, ROWS):
                multiply(sources, ((first + channel, quarter),), grads, sums)
                start = (tap * inputs + channel) * outputs
                for at in range(0, ROWS * outputs, LANES):
                    store(total, start + at, load(total, start + at) + load(sums, at) * gain)
        return step

    return learn


@cache
def backward(inputs: int, outputs: int, taps: int) -> Any:
    """Make what learns from a gradient and passes it on to `earlier`, through the source's ReLU."""
    learn, apply = learner(inputs, outputs, taps), forward(outputs, inputs, taps)

    @compiled
    def pass_back(
        gradient: Floats, largest: float, source: Bytes, source_step: float, flipped: Kernels,
        totals: Gradients, layer: int, earlier: Floats, kept: float, size: int, work: Scratch,
    ) -> float:  # fmt: skip
        step = learn(gradient, largest, source, source_step, totals, layer, size, work)
        grads = work.gradient_bytes
        return apply(grads, step, flipped, layer, earlier, kept, NO_FLOOR, source, size, work)

    return pass_back
