"""The first lines of a stored network, which say what it is. They are read without NumPy."""

import json
import os
from pathlib import Path
from typing import BinaryIO, NamedTuple

from hex_tui.engine import HexError

SUFFIX = ".hexnet"
MAGIC = b"hex-tui network 1\n"
# A whole number of cache lines.
_HEADER_BYTES = 256


class Header(NamedTuple):
    """`length` is the number of bytes after the header, and `identity` a digest of them."""

    identity: str
    version: int
    blocks: int
    channels: int
    weights: int
    length: int

    def packed(self) -> bytes:
        return (MAGIC + json.dumps(self._asdict()).encode()).ljust(_HEADER_BYTES - 1) + b"\n"

    @property
    def summary(self) -> str:
        count = f"{self.weights / 1e6:.1f} million" if self.weights >= 1e6 else f"{self.weights:,}"
        shape = f"{self.blocks} blocks of {self.channels} channels"
        return f"KataHex version {self.version}, {shape}, {count} weights"


def unreadable(path: Path) -> HexError:
    return HexError(f"the network {path.stem} is missing or damaged; add it again")


def header_of(path: Path) -> Header:
    try:
        with path.open("rb") as file:
            return read_header(file)
    except (OSError, ValueError):
        raise unreadable(path) from None


def read_header(file: BinaryIO) -> Header:
    """Leaves the file just after the header. Raises `ValueError` or `OSError`."""
    if file.read(len(MAGIC)) != MAGIC:
        raise ValueError("not a stored network")
    try:
        header = Header(**json.loads(file.read(_HEADER_BYTES - len(MAGIC))))
    except TypeError as error:
        raise ValueError("not a header") from error
    if header.length != os.fstat(file.fileno()).st_size - _HEADER_BYTES:
        raise ValueError("cut short")
    return header
