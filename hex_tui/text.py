"""Keeping users' text as text."""

import unicodedata
from collections.abc import Sequence

MAX_NAME = 40

_STAND_INS = {
    character: plain
    for plain, characters in {
        "x": "×", ">": "▶→", "<": "◀←", "^": "↑▲", "v": "↓▼", ".": "·░", "~": "…≈", "*": "•★◆●",
        "-": "–—−─━╸╺", "'": "’‘", '"': "“”", "|": "│┃▏▎▕", "+": "✓╭╮╰╯├└┌┐┘┏┓┗┛", "#": "█■",
        " ": "▁▂▃▄▅▆▇▀▔▊▉▋▌▍▐", "s": "ß", "o": "ø○", "O": "Ø", "l": "ł", "L": "Ł",
    }.items()
    for character in characters
}  # fmt: skip


def printable(text: str) -> str:
    """One line of text that cannot steer a terminal: no control, bidi or invisible characters."""
    if text.isascii() and text.isprintable():
        return text
    spaced = (" " if character.isspace() else character for character in text)
    # Variation selectors go too: terminals disagree on how wide they make a character.
    kept = (c for c in spaced if c.isprintable() and not "\ufe00" <= c <= "\ufe0f")
    return unicodedata.normalize("NFC", "".join(kept))


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.splitlines()))


def clean_name(text: str) -> str:
    return printable(text).strip()[:MAX_NAME]


def to_ascii(text: str) -> str:
    """The nearest ASCII, in as many terminal columns."""
    if text.isascii():
        return text
    return "".join(map(_ascii_character, text))


def _ascii_character(character: str) -> str:
    if character in _STAND_INS:
        return _STAND_INS[character]
    if unicodedata.category(character) in ("Mn", "Me"):
        return ""
    if unicodedata.east_asian_width(character) in "WF":
        return "??"
    base = unicodedata.normalize("NFKD", character)[0]
    return base if base.isascii() else "?"


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """The rows as lines, with their cells aligned on a terminal."""
    widths = [max(len(to_ascii(cell)) for cell in column) for column in zip(*rows)]
    return [
        "  ".join(c + " " * (width - len(to_ascii(c))) for c, width in zip(row, widths)).rstrip()
        for row in rows
    ]


def sentence(text: object) -> str:
    """An error's message as a sentence. A leading cell name keeps its case."""
    words = printable(str(text))
    if not words[1:2].isdigit():
        words = words[:1].upper() + words[1:]
    return words if words.endswith((".", "?", "!")) else words + "."
