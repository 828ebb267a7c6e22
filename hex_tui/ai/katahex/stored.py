"""A model in the form that is kept: its layers as JSON, then arrays that are mapped, not read.

All processes that open one file share one copy of its weights.
"""

import hashlib
import json
import math
import mmap
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from hex_tui.ai.features import Floats
from hex_tui.ai.katahex import layers
from hex_tui.ai.katahex.header import Header, read_header, unreadable
from hex_tui.ai.katahex.layers import Model

# Every array starts on a cache line.
_ALIGNMENT = 64
# These names, and those of the fields, are in users' files.
_KINDS: dict[str, type] = {
    "model": Model,
    "convolution": layers.Convolution,
    "activation": layers.Activation,
    "global pooling": layers.GlobalPooling,
    "value pooling": layers.ValuePooling,
    "residual": layers.Residual,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}


def pack(model: Model) -> bytes:
    arrays: list[Floats] = []
    parts: list[bytes | memoryview] = []
    length = 0

    def plain(value: Any) -> Any:
        nonlocal length
        if isinstance(value, np.ndarray):
            arrays.append(np.ascontiguousarray(value, "<f4"))
            start, padding = length, bytes(-arrays[-1].nbytes % _ALIGNMENT)
            parts.extend((arrays[-1].data, padding))
            length += arrays[-1].nbytes + len(padding)
            return {"kind": "array", "start": start, "shape": value.shape}
        if is_dataclass(value):
            inside = {field.name: plain(getattr(value, field.name)) for field in fields(value)}
            return {"kind": _NAMES[type(value)], **inside}
        return list(map(plain, value)) if isinstance(value, tuple) else value

    outline = json.dumps(plain(model)).encode() + b"\n"
    outline += bytes(-len(outline) % _ALIGNMENT)
    digest = hashlib.sha256(outline)
    for part in parts:
        digest.update(part)
    blocks, weights = len(model.trunk) - 1, sum(array.size for array in arrays)
    identity, channels = digest.hexdigest()[:16], len(model.blue_bias)
    header = Header(identity, model.version, blocks, channels, weights, len(outline) + length)
    return b"".join([header.packed(), outline, *parts])


def open_model(path: Path) -> tuple[Header, Model]:
    def restore(stored: dict[str, Any]) -> Any:
        kind = stored.pop("kind")
        if kind == "array":
            shape, start = stored["shape"], first + stored["start"]
            return np.frombuffer(mapped, "<f4", math.prod(shape), start).reshape(shape)
        parts = {name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()}
        return _KINDS[kind](**parts)

    try:
        with path.open("rb") as file:
            header, outline = read_header(file), file.readline()
            first = file.tell() + -file.tell() % _ALIGNMENT
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return header, json.loads(outline, object_hook=restore)
    except (OSError, ValueError, LookupError, TypeError):
        raise unreadable(path) from None
