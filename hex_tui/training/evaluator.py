"""Evaluation for self-play. On a processor with AVX2 or VNNI, the trunk multiplies bytes."""

from functools import cache
from typing import Any

import numpy as np
import torch

from hex_tui.ai.features import PLANES, Boards, Floats
from hex_tui.training.convolution import (
    CELLS_A_TILE,
    MARGIN,
    aligned_copy,
    blank,
    board_row,
    clear_blanks,
    compiled,
    convolver,
    copy,
    inlined,
    sheet_cells,
    to_sheet,
)
from hex_tui.training.model import HEAD_WIDTH, POOL_EVERY, Model
from hex_tui.training.planes import encode_square
from hex_tui.training.tiles import HAS_BYTE_PRODUCTS, LANES, LARGEST_BYTE_WEIGHT, tile


@compiled
def _to_bytes(sheet: Floats, result: Any) -> float:
    """Scale a sheet with no negative values to fill a byte, and return the size of a step."""
    # Such floats sort as their bits do, and the integer maximum vectorises.
    bits, highest = sheet.view(np.int32), np.full(1, 1e-6, np.float32)
    top = highest.view(np.int32)[0]
    for at in range(len(bits)):
        top = max(top, bits[at])
    highest.view(np.int32)[0] = top
    factor = np.float32(255) / highest[0]
    for at in range(len(sheet)):
        result[at] = np.int32(sheet[at] * factor + np.float32(0.49))
    return float(1 / factor)


@cache
def _pooler(channels: int) -> Any:
    @compiled
    def pool(sheet: Floats, size: int, result: Floats) -> None:
        sums, tops = np.zeros(channels, np.float32), np.zeros(channels, np.int32)
        bits = sheet.view(np.int32)
        for row in range(size):
            for cell in range(MARGIN + row * (size + 1), MARGIN + row * (size + 1) + size):
                start = np.uint64(cell * channels)
                for channel in range(channels):
                    sums[channel] += sheet[start + np.uint64(channel)]
                    tops[channel] = max(tops[channel], bits[start + np.uint64(channel)])
        copy(sums / np.float32(size * size), result)
        copy(tops.view(np.float32), result[channels:])

    return pool


@inlined
def _activate(sheet: Floats, bias_row: Floats, size: int, channels: int) -> None:
    for row in range(size):
        cells = board_row(sheet, row, size, channels)
        for at in range(len(cells)):
            cells[at] = max(cells[at] + bias_row[at], np.float32(0))


