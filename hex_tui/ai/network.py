"""The policy and value network, in NumPy. hex_tui/training/model.py is the same function."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hex_tui.ai.convolution import Points, Sheet, aligned, band_height, convolve, kernel_for
from hex_tui.ai.features import PLANES, Boards, Floats, encode
from hex_tui.ai.weights import SHIPPED, weights_path
from hex_tui.engine import MAX_SIZE, Board, Cell, Colour, GameState

POOL_EVERY = 3
# Past this many cells a batch, the work no longer fits the processor's cache.
_MOST_CELLS = 3700

# A position for the network: Red's stones, Blue's stones and the mover.
Position = tuple[int, int, int]
# For each position: its likeliest moves as bit numbers, their shares, and the mover's value.
Evaluations = tuple[NDArray[np.uint16], Floats, Floats]
POLICY_TOP_K = 32
POLICY_TEMPERATURE = 1.05


class _Workspace:
    def __init__(self, count: int, rows: int, columns: int, channels: int, head: int) -> None:
        self.planes, self.trunk, self.inner, self.head = (
            Sheet(count, rows, columns, width) for width in (PLANES, channels, channels, head)
        )
        self.plane_points = Points(self.planes)
        self.before, self.after = Points(self.trunk), Points(self.trunk)
        # A maximum with an array of the same shape is several times quicker than with 0.
        self._zeros = aligned(max(self.trunk.cells.size, self.head.cells.size))
        self._shape = count, columns + 1, -1
        self._used = count * (columns + 1)
        self._down = np.full(rows, 1 / rows, np.float32)
        self._across = np.full(columns + 1, 1 / columns, np.float32)

    def activate(self, sheet: Sheet) -> None:
        cells = sheet.cells.reshape(-1)
        np.maximum(cells, self._zeros[: len(cells)], out=cells)
        sheet.clear_blanks()

    def pooled(self, sheet: Sheet) -> Floats:
        """Each board's mean and maximum of each channel. Blank cells change neither."""
        rows = sheet.cells.reshape(len(sheet.cells), -1)[:, : self._used * sheet.cells.shape[2]]
        means = self._across @ (self._down @ rows).reshape(self._shape)
        highest = rows.max(0).reshape(self._shape).max(1)
        return np.concatenate([means, highest], 1)

    def add(self, sheet: Sheet, by_board: Floats) -> None:
        """Broadcasting over a short last axis is slow, so this fills a whole row first."""
        row = np.zeros_like(sheet.cells[0])
        row[: self._used].reshape(self._shape)[...] = by_board[..., None, :]
        for cells in sheet.cells:
            cells += row


_workspace = lru_cache(maxsize=24)(_Workspace)


class Network:
    """For one thread at a time."""

    def __init__(self, path: Path = SHIPPED) -> None:
        self.path = path
        with np.load(path, allow_pickle=False) as stored:
            self._weights: dict[str, Floats] = {n: stored[n].astype(np.float32) for n in stored}
        self._blocks = sum(name.startswith("first.") for name in self._weights) // 2
        self._layers = lru_cache(maxsize=4)(self._layers_for)

    def evaluate(self, boards: Boards) -> tuple[Floats, Floats]:
        """Move logits shaped like `boards`, and each mover's expected result from -1 to 1."""
        planes, parts = encode(boards), -(-boards.size // _MOST_CELLS)
        if parts == 1:
            return self._forward(planes)
        logits, values = zip(*map(self._forward, np.array_split(planes, parts)))
        return np.concatenate(logits), np.concatenate(values)

    def _layers_for(self, height: int) -> dict[str, tuple[Floats, Floats]]:
        """Each convolution's kernel and repeated bias, for bands of this height."""
        names = (f"{half}.{n}" for n in range(self._blocks) for half in ("first", "second"))
        most_cells = 2 * _MOST_CELLS // height + 4 * MAX_SIZE
        return {
            name: (
                kernel_for(self._weights[f"{name}.weight"], height),
                np.tile(self._weights[f"{name}.bias"], most_cells),
            )
            for name in ("stem", *names)
        }

    def _dense(self, name: str, inputs: Floats) -> Floats:
        outputs: Floats = inputs @ self._weights[f"{name}.weight"]
        outputs += self._weights[f"{name}.bias"]
        return outputs

    def _forward(self, planes: Floats) -> tuple[Floats, Floats]:
        count, rows, columns, _ = planes.shape
        weights, layers = self._weights, self._layers(band_height(rows))
        work = _workspace(count, rows, columns, *weights["head.weight"].shape)
        trunk, inner, head = work.trunk, work.inner, work.head

        def layer(name: str, source: Sheet, points: Points, target: Sheet) -> None:
            convolve(source, points, *layers[name], work.after, target)

        work.planes.boards[...] = planes.transpose(1, 0, 2, 3)
        layer("stem", work.planes, work.plane_points, trunk)
        work.activate(trunk)
        for block in range(self._blocks):
            if block and block % POOL_EVERY == 0:
                work.add(trunk, self._dense(f"pool.{block // POOL_EVERY - 1}", work.pooled(trunk)))
                work.activate(trunk)
            layer(f"first.{block}", trunk, work.before, inner)
            work.activate(inner)
            layer(f"second.{block}", inner, work.before, inner)
            trunk.cells += inner.cells
            work.activate(trunk)
        np.matmul(trunk.cells, weights["head.weight"], out=head.cells)
        work.add(head, weights["head.bias"])
        work.activate(head)
        logits = head.cells @ weights["policy.weight"][:, 0].copy()
        logits = logits[:, : count * (columns + 1)].reshape(rows, count, -1)[:, :, :columns]
        value_logits = self._dense("value", np.maximum(self._dense("hidden", work.pooled(head)), 0))
        return logits.transpose(1, 0, 2), np.tanh(value_logits[:, 0] / 2)

    def evaluate_positions(
        self, board: Board, positions: Sequence[Position], rotate: bool = False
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
        step = -1 if rotate else 1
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

    def top_moves(self, board: Board, positions: Sequence[Position], rotate: bool) -> Evaluations:
        """`evaluate_positions`, cut down to what the search keeps."""
        logits, values = self.evaluate_positions(board, positions, rotate)
        order = np.argsort(-logits, axis=1)[:, :POLICY_TOP_K]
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
    return Network(weights_path())


def move_priors(state: GameState) -> dict[Cell, float]:
    """How likely the network is to play each empty cell."""
    board = state.board
    shares = softmax(
        default_network().evaluate_positions(board, [position_of(state)])[0][0]
    ).tolist()
    return {c: shares[c.row * board.stride + c.column] for c in board.cells_in(state.empty_mask)}
