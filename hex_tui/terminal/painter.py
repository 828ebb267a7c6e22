"""Turns lines of styled text into few bytes that bring one terminal up to date.

Everything on screen passes through here, so this is also where ASCII and colour depth are
enforced, and where control characters stop.
"""

import re
import sys
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rich.cells import get_character_cell_size
from rich.segment import Segment

from hex_tui.terminal.capabilities import Capabilities
from hex_tui.terminal.pens import Pen, pen_for, sgr_sequence
from hex_tui.text import to_ascii

Point = tuple[int, int]

# From the symbols on, only Braille patterns are one column wide in every terminal.
_DOUBTFUL_WIDTH = re.compile("[^\0-\u25ff\u2800-\u28ff]")


class _Run(NamedTuple):
    start: Point
    text: str
    pen: Pen
    # None after a character whose width terminals disagree about.
    end: Point | None


@lru_cache(maxsize=4096)
def _columns(text: str, ascii_only: bool) -> list[str]:
    """One string a terminal column. The second column of a wide character is empty."""
    if text.isascii() and text.isprintable():
        return list(text)
    columns: list[str] = []
    for character in text:
        width = get_character_cell_size(character)
        if not character.isprintable():
            columns += " " * width
        elif ascii_only:
            columns += to_ascii(character).ljust(width)[:width]
        elif width:
            columns += (character, "")[:width]
        elif columns:
            columns[-1 if columns[-1] else -2] += character
    return columns


def _steps(count: int, forward: str, backward: str) -> str:
    if not count:
        return ""
    return f"\x1b[{abs(count) if abs(count) > 1 else ''}{forward if count > 0 else backward}"


@lru_cache(maxsize=4096)
def _movement(old: Point | None, new: Point) -> str:
    absolute = f"\x1b[{new[1] + 1};{new[0] + 1}H"
    if old is None:
        return absolute
    across = new[0] - old[0]
    sideways = "\b" * -across if -4 < across < 0 else _steps(across, "C", "D")
    return min(absolute, _steps(new[1] - old[1], "B", "A") + sideways, key=len)


class Painter:
    def __init__(self, capabilities: Capabilities) -> None:
        self._depth, self._ascii_only = capabilities
        self._lines: dict[int, tuple[list[str], list[Pen | None]]] = {}
        self._width = self._height = sys.maxsize
        self._runs: list[_Run] = []
        self._pen: Pen | None = None

    def invalidate(self, size: tuple[int, int] | None = None) -> None:
        """Assume nothing about what the terminal shows, and perhaps take its new size."""
        self._lines.clear()
        self._pen = None
        self._width, self._height = size or (self._width, self._height)

    def draw(self, x: int, y: int, segments: Iterable[Segment]) -> None:
        # A frame laid out before a resize would pile up on the last line and column.
        if y >= self._height:
            return
        shown, pens = self._lines.setdefault(y, ([], []))
        for text, style, _ in segments:
            columns = _columns(text, self._ascii_only)[: max(0, self._width - x)]
            pen, end = pen_for(style, self._depth), x + len(columns)
            if end > len(shown):
                pens += [None] * (end - len(shown))
                shown += [" "] * (end - len(shown))
            if shown[x:end] != columns or pens[x:end].count(pen) != len(columns):
                # Words are rewritten whole, which is what a screen reader needs.
                stale = [
                    at
                    for at, column in enumerate(columns)
                    if column != shown[x + at] or pens[x + at] != pen or column.isalnum()
                ]
                first = stale[0] - (columns[stale[0]] == "")
                self._add_run(x + first, y, columns[first : stale[-1] + 1], pen)
                shown[x:end], pens[x:end] = columns, [pen] * len(columns)
            x = end

    def overwrite(self, x: int, y: int, text: str) -> bool:
        """Write ASCII over as many characters, in their pen, if that is known."""
        shown, pens = self._lines.get(y, ([], []))
        end = x + len(text)
        pen = pens[x] if end <= len(pens) else None
        if pen is None or pens[x:end].count(pen) != len(text):
            return False
        shown[x:end] = text
        self._add_run(x, y, list(text), pen)
        return True

    def _add_run(self, x: int, y: int, columns: list[str], pen: Pen) -> None:
        text, end = "".join(columns), x + len(columns)
        is_narrow = not _DOUBTFUL_WIDTH.search(text)
        is_certain = len(text) == len(columns) and is_narrow and end < self._width
        self._runs.append(_Run((x, y), text, pen, (end, y) if is_certain else None))

    def flush(self) -> str:
        """The escape sequences for all that was drawn since the last call."""
        output, position = [], None
        for start, text, pen, end in self._runs:
            if self._pen and text.isspace() and not (pen.attributes or pen.reverse):
                # Blanks show no foreground colour, so it need not change.
                pen = pen._replace(foreground=self._pen.foreground)
            output += [_movement(position, start), sgr_sequence(self._pen, pen), text]
            self._pen, position = pen, end
        self._runs.clear()
        return "".join(output)
