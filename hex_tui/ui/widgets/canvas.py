"""The base of every widget: lines of spans, of which only the changed ones are refreshed."""

from collections.abc import Mapping
from functools import lru_cache

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from hex_tui.ui.board.layout import Box
from hex_tui.ui.palettes import Ink
from hex_tui.ui.spans import Action, Line


@lru_cache(maxsize=2048)
def _style(ink: Ink, background: str | None) -> Style:
    return Style(
        color=ink.colour,
        bgcolor=ink.fill or background,
        bold=ink.bold,
        dim=ink.dim,
        reverse=ink.reverse,
        underline=ink.underline,
    )


class Canvas(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.box = Box(0, 0, 0, 0)
        self._paper: str | None = None
        self._drawn: dict[int, Line] = {}
        self._strips: dict[int, Strip] = {}

    def place(self, box: Box, background: str | None) -> None:
        if (box, background) != (self.box, self._paper):
            self.box, self._paper = box, background
            self._strips.clear()
            self.styles.offset = (box.x, box.y)
            self.styles.width, self.styles.height = box.width, box.height
            self.refresh()
        self.display = box.width > 0

    def show(self, lines: list[Line]) -> None:
        self.show_lines({y: lines[y] if y < len(lines) else [] for y in range(self.box.height)})

    def show_lines(self, lines: Mapping[int, Line]) -> None:
        stale = []
        for y, line in lines.items():
            before, self._drawn[y] = self._drawn.get(y, []), line
            if [span[:2] for span in before] != [span[:2] for span in line]:
                self._strips.pop(y, None)
                stale.append(Region(0, y, self.box.width, 1))
        if stale:
            self.refresh(*stale)

    def covers(self, x: int, y: int) -> bool:
        return Region(*self.box).contains(x, y)

    def action_at(self, x: int, y: int) -> Action | None:
        """What a click at this screen position does."""
        x -= self.box.x
        for span in self._drawn.get(y - self.box.y, []):
            x -= cell_len(span.text)
            if x < 0:
                return span.on_click
        return None

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            paper, line = self._paper, self._drawn.get(y, [])
            strip = Strip([Segment(span.text, _style(span.ink, paper)) for span in line])
            self._strips[y] = strip.adjust_cell_length(self.box.width, _style(Ink(), paper))
        return self._strips[y]

    def render_lines(self, crop: Region) -> list[Strip]:
        # There are no borders, padding or filters for Textual's style pass to add.
        return [self.render_line(y).crop_extend(crop.x, crop.right, None) for y in crop.line_range]
