"""Turns lines of styled text into few bytes that bring one terminal up to date.

Everything on screen passes through here, so this is also where ASCII and colour depth are
enforced, and where control characters stop.
"""

import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rich.cells import get_character_cell_size
from rich.segment import Segment

from hex_tui.terminal.capabilities import Capabilities
from hex_tui.terminal.pens import Pen, change_of_pen, pen_for
from hex_tui.text import to_ascii

Point = tuple[int, int]

# A cursor move should fit in the first size. Up to the second, another order may make it fit.
_SHORT_ENOUGH, _WORTH_ORDERING = 200, 260
# Taller updates are of larger cells, where the search would cost more than the bytes.
_MOST_LINES_ORDERED = 5
_BLOCKS = frozenset("▁▂▃▄▅▆▇ ")


class _Run(NamedTuple):
    start: Point
    text: str
    # Any of these pens will do.
    pens: tuple[Pen, ...]
    # None after a character whose width terminals disagree about.
    end: Point | None


@lru_cache(maxsize=4096)
def _columns(text: str, ascii_only: bool) -> list[str]:
    """One string a terminal column. The second column of a wide character is empty."""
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

    def forget(self, size: tuple[int, int] | None = None) -> None:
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

    def retype(self, x: int, y: int, text: str) -> bool:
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
        is_certain = len(text) == len(columns) and max(text) < "\u2600" and end < self._width
        self._runs.append(_Run((x, y), text, (pen,), (end, y) if is_certain else None))

    def flush(self) -> str:
        """The escape sequences for all that was drawn since the last call."""
        runs, self._runs = self._runs, []
        best = self._encode(runs)
        if _SHORT_ENOUGH < _size(best) <= _WORTH_ORDERING and _is_small_picture(runs):
            runs = [_either_way_round(run) for run in runs]
            for plan in self._plans(runs):
                best = min(best, self._encode(plan), key=_size)
                if _size(best) <= _SHORT_ENOUGH:
                    break
        output, self._pen = best
        return output

    def _plans(self, runs: list[_Run]) -> Iterator[list[_Run]]:
        yield runs
        for first in runs:
            for pen in first.pens:
                others = [run for run in runs if run is not first]
                yield _nearest_first(first._replace(pens=(pen,)), others, self._pen)

    def _encode(self, runs: list[_Run]) -> tuple[str, Pen | None]:
        output, pen, position = [], self._pen, None
        for run in runs:
            lead_in, pen = _lead_in(run, pen, position)
            output += [lead_in, run.text]
            position = run.end
        return "".join(output), pen


def _size(encoded: tuple[str, Pen | None]) -> int:
    return len(encoded[0].encode())


def _nearest_first(first: _Run, left: list[_Run], pen: Pen | None) -> list[_Run]:
    order, pen = [first], _lead_in(first, pen, None)[1]
    while left:
        lead_ins = [_lead_in(run, pen, order[-1].end) for run in left]
        nearest = min(range(len(left)), key=lambda at: len(lead_ins[at][0]))
        order.append(left.pop(nearest))
        pen = lead_ins[nearest][1]
    return order


def _is_small_picture(runs: list[_Run]) -> bool:
    """Longer text stays in reading order."""
    is_low = runs[-1].start[1] - runs[0].start[1] < _MOST_LINES_ORDERED
    return is_low and all(len(run.text) <= 10 for run in runs)


def _either_way_round(run: _Run) -> _Run:
    """Reverse video is a shorter code than two colours."""
    pen = run.pens[0]
    if _BLOCKS.issuperset(run.text) and "39" not in (pen.colour, pen.fill) and not pen.attributes:
        return run._replace(pens=(pen, pen.inverted()))
    return run


def _lead_in(run: _Run, old: Pen | None, position: Point | None) -> tuple[str, Pen]:
    """The codes that must come before a run's text, and the pen that they leave."""
    pens = run.pens
    if old and run.text.isspace() and not (pens[0].attributes or pens[0].reverse):
        # Blanks show only one of the two colours.
        pens = (Pen("", old.colour, pens[0].fill), *(p._replace(fill=old.fill) for p in pens[1:]))
    pen = min(pens, key=lambda pen: len(change_of_pen(old, pen))) if pens[1:] else pens[0]
    return _movement(position, run.start) + change_of_pen(old, pen), pen
