"""The one door for input: bytes as people save them, in any format that we read."""

import codecs
import contextlib
import re
from collections.abc import Iterator

from hex_tui.records.errors import RecordError
from hex_tui.records.hexworld import LINK, read_links
from hex_tui.records.move_text import read_move_lists
from hex_tui.records.sgf_reader import read_sgf
from hex_tui.records.tree import Record

MOST_BYTES = 50_000_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(rb"CA\[([\w-]{3,20})\]", re.IGNORECASE)
_SGF = re.compile(r"\(\s*+;\s*+(?:[A-Za-z]++\s*+\[|[;()]|\Z)|\A\s*+\(\s*+;|;\s*+[BW]\[")
_NAME_LINE = re.compile(r"^(?:red|blue|green):.*", re.MULTILINE)
# Each byte that is not UTF-8 is read as Windows' superset of Latin-1.
_LATIN = {0xDC00 + n: bytes([n]).decode("cp1252", "ignore") or chr(n) for n in range(128, 256)}


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    head = data[:40]
    for zeros, encoding in ((head[1::2], "utf-16-le"), (head[::2], "utf-16-be")):
        if zeros and zeros.count(0) > len(zeros) / 2:
            return data.decode(encoding, "replace")
    with contextlib.suppress(UnicodeError):
        return data.decode("utf-8")
    if declared := _DECLARED.search(data, 0, 4000):
        with contextlib.suppress(LookupError, ValueError):
            if "(;".encode(declared[1].decode()) == b"(;":
                return data.decode(declared[1].decode())
    return data.decode("utf-8", "surrogateescape").translate(_LATIN)


def read_games(data: bytes | str, size: int | None = None) -> Iterator[Record | RecordError]:
    """Each game in the input, or what is wrong with it; always at least one item.

    `size` is the board of a move list that does not give its own.
    """
    if len(data) > MOST_BYTES:
        return iter([RecordError(f"the input is over the limit of {MOST_BYTES // 10**6} MB")])
    text = _decode(data.encode("utf-8", "replace") if isinstance(data, str) else data)
    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a\0")
    if not text.strip():
        return iter([RecordError("the input is empty")])
    # A name in a move list's header may itself look like SGF or a link.
    telling = _NAME_LINE.sub("", text) if text.startswith("size:") else text
    if _SGF.search(telling):
        return read_sgf(text)
    if LINK.search(telling):
        return read_links(text)
    return read_move_lists(text, size)


def read_game(data: bytes | str) -> Record:
    """The only game in the input, or a `RecordError`."""
    games = read_games(data)
    game = next(games)
    if isinstance(game, RecordError):
        raise game
    if next(games, None) is not None:
        raise RecordError("there is more than one game here")
    return game
