"""A run of residual blocks as one differentiable step, on our own convolution."""

from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor

from hex_tui.ai.features import Floats
from hex_tui.training.convolution import (
    aligned,
    aligned_copy,
    blank,
    board_row,
    clear_blanks,
    compiled,
    convolver,
    from_sheet,
    kernel_gradient,
    sheet_cells,
    to_sheet,
)


@cache
def _passes(channels: int) -> tuple[Any, Any]:
    convolve, add_kernel_gradient = convolver(channels, channels), kernel_gradient(channels)

    @compiled
    def forward(boards: Floats, kernels: Floats, bias_rows: Floats) -> tuple[Floats, Floats]:
        count, size, layers = len(boards), boards.shape[1], len(kernels)
        length, kernels = sheet_cells(size) * channels, aligned_copy(kernels)
        sheets = aligned(count * (layers + 1) * length).reshape(count, layers + 1, length)
        results, sums = np.empty_like(boards), blank(length)
        for board in range(count):
            clear_blanks(sheets[board, 0], size, channels)
            to_sheet(boards[board], sheets[board, 0])
            for layer in range(layers):
                convolve(sheets[board, layer], kernels[layer], sums, size)
                result, bias = sheets[board, layer + 1], bias_rows[layer]
                skipped, share = sheets[board, max(0, layer - 1)], np.float32(layer % 2)
                for row in range(size):
                    total, out = (
                        board_row(sums, row, size, channels),
                        board_row(result, row, size, channels),
                    )
                    skip = board_row(skipped, row, size, channels)
                    for at in range(len(out)):
                        out[at] = max(total[at] + bias[at] + share * skip[at], np.float32(0))
                        total[at] = 0
                clear_blanks(result, size, channels)
            from_sheet(sheets[board, layers], results[board])
        return results, sheets

    @compiled
    def backward(above: Floats, flipped: Floats, sheets: Floats) -> tuple[Floats, Floats, Floats]:
        size, layers, length = above.shape[1], len(flipped), sheets.shape[2]
        below, kernels = np.empty_like(above), blank(flipped.size).reshape(flipped.shape)
        bias_rows, flipped = np.zeros((layers, size * channels), np.float32), aligned_copy(flipped)
        trunk, inner = blank(length), blank(length)
        for board in range(len(above)):
            to_sheet(above[board], trunk)
            for layer in range(layers - 1, -1, -1):
                gradient, earlier = (trunk, inner) if layer % 2 else (inner, trunk)
                output, bias = sheets[board, layer + 1], bias_rows[layer]
                for row in range(size):
                    slope, out = (
                        board_row(gradient, row, size, channels),
                        board_row(output, row, size, channels),
                    )
                    for at in range(len(out)):
                        passed = slope[at] * np.float32(out[at] > 0)
                        slope[at] = passed
                        bias[at] += passed
                clear_blanks(gradient, size, channels)
                add_kernel_gradient(sheets[board, layer], gradient, kernels[layer], size)
                if layer % 2:
                    inner.fill(0)
                convolve(gradient, flipped[layer], earlier, size)
            from_sheet(trunk, below[board])
        return below, kernels, bias_rows

    return forward, backward


class Blocks(torch.autograd.Function):
    """Boards are (boards, rows, columns, channels); kernels and biases come two to a block."""

    @staticmethod
    def forward(context: Any, boards: Tensor, kernels: Tensor, biases: Tensor) -> Tensor:
        bias_rows = biases.repeat(1, boards.shape[2])
        arrays = (each.detach().contiguous().numpy() for each in (boards, kernels, bias_rows))
        results, context.sheets = _passes(boards.shape[3])[0](*arrays)
        context.kernels = kernels.detach()
        return torch.from_numpy(results)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        layers, _, channels = context.kernels.shape
        taps = context.kernels.view(layers, 7, channels, channels)
        flipped = taps.flip(1).mT.reshape(layers, -1, channels).numpy()
        results = _passes(channels)[1](gradients[0].contiguous().numpy(), flipped, context.sheets)
        below, kernels, biases = map(torch.from_numpy, results)
        return below, kernels, biases.view(layers, -1, channels).sum(1)
