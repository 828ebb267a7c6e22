"""The policy and value network, in NumPy. hex_tui/training/model.py is the same function."""

import os
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from hex_tui.ai.features import PLANES, Boards, Floats, encode
from hex_tui.engine import Board, Cell, Colour, GameState

SHIPPED = Path(__file__).with_name("weights.npz")
POOL_EVERY = 3
# Past this many rows a product, OpenBLAS leaves its much quicker small-matrix routine.
_MOST_ROWS = 320
# The seven taps as three runs along a row: (first tap, taps, row, first column).
_RUNS = ((0, 2, 0, 1), (2, 3, 1, 0), (5, 2, 2, 0))

# A position for the network: Red's stones, Blue's stones and the mover.
Position = tuple[int, int, int]
# For each position: its likeliest moves as bit numbers, their shares, and the mover's value.
Judgements = tuple[NDArray[np.uint16], Floats, Floats]
MOST_MOVES = 32
POLICY_TEMPERATURE = 1.05


def _aligned(*shape: int) -> Floats:
    """Zeros that start on a cache line."""
    size = int(np.prod(shape))
    block = np.zeros(size + 16, np.float32)
    start = -block.ctypes.data % 64 // 4
    return block[start : start + size].reshape(shape)


class _Sheet:
    """Activations as (row, board, column, channel), with a rim of zeros.

    In this order, one run of taps down one column of every board is a matrix that BLAS can
    read in place, so a convolution copies nothing.
    """

    def __init__(self, count: int, rows: int, columns: int, channels: int) -> None:
        padded = _aligned((rows + 2) * count, columns + 2, channels)
        line, column, channel = padded.strides
        self.cells = padded[count:-count, 1:-1].transpose(1, 0, 2)
        self.boards = self.cells.reshape(columns, rows, count, channels)
        self.runs = [
            as_strided(
                padded[row * count :, first:],
                (columns, rows * count, taps * channels),
                (column, line, channel),
            )
            for _, taps, row, first in _RUNS
        ]


@lru_cache(maxsize=24)
def _workspace(
    count: int, rows: int, columns: int, channels: int
) -> tuple[list[_Sheet], list[Floats]]:
    sheets = [_Sheet(count, rows, columns, width) for width in (PLANES, channels, channels)]
    return sheets, [_aligned(columns, rows * count, channels) for _ in range(3)]


def _pooled(boards: Floats) -> Floats:
    columns, rows = boards.shape[:2]
    mean = boards.sum(0).sum(0) / np.float32(columns * rows)
    return np.concatenate([mean, boards.max(0).max(0)], 1)


