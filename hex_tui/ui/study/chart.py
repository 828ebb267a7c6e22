"""A graph of one player's winning chances through a game."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from textual import events, getters
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.widget import Widget

from hex_tui.ui.common.display import DisplayApp

_EIGHTHS, _ASCII_EIGHTHS = " ▁▂▃▄▅▆▇█", " __..--=#"


class ChanceChart(Widget):
    """Its last line marks the current position and the turning points. None is not yet known."""

    app = getters.app(DisplayApp)

    @dataclass
    class Selected(Message):
        index: int

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.border_title = "Red's chance (est.)"
        self._chances: Sequence[float | None] = ()
        self._points: Collection[int] = ()
        self._current: int | None = None

    def show(
        self, chances: Sequence[float | None], points: Collection[int], current: int | None
    ) -> None:
        is_same_graph, axis = chances == self._chances, self._axis()
        self._chances, self._points, self._current = chances, points, current
        if not is_same_graph:
            self.refresh()
        elif self._axis() != axis:
            self.refresh(Region(0, self.size.height - 1, self.size.width, 1))

    def _index_at(self, x: int) -> int:
        return round(x * (len(self._chances) - 1) / max(1, self.size.width - 1))

    def _column_of(self, index: int) -> int:
        return round(index * (self.size.width - 1) / max(1, len(self._chances) - 1))

    def render(self) -> Content:
        width, rows = self.size.width, self.size.height - 1
        if not self._chances:
            return Content()
        terminal, teams = self.app.capabilities, self.app.palette.teams
        blocks = _ASCII_EIGHTHS if terminal.ascii else _EIGHTHS
        style = f"{teams[0].stone} on {teams[1].side}" if terminal.can_fill else "$red"
        chances = [self._chances[self._index_at(x)] for x in range(width)]

        def column(chance: float | None, row: int) -> tuple[str, str]:
            if chance is None:
                return "·" if row == rows // 2 else " ", "$faint"
            return blocks[max(0, min(8, round(8 * rows * chance) - 8 * row))], style

        lines = []
        for row in reversed(range(rows)):
            runs = groupby((column(chance, row) for chance in chances), key=itemgetter(1))
            parts = (("".join(text for text, _ in run), look) for look, run in runs)
            lines.append(Content.assemble(*parts))
        return Content("\n").join([*lines, Content.styled(self._axis(), "bold $accent")])

    def _axis(self) -> str:
        marks = dict.fromkeys(map(self._column_of, self._points), "×")
        if self._current is not None:
            marks[self._column_of(self._current)] = "▲"
        return "".join(marks.get(x, " ") for x in range(self.size.width))

    def on_click(self, event: events.Click) -> None:
        if self._chances and (at := event.get_content_offset(self)) is not None:
            marked = [index for index in self._points if self._column_of(index) == at.x]
            self.post_message(self.Selected(marked[0] if marked else self._index_at(at.x)))
