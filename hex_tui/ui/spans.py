"""Lines of styled text, measured in terminal columns."""

from collections.abc import Callable
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size

from hex_tui.text import printable
from hex_tui.ui.palettes import Ink

Action = Callable[[], object]


class Span(NamedTuple):
    text: str
    ink: Ink = Ink()
    on_click: Action | None = None


Line = list[Span]


def width_of(line: Line) -> int:
    return sum(cell_len(span.text) for span in line)


def shorten(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def column(text: str, width: int) -> str:
    """Exactly `width` columns of someone's text."""
    return set_cell_size(shorten(printable(text), width), max(0, width))


def fit(line: Line, width: int) -> Line:
    fitted = []
    for span in line:
        text = shorten(span.text, width)
        fitted.append(span._replace(text=text))
        width -= cell_len(text)
    return fitted


def spread(left: Line, right: Line, width: int) -> Line:
    """`right` at the right edge, and as much of `left` as fits."""
    if not right:
        return fit(left, width)
    left = fit(left, width - width_of(right) - 1)
    return [*left, Span(" " * (width - width_of(left) - width_of(right))), *right]


def wrap(text: str, width: int, ink: Ink) -> list[Line]:
    width = max(2, width)
    lines: list[str] = []
    for paragraph in text.split("\n"):
        lines.append("")
        for word in printable(paragraph).split():
            for piece in chop_cells(word, width):
                joined = f"{lines[-1]} {piece}" if lines[-1] else piece
                if cell_len(joined) <= width:
                    lines[-1] = joined
                else:
                    lines.append(piece)
    return [[Span(line, ink)] for line in lines]


def flow(items: list[Line], width: int, gap: int = 2) -> list[Line]:
    """Set items side by side, starting a new line when one is full."""
    lines: list[Line] = []
    for item in items:
        if lines and width_of(lines[-1]) + gap + width_of(item) <= width:
            lines[-1] += [Span(" " * gap), *item]
        else:
            lines.append(list(item))
    return lines
