"""Reads KataGo's model format, versions 8 to 11, and folds each normalisation as it goes."""

import gzip
import io
import math
import zlib
from dataclasses import replace

import numpy as np

from hex_tui.ai.features import Floats
from hex_tui.ai.katahex.layers import (
    FUNCTIONS,
    Activation,
    Convolution,
    GlobalPooling,
    Layer,
    Model,
    Residual,
    ValuePooling,
)
from hex_tui.ai.katahex.winograd import MOST_POINTS, Scratch
from hex_tui.engine import HexError

VERSIONS = range(8, 12)
# The largest published network, of 2025, holds about 300 MB.
MOST_MEGABYTES = 512
_MOST_BLOCKS, _MOST_NESTING, _MOST_CHANNELS = 500, 4, 1024
_LONGEST_WORD = 1000
_SPATIAL_INPUTS, _GLOBAL_INPUTS = 22, 19
# Of the spatial inputs, Hex sets only these: on the board, own stones and the rival's.
_PLANES = 3
# KataGo's own training runs. Their files have the same form, and know only Go.
_GO_RUNS = ("kata1-", "g170")

FOREIGN = "is not a KataHex network file"
CUT_SHORT = "is cut short; download it again"
DAMAGED = "is damaged; download it again"
TOO_LARGE = f"is too large: a network may hold {MOST_MEGABYTES} MB"


class BadNetwork(HexError):
    """The message goes after the file's name."""


def read_model(file: io.BufferedReader) -> Model:
    """From a `.bin.gz` file, or the `.bin` inside it. Raises `BadNetwork` or `OSError`."""
    source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
    try:
        with np.errstate(all="ignore"):
            model = _Reader(source).model()
    except EOFError:
        raise BadNetwork(CUT_SHORT) from None
    except (gzip.BadGzipFile, zlib.error):
        raise BadNetwork(DAMAGED) from None
    trial = model.forward(
        np.ones((1, 3, 3, _PLANES), np.float32), np.ones(1, np.float32), Scratch()
    )
    _require(all(np.isfinite(each).all() for each in trial))
    return model


def _require(holds: object, otherwise: str = DAMAGED) -> None:
    if not holds:
        raise BadNetwork(otherwise)


def _outputs(layer: Convolution) -> int:
    return int(layer.kernel.shape[3])


def _fold(layer: Convolution, activation: Activation) -> tuple[Convolution, Activation]:
    assert activation.scale is not None
    return Convolution(layer.kernel * activation.scale), replace(activation, scale=None)


