"""Makes KataHex network files with random weights, and evaluates them the slow, plain way."""

import gzip
import math

import numpy as np

ORDINARY, POOLING = "ordinary_block", "gpool_block"
# A list is a nested bottleneck block of those inner blocks.
EVERY_KIND = (ORDINARY, POOLING, [POOLING, ORDINARY])
SHAPE_2024 = {
    "blocks": [[POOLING if n in (2, 5, 8, 11, 14) else ORDINARY, ORDINARY] for n in range(18)],
    "channels": 384,
    "pooled": 64,
    "head": 48,
}
FUNCTIONS = {
    "IDENTITY": lambda x: x,
    "RELU": lambda x: np.maximum(x, 0),
    "MISH": lambda x: x * np.tanh(np.logaddexp(0, x)),
}


def _chain(*layers):
    def apply(x):
        for layer in layers:
            x = layer(x)
        return x

    return apply


def _size(x):
    return (math.sqrt(x.shape[0] * x.shape[1]) - 14) / 10


class RandomNetwork:
    """Each method writes a layer, and returns it as a function of (row, column, channel)."""

    def __init__(
        self,
        version=11,
        blocks=EVERY_KIND,
        channels=12,
        pooled=4,
        head=6,
        stem=3,
        function="MISH",
        seed=1,
        value_gain=1,
    ):
        self._rng, self._parts = np.random.default_rng(seed), []
        self._version, self._pooled = version, pooled
        self._kind = function if version >= 11 else "RELU"
        self._words("random", version, 22, 19)
        self._words("trunk", len(blocks), channels, channels, channels - pooled, pooled, pooled)
        self._stem, self._globals = self._conv(stem, 22, channels, 3), self._matrix(19, channels)
        self._trunk = _chain(*self._stack(blocks, channels), self._norm(channels))
        self._words("policy")
        self._policy = _chain(self._pooling(1, channels, head, head), self._conv(1, head, 1, 2))
        self._matrix(3 * head, 1)
        self._words("value")
        self._value = _chain(
            self._conv(1, channels, 2 * head),
            self._norm(2 * head),
            lambda x: np.outer([1, _size(x), _size(x) ** 2 - 0.1], x.mean((0, 1))).ravel(),
            self._matrix(6 * head, 16),
            self._bias(16),
            self._function(),
            self._matrix(16, 3, value_gain),
            self._bias(3),
        )
        scores = 6 if version >= 9 else 4
        self._matrix(16, scores)
        self._bias(scores)
        self._conv(1, 2 * head, 1)
        self.data = b"".join(self._parts)

    def save(self, path):
        path.write_bytes(gzip.compress(self.data, 1, mtime=0))
        return path

    def evaluate(self, own, rival, white_moves):
        """Policy logits, and the mover's win, loss and no result. Stones are by (row, column)."""
        planes = np.zeros((*own.shape, 22))
        planes[..., 0], planes[..., 1], planes[..., 2] = 1, own, rival
        seen = planes.swapaxes(0, 1) if white_moves else planes
        trunk = self._trunk(self._stem(seen) + self._globals(np.eye(19)[0] * white_moves))
        logits, results = self._policy(trunk)[..., 0], np.exp(self._value(trunk))
        if self._version < 11:
            results[2] = 0
        return logits.T if white_moves else logits, results / results.sum()

    def _words(self, *words):
        self._parts += [f"{word}\n".encode() for word in words]

    def _floats(self, values):
        values = values.astype("<f4")
        self._parts += [b"@BIN@", values.tobytes(), b"\n"]
        return values

    def _normal(self, spread, *shape):
        return self._floats(spread * self._rng.standard_normal(shape, np.float32))

    def _conv(self, side, inputs, outputs, gain=1.0):
        self._words("conv", side, side, inputs, outputs, 1, 1)
        kernel = self._normal(gain / side / inputs**0.5, side, side, inputs, outputs)

        def apply(x):
            padded = np.pad(x, [(side // 2,) * 2] * 2 + [(0, 0)])
            return sum(
                padded[down : down + x.shape[0], across : across + x.shape[1]]
                @ kernel[down, across]
                for down, across in np.ndindex(side, side)
            )

        return apply

    def _matrix(self, inputs, outputs, gain=1):
        self._words("matmul", inputs, outputs)
        weights = self._normal(gain * inputs**-0.5, inputs, outputs)
        return lambda x: x @ weights

    def _bias(self, channels):
        self._words("bias", channels)
        bias = self._normal(0.2, channels)
        return lambda x: x + bias

    def _function(self):
        self._words("activation", *[f"ACTIVATION_{self._kind}"] * (self._version >= 11))
        return FUNCTIONS[self._kind]

    def _norm(self, channels):
        has_scale, has_bias = (int(self._rng.random() < share) for share in (0.7, 0.9))
        self._words("norm", channels, "1e-02", has_scale, has_bias)
        mean = self._normal(0.2, channels)
        variance = self._floats(self._rng.uniform(0.5, 2, channels))
        scale = self._floats(self._rng.uniform(-1.3, 1.3, channels)) if has_scale else 1
        bias = self._normal(0.2, channels) if has_bias else 1
        return _chain(
            lambda x: (x - mean) / np.sqrt(variance + 0.01) * scale + bias, self._function()
        )

    def _pooling(self, side, inputs, outputs, pooled):
        regular = self._conv(side, inputs, outputs)
        features = _chain(self._conv(side, inputs, pooled), self._norm(pooled))
        to_bias = self._matrix(3 * pooled, outputs)

        def apply(x):
            found = features(x)
            mean, most = found.mean((0, 1)), np.maximum(found.max((0, 1)), -1)
            return regular(x) + to_bias(np.concatenate([mean, mean * _size(x), most]))

        return _chain(apply, self._norm(outputs))

    def _stack(self, blocks, channels):
        return [self._block(kind, channels) for kind in blocks]

    def _block(self, kind, channels):
        if isinstance(kind, list):
            self._words("nested_bottleneck_block", "block", len(kind))
            width, side = channels // 2, 1
            first = [self._norm(channels), self._conv(1, channels, width)]
            middle = [*self._stack(kind, width), self._norm(width)]
        else:
            self._words(kind, "block")
            width, side = channels - self._pooled * (kind == POOLING), 3
            first = [self._norm(channels)]
            middle = (
                [self._pooling(3, channels, width, self._pooled)]
                if kind == POOLING
                else [self._conv(3, channels, width), self._norm(width)]
            )
        change = _chain(*first, *middle, self._conv(side, width, channels, 0.5))
        return lambda x: x + change(x)
