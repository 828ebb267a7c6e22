"""Bytes as text. Each game of an SGF collection may declare its own encoding, in `CA`."""

import codecs
import itertools
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import webencodings

# Only a root has these. Inside a comment that quotes one, the `]` would be escaped.
_ROOT_PROPERTY = rb"\s*+(?:FF|GM|SZ|CA)\s*+\[[^\[\]\\]{0,40}+\]"
_ANY_ROOT_PROPERTY = re.compile(rb"[;\]]" + _ROOT_PROPERTY, re.IGNORECASE)
# Two of them are proof of a root, even after a game that was cut short.
_TREE = re.compile(rb"\(\s*+;(?=(" + _ROOT_PROPERTY * 2 + rb")?)", re.IGNORECASE)
_ESCAPED = re.compile(rb"(?<=[\x00-\x7f]\\)\]")
_LABEL = re.compile(rb"[;\]]\s*+CA\s*+\[\s*+([\w .:-]{1,40}+)\]", re.IGNORECASE)
# An encoding that changes any of this, as UTF-16 and UTF-7 do, cannot be that of a legible `CA`.
_ASCII = b"(;C[\\u0041 +AGE- ~{ab~}])"


class Piece(NamedTuple):
    """Neighbouring games in one encoding."""

    data: bytes
    encoding: str
    is_guessed: bool = False


class Decoded:
    """The text of some pieces, with one kind of line end."""

    def __init__(self, pieces: list[Piece]) -> None:
        texts = [piece.data.decode(piece.encoding, "replace") for piece in pieces]
        texts = [text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff") for text in texts]
        self.pieces = pieces
        self.text = "".join(texts).rstrip("\x1a\0")
        self._ends = list(itertools.accumulate(map(len, texts)))

    def notes(self, part: slice = slice(0, None)) -> list[str]:
        """What may be wrong with the names and comments in that part of the text."""
        text, piece = self.text[part], self.pieces[bisect_right(self._ends, part.start)]
        if text.isascii():
            return []
        notes, name = [], piece.encoding.upper()
        if piece.is_guessed and not name.startswith("UTF"):
            notes.append(f"no known encoding is declared, so the text was read as {name}")
        elif not name.startswith("UTF") and _is_utf8(text, piece.encoding):
            notes.append(f"CA says {name}, but the text looks like UTF-8; if so, correct CA")
        if "\ufffd" in text:
            notes.append("bytes that do not fit the encoding are shown as \ufffd")
        return notes


def _is_utf8(text: str, encoding: str) -> bool:
    """An editor that saves a file as UTF-8 leaves its `CA` as it was."""
    data = text.encode(encoding, "ignore")
    return not data.isascii() and data.decode("utf-8", "ignore").encode() == data


def decode(data: bytes) -> Decoded:
    # A byte order mark comes from whatever saved the file last, so it outranks `CA`.
    if data.startswith(codecs.BOM_UTF8):
        return Decoded([Piece(data, "utf-8")])
    edges = [0, *itertools.islice(_roots(data), 1, None), len(data)]
    games = [data[start:end] for start, end in itertools.pairwise(edges)]
    runs = [(name, b"".join(run)) for name, run in itertools.groupby(games, _declared)]
    undeclared = b"".join(run for name, run in runs if name is None)
    guess = _guess(undeclared) if undeclared else "utf-8"
    return Decoded([Piece(run, name or guess, name is None) for name, run in runs])


def _guess(data: bytes) -> str:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(data, encoding_era=era, prefer_superset=True, max_bytes=len(data) + 1)
    return found["encoding"] or "utf-8"


def _roots(data: bytes) -> Iterator[int]:
    """Where each game starts.

    Brackets cannot be matched yet: in Shift-JIS or GBK, `]` and `\\` may be half of a character.
    """
    previous, in_value = 0, False
    for tree in _TREE.finditer(data):
        start = tree.start()
        if tree[1]:
            in_value = False
            yield start
        else:
            opened, closed = data.rfind(b"[", previous, start), data.rfind(b"]", previous, start)
            if opened != closed:
                in_value = opened > closed or bool(_ESCAPED.match(data, closed))
            following = _TREE.search(data, tree.end())
            end = following.start() if following else len(data)
            if not in_value and _ANY_ROOT_PROPERTY.search(data, start, end):
                yield start
        previous = start


def _declared(game: bytes) -> str | None:
    label = _LABEL.search(game)
    return _encoding(label[1]) if label else None


@lru_cache(maxsize=64)
def _encoding(value: bytes) -> str | None:
    """The web's labels name the supersets that Windows writes. Python's include `MacRoman`."""
    label = value.decode().strip()
    try:
        known = webencodings.lookup(label)
        name = str(known.codec_info.name if known else codecs.lookup(label).name)
        return name if _ASCII.decode(name, "replace") == _ASCII.decode() else None
    except (LookupError, UnicodeError):
        return None
