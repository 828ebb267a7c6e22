"""A graph of Red's winning chances over a game."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from hex_tui.engine import Colour
from hex_tui.ui.palettes import Ink, Palette
from hex_tui.ui.spans import Line, Span

_LOWER_EIGHTHS = " ▁▂▃▄▅▆▇█"
_LABEL_WIDTH = 6


def chance_chart(
    chances: Sequence[float],
    flagged: Collection[int],
    selected: int | None,
    size: tuple[int, int],
    palette: Palette,
    on_click: Callable[[int], object],
) -> list[Line]:
    """Red's share rises from the floor, and Blue's is what is left above it."""
    width, height = size[0] - _LABEL_WIDTH, size[1]
    # Whole columns a move when there is room, or else whole moves a column.
    width -= width % len(chances) if width >= len(chances) else 0
    spans = [
        range(x * len(chances) // width, -(-(x + 1) * len(chances) // width)) for x in range(width)
    ]
    red, blue = palette.teams[Colour.RED], palette.teams[Colour.BLUE]
    ink = Ink(red.stone, blue.stone if palette.empty else None)
    labels = {0: "100%", height // 2: "50%", height - 1: "0%"}
    lines = []
    for y in range(height):
        line = [Span(f"{labels.get(y, ''):>4} │", palette.muted)]
        for span in spans:
            eighths = round(8 * (chances[span[0]] * height - (height - 1 - y)))
            line.append(
                Span(_LOWER_EIGHTHS[max(0, min(8, eighths))], ink, partial(on_click, span[0]))
            )
        lines.append(line)
    pointers = [
        Span("^", palette.selected)
        if selected in span
        else Span("^" if any(index in flagged for index in span) else "─", palette.muted)
        for span in spans
    ]
    return [*lines, [Span(" " * _LABEL_WIDTH), *pointers]]
