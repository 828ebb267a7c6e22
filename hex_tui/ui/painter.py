"""Turns lines of styled text into the fewest bytes that bring one terminal up to date.

Everything on screen passes through here, so this is also where ASCII and colour depth are
enforced. Rich cannot do it: a `Style` remembers the first depth it was rendered for.
"""

import sys
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rich.cells import get_character_cell_size
from rich.color import Color, ColorSystem
from rich.segment import Segment
from rich.style import Style

from hex_tui.text import to_ascii
from hex_tui.ui.look import Depth

_CUBE = (0, 95, 135, 175, 215, 255)
_ATTRIBUTES = (("bold", "1"), ("dim", "2"), ("underline", "4"), ("reverse", "7"))


class _Pen(NamedTuple):
    attributes: str = ""
    colour: str = "39"
    fill: str = "49"


def _nearest_indexed(rgb: tuple[int, int, int]) -> tuple[int, bool]:
    """The nearest of xterm's 256 colours, and whether it is exact."""
    steps = [min(range(6), key=lambda step: abs(_CUBE[step] - channel)) for channel in rgb]
    index, shown = 16 + 36 * steps[0] + 6 * steps[1] + steps[2], [_CUBE[step] for step in steps]
    if max(rgb) == min(rgb) and shown[0] != rgb[0]:
        grey = max(0, min(23, round((rgb[0] - 8) / 10)))
        index, shown = 232 + grey, [8 + 10 * grey] * 3
    return index, shown == list(rgb)


def _colour_code(colour: Color | None, depth: Depth, foreground: bool) -> str:
    if colour is None or colour.is_default or depth is Depth.NONE:
        return "39" if foreground else "49"
    if colour.triplet is None or depth is Depth.SIXTEEN:
        return ";".join(colour.downgrade(ColorSystem.STANDARD).get_ansi_codes(foreground))
    index, exact = _nearest_indexed(colour.triplet)
    if exact or depth is Depth.INDEXED:
        return f"{38 if foreground else 48};5;{index}"
    return ";".join(colour.get_ansi_codes(foreground))


@lru_cache(maxsize=2048)
def _pen(style: Style | None, depth: Depth) -> _Pen:
    if style is None:
        return _Pen()
    return _Pen(
        ";".join(code for name, code in _ATTRIBUTES if getattr(style, name)),
        _colour_code(style.color, depth, True),
        _colour_code(style.bgcolor, depth, False),
    )


def _columns(text: str) -> list[str]:
    """One string a terminal column. The second column of a wide character is empty."""
    if text.isascii():
        return list(text)
    columns: list[str] = []
    for character in text:
        width = get_character_cell_size(character)
        if width:
            columns += (character, "")[:width]
        elif columns:
            columns[-1 if columns[-1] else -2] += character
    return columns


class Painter:
    def __init__(self, depth: Depth, ascii_only: bool) -> None:
        self._depth = depth
        self._ascii_only = ascii_only
        self._lines: dict[int, tuple[list[str], list[_Pen | None]]] = {}
        self._width = self._height = sys.maxsize
        self._output: list[str] = []
        self._pen = _Pen()
        self._position: tuple[int, int] | None = None

    def forget(self, size: tuple[int, int] | None = None) -> None:
        """Assume nothing about what the terminal shows, and perhaps take its new size."""
        self._lines.clear()
        self._width, self._height = size or (self._width, self._height)

    def draw(self, x: int, y: int, segments: Iterable[Segment]) -> None:
        # A frame laid out before a resize would pile up on the last line and column.
        if y >= self._height:
            return
        shown, pens = self._lines.setdefault(y, ([], []))
        for text, style, _ in segments:
            columns = _columns(to_ascii(text) if self._ascii_only else text)
            columns = columns[: max(0, self._width - x)]
            pen, end = _pen(style, self._depth), x + len(columns)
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
                self._write(x + first, y, columns[first : stale[-1] + 1], pen)
                shown[x:end], pens[x:end] = columns, [pen] * len(columns)
            x = end

    def flush(self) -> str:
        """The escape sequences for all that was drawn since the last call."""
        output = "".join(self._output) + "\x1b[m" * (self._pen != _Pen())
        self._output, self._pen, self._position = [], _Pen(), None
        return output

    def _write(self, x: int, y: int, columns: list[str], pen: _Pen) -> None:
        if self._position and self._position[1] == y and self._position[0] < x:
            self._output.append(f"\x1b[{x - self._position[0]}C")
        elif self._position != (x, y):
            self._output.append(f"\x1b[{y + 1};{x + 1}H")
        text, old, codes = "".join(columns), self._pen, []
        if pen.attributes != old.attributes:
            if old.attributes:
                codes, old = ["0"], _Pen()
            codes += [pen.attributes] * bool(pen.attributes)
        if not pen.attributes and text.isspace():
            pen = pen._replace(colour=old.colour)
        codes += [new for new, was in zip(pen[1:], old[1:]) if new != was]
        self._output.append(f"\x1b[{';'.join(codes)}m{text}" if codes else text)
        self._pen = pen
        # Terminals disagree about wide and combining characters, so do not count on their width.
        certain = len(text) == len(columns) and max(text) < "\u2600"
        self._position = (x + len(columns), y) if certain else None