class _Reader:
    """Each method reads one part of the file, given the channels that flow into it."""

    def __init__(self, source: io.BufferedIOBase) -> None:
        self._source, self._version = source, 0
        self._bytes = self._blocks = 0

    def model(self) -> Model:
        self._header()
        self._word()
        blocks, channels = self._integer(), self._channels(None)
        _inner_widths = [self._integer() for _ in range(4)]
        stem = self._convolution(_SPATIAL_INPUTS, channels)
        blue_bias = self._matrix(_GLOBAL_INPUTS, channels)[0]
        trunk: tuple[Layer, ...] = (*self._stack(blocks, channels, 0), self._activation(channels))
        policy, value = self._policy_head(channels), self._value_head(channels)
        # Only at the very end does gzip check its sum.
        _require(len(self._source.read(_LONGEST_WORD)) < _LONGEST_WORD)
        stem = Convolution(stem.kernel[:_PLANES])
        return Model(self._version, stem, blue_bias, trunk, policy, value)

    def _header(self) -> None:
        try:
            name, self._version = self._word(), self._integer()
            inputs = self._integer(), self._integer()
        except BadNetwork:
            raise BadNetwork(FOREIGN) from None
        _require(not name.startswith(_GO_RUNS), "is a network for Go, not for Hex")
        known = f"versions {VERSIONS[0]} to {VERSIONS[-1]}"
        _require(
            self._version in VERSIONS, f"is of model version {self._version}; hex-tui reads {known}"
        )
        _require(inputs == (_SPATIAL_INPUTS, _GLOBAL_INPUTS), FOREIGN)

    def _stack(self, count: int, channels: int, depth: int) -> list[Residual]:
        self._blocks += count
        _require(count)
        _require(self._blocks <= _MOST_BLOCKS, f"is too large: it has over {_MOST_BLOCKS} blocks")
        _require(depth <= _MOST_NESTING)
        return [self._block(channels, depth) for _ in range(count)]

    def _block(self, channels: int, depth: int) -> Residual:
        kind, _name = self._word(), self._word()
        inner_blocks = self._integer() if kind == "nested_bottleneck_block" else None
        _require(
            inner_blocks is not None or kind in ("ordinary_block", "gpool_block"),
            "has a kind of block that hex-tui does not know",
        )
        activation, first = self._activation(channels), self._convolution(channels)
        width = _outputs(first)
        middle: tuple[Layer, ...]
        if inner_blocks is not None:
            middle = (first, *self._stack(inner_blocks, width, depth + 1), self._activation(width))
        elif kind == "gpool_block":
            middle = self._pooling(first, channels)
        else:
            middle = _fold(first, self._activation(width))
        return Residual((activation, *middle, self._convolution(width, channels)))

    def _pooling(self, regular: Convolution, channels: int) -> tuple[GlobalPooling, Activation]:
        pooled = self._convolution(channels)
        pooled, inner = _fold(pooled, self._activation(_outputs(pooled)))
        to_bias = self._matrix(3 * _outputs(pooled), _outputs(regular))
        after = self._activation(_outputs(regular))
        assert after.scale is not None
        to_bias = to_bias * after.scale
        regular, after = _fold(regular, after)
        return GlobalPooling(regular, pooled, inner, to_bias), after

    def _policy_head(self, channels: int) -> tuple[Layer, ...]:
        self._word()
        pooling, activation = self._pooling(self._convolution(channels), channels)
        logits = self._convolution(len(activation.bias), 1)
        _pass = self._matrix(len(pooling.to_bias), 1)
        return pooling, activation, logits

    def _value_head(self, channels: int) -> tuple[Layer, ...]:
        self._word()
        first = self._convolution(channels)
        first, activation = _fold(first, self._activation(_outputs(first)))
        hidden = self._matrix(3 * _outputs(first))
        width = hidden.shape[1]
        hidden_bias, function = self._bias(width), self._function()
        results, results_bias = self._matrix(width, 3), self._bias(3)
        _score = self._bias(self._matrix(width).shape[1])
        _ownership = self._convolution(_outputs(first), 1)
        return (
            first,
            activation,
            ValuePooling(),
            Convolution(hidden[:, None, None]),
            Activation(function, None, hidden_bias),
            Convolution(results[:, None, None]),
            Activation("identity", None, results_bias),
        )

    def _convolution(self, inputs: int, outputs: int | None = None) -> Convolution:
        self._word()
        sides = self._integer(), self._integer()
        shape = self._channels(inputs), self._channels(outputs)
        is_plain = (self._integer(), self._integer()) == (1, 1)
        _require(
            is_plain and all(side % 2 and side <= MOST_POINTS for side in sides),
            "has a kind of convolution that hex-tui does not know",
        )
        return Convolution(self._floats(*sides, *shape).transpose(2, 0, 1, 3).copy())

    def _matrix(self, inputs: int, outputs: int | None = None) -> Floats:
        self._word()
        return self._floats(self._channels(inputs), self._channels(outputs))

    def _bias(self, channels: int) -> Floats:
        self._word()
        return self._floats(self._channels(channels))

    def _activation(self, channels: int) -> Activation:
        self._word()
        self._channels(channels)
        epsilon, has_scale, has_bias = self._real(), self._integer(), self._integer()
        mean, variance = self._floats(channels), self._floats(channels)
        # KataHex takes a missing bias, like a missing scale, to be 1.
        scale, bias = (
            self._floats(channels) if is_given else np.ones(channels, np.float32)
            for is_given in (has_scale, has_bias)
        )
        scale = scale / np.sqrt(variance + epsilon)
        _require(epsilon > 0 and np.isfinite(scale).all())
        return Activation(self._function(), scale, bias - scale * mean)

    def _function(self) -> str:
        self._word()
        if self._version < 11:
            return "relu"
        function = self._word().removeprefix("ACTIVATION_").lower()
        _require(function in FUNCTIONS, "has an activation that hex-tui does not know")
        return function

    def _channels(self, expected: int | None) -> int:
        channels = self._integer()
        if expected is not None:
            _require(channels == expected)
        _require(channels)
        _require(
            expected or channels <= _MOST_CHANNELS,
            f"is too large: a layer has over {_MOST_CHANNELS} channels",
        )
        return channels

    def _floats(self, *shape: int) -> Floats:
        size = 4 * math.prod(shape)
        self._bytes += size
        _require(self._bytes <= MOST_MEGABYTES * 10**6, TOO_LARGE)
        marker = self._first_letter() + self._exactly(4)
        _require(marker == b"@BIN@", "does not hold binary weights, as a .bin.gz file does")
        floats = np.frombuffer(self._exactly(size), "<f4").reshape(shape)
        _require(np.isfinite(floats).all())
        return floats

    def _integer(self) -> int:
        word = self._word()
        _require(word.isdecimal() and len(word) < 10)
        return int(word)

    def _real(self) -> float:
        try:
            return float(self._word())
        except ValueError:
            raise BadNetwork(DAMAGED) from None

    def _word(self) -> str:
        word = self._first_letter()
        while not (letter := self._exactly(1)).isspace():
            word += letter
            _require(len(word) <= _LONGEST_WORD)
        return word.decode("latin-1")

    def _first_letter(self) -> bytes:
        for _ in range(_LONGEST_WORD):
            if not (letter := self._exactly(1)).isspace():
                return letter
        raise BadNetwork(DAMAGED)

    def _exactly(self, size: int) -> bytes:
        data = self._source.read(size)
        _require(len(data) == size, CUT_SHORT)
        return data
