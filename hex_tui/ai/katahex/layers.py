"""KataGo's layers, on activations as (board, row, column, channel).

Each layer writes to a scratch array, named by `into`, and leaves its input as it was.
"""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hex_tui.ai.features import Floats
from hex_tui.ai.katahex.winograd import Scratch, convolve

FUNCTIONS = ("identity", "relu", "mish")


class Layer(Protocol):
    def apply(self, cells: Floats, scratch: Scratch, into: str) -> Floats: ...


@dataclass(frozen=True)
class Convolution:
    """`kernel` is (input, row, column, output)."""

    kernel: Floats

    def apply(self, cells: Floats, scratch: Scratch, into: str) -> Floats:
        out = scratch(into, *cells.shape[:3], self.kernel.shape[3])
        convolve(cells, self.kernel, out, scratch)
        return out


@dataclass(frozen=True)
class Activation:
    """A normalisation and its function. There is no `scale` if the layer before has taken it in."""

    function: str
    scale: Floats | None
    bias: Floats

    def apply(self, cells: Floats, scratch: Scratch, into: str) -> Floats:
        out, spare = scratch(into, *cells.shape), scratch("activation", *cells.shape[1:])
        # One board at a time stays in the processor's cache through all the steps.
        for source, board in zip(cells, out):
            if self.scale is not None:
                source = np.multiply(source, self.scale, out=board)
            np.add(source, self.bias, out=board)
            if self.function == "relu":
                spare.fill(0)
                np.maximum(board, spare, out=board)
            elif self.function == "mish":
                _mish(board, spare)
        return out


def _mish(x: Floats, spare: Floats) -> None:
    """x tanh(softplus(x)) = x - 2x / ((1 + exp(x))² + 1), which holds when exp(x) overflows too."""
    np.exp(x, out=spare)
    spare += 1
    spare *= spare
    spare += 1
    np.divide(x, spare, out=spare)
    x -= spare
    x -= spare


def _mean_and_size(cells: Floats) -> tuple[Floats, float]:
    """Each channel's mean, and the board's side as KataGo scales it."""
    return cells.mean((1, 2)), (math.sqrt(cells.shape[1] * cells.shape[2]) - 14) / 10


@dataclass(frozen=True)
class GlobalPooling:
    """A convolution, and a bias for it that a second one draws from the whole board."""

    regular: Convolution
    pooled: Convolution
    activation: Activation
    to_bias: Floats

    def apply(self, cells: Floats, scratch: Scratch, into: str) -> Floats:
        pooled = run((self.pooled, self.activation), cells, scratch, "pooled")
        mean, size = _mean_and_size(pooled)
        # KataGo's maximum starts from -1, which only the identity function can fall below.
        features = np.concatenate([mean, mean * size, pooled.max((1, 2), initial=-1)], 1)
        out = self.regular.apply(cells, scratch, into)
        out += (features @ self.to_bias)[:, None, None]
        return out


@dataclass(frozen=True)
class ValuePooling:
    """Shrinks each board to one cell, so that 1x1 convolutions serve as dense layers."""

    def apply(self, cells: Floats, scratch: Scratch, into: str) -> Floats:
        mean, size = _mean_and_size(cells)
        return np.concatenate([mean, mean * size, mean * (size * size - 0.1)], 1)[:, None, None]


@dataclass(frozen=True)
class Residual:
    layers: tuple[Layer, ...]

    def apply(self, cells: Floats, scratch: Scratch, into: str) -> Floats:
        change = run(self.layers, cells, scratch, f"{into}/")
        return np.add(cells, change, out=scratch(into, *cells.shape))


def run(layers: tuple[Layer, ...], cells: Floats, scratch: Scratch, name: str) -> Floats:
    """The layers in turn, to and fro between two scratch arrays."""
    for index, layer in enumerate(layers):
        cells = layer.apply(cells, scratch, f"{name}{index % 2}")
    return cells


@dataclass(frozen=True)
class Model:
    """What Hex needs: three input planes, one global input, and no pass, score or ownership."""

    version: int
    stem: Convolution
    # Added after the stem when Blue, who is KataHex's White, is to move.
    blue_bias: Floats
    trunk: tuple[Layer, ...]
    policy: tuple[Layer, ...]
    value: tuple[Layer, ...]

    def forward(self, planes: Floats, is_blue: Floats, scratch: Scratch) -> tuple[Floats, Floats]:
        """The logits of each cell, and of the mover's win, loss and no result."""
        with np.errstate(all="ignore"):
            cells = self.stem.apply(planes, scratch, "stem")
            cells += is_blue[:, None, None, None] * self.blue_bias
            cells = run(self.trunk, cells, scratch, "trunk")
            policy = run(self.policy, cells, scratch, "head")[..., 0].copy()
            return policy, run(self.value, cells, scratch, "head")[:, 0, 0].copy()
