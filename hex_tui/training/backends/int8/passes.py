"""The network up to its last pooling, forward and backward, on our own layers.

A board goes through every layer before the next starts, which keeps it in the processor's cache.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from hex_tui.ai.features import PLANES, Floats
from hex_tui.ai.network import POOL_EVERY
from hex_tui.training.backends.int8 import layers
from hex_tui.training.backends.int8.layers import Gradients, Kernels, Scratch
from hex_tui.training.backends.int8.sheets import (
    NO_FLOOR,
    Bytes,
    add_to_cells,
    add_up_cells,
    aligned,
    blank,
    board_gate,
    place,
    pool,
    quantise,
    sheet_cells,
    unpool,
)
from hex_tui.training.backends.int8.vectors import LANES, load, store
from hex_tui.training.jit import compiled

# Features come in halves.
_FEATURE_STEP = 0.5


class Tape(NamedTuple):
    """What the backward pass needs, by board: each layer's input and each pooling's result."""

    sheets: Bytes
    steps: Floats
    pooled: Floats
    peaks: Floats


def new_tape(boards: int, size: int, blocks: int, channels: int, head: int) -> Tape:
    pools, widest = (blocks - 1) // POOL_EVERY, max(channels, head)
    shape = boards, 2 * blocks + pools + 3, sheet_cells(size) * widest
    return Tape(
        aligned(int(np.prod(shape))).reshape(shape),
        np.empty(shape[:2], np.float32),
        np.empty((boards, pools, 2 * channels), np.float32),
        np.empty((boards, pools + 1, widest), np.float32),
    )


@compiled
def _write_features(features: Floats, sheet: Bytes) -> None:
    size = len(features)
    sheet[: sheet_cells(size) * LANES].fill(0)
    for row in range(size):
        for column in range(size):
            start = place(row * size + column, size) * LANES
            for plane in range(PLANES):
                sheet[np.uint64(start + plane)] = features[row, column, plane] / _FEATURE_STEP


@cache
def forward(channels: int, head: int) -> Any:
    """Make the forward pass. A tape for one board is written over by each in turn."""
    stem_layer, trunk_layer = (
        layers.forward(LANES, channels, 7),
        layers.forward(channels, channels, 7),
    )
    head_layer, last_layer = layers.forward(channels, head, 1), layers.forward(head, LANES, 1)

    @compiled
    def run(
        features: Floats, kernels: tuple[Kernels, ...], pools: Floats, pool_biases: Floats,
        tape: Tape, work: Scratch,
    ) -> tuple[Floats, Floats]:  # fmt: skip
        count, size = len(features), features.shape[1]
        stem, convolutions, head_kernels, last_kernels = kernels
        length = sheet_cells(size)
        trunk, inner = blank(length * channels), blank(length * channels)
        cells, last = blank(length * head), blank(length * LANES)
        gate, head_gate = board_gate(size, channels), board_gate(size, head)
        last_gate = board_gate(size, LANES)
        outputs = np.empty((count, size * size, LANES), np.float32)
        summaries = np.empty((count, 2 * head), np.float32)
        for board in range(count):
            kept = board % len(tape.steps)
            sheets, steps, peaks = tape.sheets[kept], tape.steps[kept], tape.peaks[kept]
            _write_features(features[board], sheets[0])
            largest = stem_layer(
                sheets[0], _FEATURE_STEP, stem, 0, trunk, 0.0, 0.0, gate, size, work
            )
            at = 1
            for layer in range(len(convolutions.words)):
                if layer and layer % (2 * POOL_EVERY) == 0:
                    stage = layer // (2 * POOL_EVERY) - 1
                    quantise(trunk, largest, sheets[at])
                    pooled, pool_bias = tape.pooled[kept, stage], pool_biases[stage].copy()
                    pool(trunk, size, pooled, peaks[stage])
                    for term in range(2 * channels):
                        for channel in range(channels):
                            pool_bias[channel] += pooled[term] * pools[stage, term, channel]
                    largest, at = add_to_cells(trunk, pool_bias, 0.0, gate), at + 1
                source, target, skip = (inner, trunk, 1.0) if layer % 2 else (trunk, inner, 0.0)
                step = steps[at] = quantise(source, largest, sheets[at])
                largest = trunk_layer(
                    sheets[at], step, convolutions, layer, target, skip, 0.0, gate, size, work
                )
                at += 1
            step = steps[-2] = quantise(trunk, largest, sheets[-2])
            largest = head_layer(
                sheets[-2], step, head_kernels, 0, cells, 0.0, 0.0, head_gate, size, work
            )
            pool(cells, size, summaries[board], peaks[-1])
            step = steps[-1] = quantise(cells, largest, sheets[-1])
            last_layer(
                sheets[-1], step, last_kernels, 0, last, 0.0, NO_FLOOR, last_gate, size, work
            )
            for cell in range(size * size):
                values = load(last, place(cell, size) * LANES)
                store(outputs, (board * size * size + cell) * LANES, values)
        return outputs, summaries

    return run


@cache
def backward(channels: int, head: int) -> Any:
    """Make the backward pass. It adds to `totals`, and returns the pool biases' gradient."""
    learn_stem, trunk_layer = (
        layers.learner(LANES, channels, 7),
        layers.backward(channels, channels, 7),
    )
    head_layer, last_layer = layers.backward(channels, head, 1), layers.backward(head, LANES, 1)

    @compiled
    def run(
        outputs: Floats, summaries: Floats, flipped: tuple[Kernels, ...], pools: Floats,
        totals: tuple[Gradients, ...], tape: Tape, size: int, work: Scratch,
    ) -> Floats:  # fmt: skip
        convolutions, head_kernels, last_kernels = flipped
        stem_totals, trunk_totals, head_totals, last_totals = totals
        length = sheet_cells(size)
        trunk, inner = blank(length * channels), blank(length * channels)
        cells, last = blank(length * head), blank(length * LANES)
        last_gate, nothing = board_gate(size, LANES), blank(LANES)
        pool_bias = np.zeros((len(outputs), len(pools), channels), np.float32)
        for board in range(len(outputs)):
            sheets, steps, peaks = tape.sheets[board], tape.steps[board], tape.peaks[board]
            for cell in range(size * size):
                values = load(outputs, (board * size * size + cell) * LANES)
                store(last, place(cell, size) * LANES, values)
            largest = add_to_cells(last, nothing, NO_FLOOR, last_gate)
            last_layer(
                last, largest, sheets[-1], steps[-1], last_kernels, last_totals, 0, cells, 0.0,
                size, work,
            )  # fmt: skip
            largest = unpool(cells, size, summaries[board], peaks[-1], sheets[-1])
            largest = head_layer(
                cells, largest, sheets[-2], steps[-2], head_kernels, head_totals, 0, trunk, 0.0,
                size, work,
            )  # fmt: skip
            at = len(sheets) - 3
            for layer in range(len(convolutions.words) - 1, -1, -1):
                later, earlier, skip = (trunk, inner, 0.0) if layer % 2 else (inner, trunk, 1.0)
                largest = trunk_layer(
                    later, largest, sheets[at], steps[at], convolutions, trunk_totals, layer,
                    earlier, skip, size, work,
                )  # fmt: skip
                at -= 1
                if layer and layer % (2 * POOL_EVERY) == 0:
                    stage = layer // (2 * POOL_EVERY) - 1
                    add_up_cells(trunk, pool_bias[board, stage])
                    pooled = np.zeros(2 * channels, np.float32)
                    for term in range(2 * channels):
                        for channel in range(channels):
                            pooled[term] += (
                                pool_bias[board, stage, channel] * pools[stage, term, channel]
                            )
                    largest, at = unpool(trunk, size, pooled, peaks[stage], sheets[at]), at - 1
            learn_stem(trunk, largest, sheets[0], _FEATURE_STEP, stem_totals, 0, size, work)
        return pool_bias

    return run