class Network:
    def __init__(self, path: Path = SHIPPED) -> None:
        self.path = path
        self._weights: dict[str, Floats] = {}
        with np.load(path, allow_pickle=False) as stored:
            for name in stored:
                self._weights[name] = _aligned(*stored[name].shape)
                self._weights[name][...] = stored[name]
        self._blocks = sum(name.startswith("first.") for name in self._weights) // 2

    def evaluate(self, boards: Boards) -> tuple[Floats, Floats]:
        """Move logits shaped like `boards`, and each mover's expected result from -1 to 1."""
        step = max(1, _MOST_ROWS // boards.shape[1])
        parts = [boards[start : start + step] for start in range(0, len(boards), step)]
        if len(parts) == 1:
            return self._forward(boards)
        logits, values = zip(*map(self._forward, parts))
        return np.concatenate(logits), np.concatenate(values)

    def _dense(self, name: str, inputs: Floats) -> Floats:
        outputs: Floats = inputs @ self._weights[f"{name}.weight"]
        outputs += self._weights[f"{name}.bias"]
        return outputs

    def _forward(self, boards: Boards) -> tuple[Floats, Floats]:
        count, rows, columns = boards.shape
        weights, channels = self._weights, len(self._weights["stem.bias"])
        sheets, (total, part, zero) = _workspace(count, rows, columns, channels)
        planes, trunk, inner = sheets

        def convolve(name: str, source: _Sheet, target: _Sheet, skip: bool = False) -> None:
            kernel, width = weights[f"{name}.weight"], source.cells.shape[2]
            for (tap, taps, _, _), run in zip(_RUNS, source.runs):
                np.matmul(
                    run, kernel[tap * width : (tap + taps) * width], out=part if tap else total
                )
                if tap:
                    np.add(total, part, out=total)
            # Broadcasting over a short last axis is slow, so spread the bias over a column first.
            part[0] = weights[f"{name}.bias"]
            np.add(total, part[0], out=total)
            if skip:
                np.add(total, target.cells, out=total)
            np.maximum(total, zero, out=target.cells)

        planes.boards[...] = encode(boards).transpose(2, 1, 0, 3)
        convolve("stem", planes, trunk)
        for block in range(self._blocks):
            if block and block % POOL_EVERY == 0:
                copied = part.reshape(trunk.boards.shape)
                copied[...] = trunk.boards
                copied += self._dense(f"pool.{block // POOL_EVERY - 1}", _pooled(copied))
                np.maximum(part, zero, out=trunk.cells)
            convolve(f"first.{block}", trunk, inner)
            convolve(f"second.{block}", inner, trunk, skip=True)
        cells = np.maximum(self._dense("head", trunk.cells), 0).reshape(columns, rows, count, -1)
        logits = cells.reshape(-1, cells.shape[3]) @ weights["policy.weight"][:, 0].copy()
        outlook = self._dense("value", np.maximum(self._dense("hidden", _pooled(cells)), 0))
        return logits.reshape(columns, rows, count).T, np.tanh(outlook[:, 0] / 2)

    def judge(
        self, board: Board, positions: Sequence[Position], half_turn: bool = False
    ) -> tuple[Floats, Floats]:
        """Logits by bit number, far below zero where no stone can go, and values for the movers."""
        rows, columns, count = board.rows, board.columns, len(positions)
        length = (rows * board.stride + 7) // 8
        masks = (p[side ^ p[2]].to_bytes(length, "little") for p in positions for side in (0, 1))
        packed = np.frombuffer(b"".join(masks), np.uint8).reshape(count, 2, length)
        bits = np.unpackbits(packed, axis=2, count=rows * board.stride, bitorder="little")
        stones = (bits[:, 0] - bits[:, 1]).view(np.int8).reshape(count, rows, -1)[:, :, :columns]
        logits = np.full((count, rows, board.stride), -1e4, np.float32)
        values = np.empty(count, np.float32)
        is_blue = np.array([position[2] for position in positions], bool)
        step = -1 if half_turn else 1
        if rows == columns:
            flip = is_blue[:, None, None]
            seen = np.where(flip, stones.transpose(0, 2, 1), stones)
            found, values = self.evaluate(seen[:, ::step, ::step])
            found = found[:, ::step, ::step]
            logits[:, :, :columns] = np.where(flip, found.transpose(0, 2, 1), found)
        else:
            for group, axes in ((~is_blue, (0, 1, 2)), (is_blue, (0, 2, 1))):
                if group.any():
                    found, values[group] = self.evaluate(stones[group].transpose(axes))
                    logits[group, :, :columns] = found.transpose(axes)
        logits[:, :, :columns][stones != 0] = -1e4
        return logits.reshape(count, -1), values

    def likeliest(self, board: Board, positions: Sequence[Position], half_turn: bool) -> Judgements:
        """`judge`, cut down to what the search keeps."""
        logits, values = self.judge(board, positions, half_turn)
        order = np.argsort(-logits, axis=1)[:, :MOST_MOVES]
        shares = softmax(np.take_along_axis(logits, order, 1) / POLICY_TEMPERATURE)
        return order.astype(np.uint16), shares, values


def position_of(state: GameState) -> Position:
    return state.masks[0], state.masks[1], int(state.to_move is Colour.BLUE)


def cell_of(board: Board, bit_number: int) -> Cell:
    return Cell(bit_number % board.stride, bit_number // board.stride)


def softmax(logits: Floats) -> Floats:
    powers = np.exp(np.maximum(logits - logits.max(-1, keepdims=True), -80))
    shares: Floats = powers / powers.sum(-1, keepdims=True)
    return shares


@cache
def default_network() -> Network:
    """The shipped network, or the one that HEX_TUI_WEIGHTS names, to try out new weights."""
    return Network(Path(os.environ.get("HEX_TUI_WEIGHTS") or SHIPPED))


def move_priors(state: GameState) -> dict[Cell, float]:
    """How likely the network is to play each empty cell."""
    board = state.board
    shares = softmax(default_network().judge(board, [position_of(state)])[0][0]).tolist()
    return {c: shares[c.row * board.stride + c.column] for c in board.cells_in(state.empty_mask)}