@cache
def _byte_layer(channels: int) -> Any:
    add_layer = convolver(channels // 4, channels)

    @compiled
    def layer(
        source: Floats, target: Floats, skip: float, kernel: Any, scale: Floats, bias: Floats,
        as_bytes: Any, sums: Any, size: int,
    ) -> None:  # fmt: skip
        start, end = MARGIN * channels, (MARGIN + size * (size + 1)) * channels
        step, kept = np.float32(_to_bytes(source[start:end], as_bytes[start:end])), np.float32(skip)
        add_layer(as_bytes.view(np.int32), kernel, sums, size)
        for row in range(size):
            total, out = (
                board_row(sums, row, size, channels),
                board_row(target, row, size, channels),
            )
            for at in range(len(out)):
                value = np.float32(total[at]) * scale[at] * step + bias[at] + kept * out[at]
                out[at], total[at] = max(value, np.float32(0)), 0

    return layer


@cache
def _network(channels: int) -> Any:
    add_stem, run_layer = convolver(PLANES, channels), _byte_layer(channels)
    add_head = tile(CELLS_A_TILE // 2, HEAD_WIDTH // LANES, channels, 1, HEAD_WIDTH)
    pool_trunk, pool_head = _pooler(channels), _pooler(HEAD_WIDTH)

    @compiled
    def evaluate(
        features: Floats, stem: Floats, kernels: Floats, scales: Floats, biases: Floats,
        pools: Floats, head: Floats, head_bias: Floats, policy: Floats,
    ) -> tuple[Floats, Floats]:  # fmt: skip
        count, size = len(features), features.shape[1]
        length = sheet_cells(size)
        planes, cells = blank(length * PLANES), blank(length * HEAD_WIDTH)
        trunk, inner = blank(length * channels), blank(length * channels)
        as_bytes, sums = blank(len(trunk) // 4).view(np.uint8), blank(len(trunk)).view(np.int32)
        pooled, news = np.ones(2 * channels + 1, np.float32), np.empty((size, channels), np.float32)
        logits = np.empty((count, size * size), np.float32)
        summaries = np.empty((count, 2 * HEAD_WIDTH), np.float32)
        for board in range(count):
            to_sheet(features[board], planes)
            trunk.fill(0)
            add_stem(planes, stem, trunk, size)
            _activate(trunk, biases[-1], size, channels)
            clear_blanks(trunk, size, channels)
            for n in range(len(kernels)):
                if n and n % (2 * POOL_EVERY) == 0:
                    pool_trunk(trunk, size, pooled)
                    weights = pools[n // (2 * POOL_EVERY) - 1]
                    for channel in range(channels):
                        total = np.float32(0)
                        for term in range(len(pooled)):
                            total += pooled[term] * weights[channel, term]
                        news[:, channel] = total
                    _activate(trunk, news.ravel(), size, channels)
                source, target = (inner, trunk) if n % 2 else (trunk, inner)
                kernel = kernels[n].view(np.int32)
                run_layer(source, target, n % 2, kernel, scales[n], biases[n], as_bytes, sums, size)
            cells.fill(0)
            for cell in range(MARGIN, MARGIN + size * (size + 1), CELLS_A_TILE // 2):
                add_head(trunk, cell * channels, head, 0, cells, cell * HEAD_WIDTH, channels)
            _activate(cells, head_bias, size, HEAD_WIDTH)
            pool_head(cells, size, summaries[board])
            for cell in range(size * size):
                start, logit = np.uint64((MARGIN + cell + cell // size) * HEAD_WIDTH), np.float32(0)
                for channel in range(HEAD_WIDTH):
                    logit += cells[start + np.uint64(channel)] * policy[channel]
                logits[board, cell] = logit
        return logits, summaries

    return evaluate


def _byte_weights(model: Model, size: int) -> tuple[Any, ...]:
    weights = model.weights()
    channels = len(weights["stem.bias"])
    layers = [
        f"{half}.{block}" for block in range(len(model.first)) for half in ("first", "second")
    ]
    kernels = np.stack([weights[f"{layer}.weight"] for layer in layers])
    scales = np.maximum(np.abs(kernels).max(1), 1e-8) / LARGEST_BYTE_WEIGHT
    quads = np.rint(kernels / scales[:, None]).astype(np.int8).reshape(len(layers), -1, 4, channels)
    pools = [
        np.vstack([weights[f"pool.{n}.weight"], weights[f"pool.{n}.bias"]]).T
        for n in range(len(model.pool))
    ]
    return (
        aligned_copy(weights["stem.weight"]),
        aligned_copy(quads.transpose(0, 1, 3, 2).reshape(len(layers), -1).view(np.float32)),
        np.tile(scales, size),
        np.tile(np.stack([weights[f"{layer}.bias"] for layer in (*layers, "stem")]), size),
        np.array(pools, np.float32).reshape(-1, channels, 2 * channels + 1).copy(),
        aligned_copy(weights["head.weight"]),
        np.tile(weights["head.bias"], size),
        weights["policy.weight"][:, 0].copy(),
    )


class Evaluator:
    def __init__(self, model: Model, size: int) -> None:
        self._model = model
        in_bytes = model.device.own_kernels and HAS_BYTE_PRODUCTS
        self._weights = _byte_weights(model, size) if in_bytes else None

    def __call__(self, boards: Boards) -> tuple[Floats, Floats]:
        """Move logits, up to a constant, and the mover's expected result from -1 to 1."""
        features, model = encode_square(np.ascontiguousarray(boards)), self._model
        with torch.no_grad():
            if self._weights is None:
                policy, value = model(model.tensor(features))
                logits = policy[:, :, 0].contiguous().cpu().numpy()
            else:
                logits, summaries = _network(len(model.stem.bias))(features, *self._weights)
                value = model.outlook(torch.from_numpy(summaries))
        return logits, torch.tanh(value / 2).cpu().numpy()
