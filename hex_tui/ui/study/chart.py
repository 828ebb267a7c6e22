"""A graph of one player's winning chances through a game, with the doubt around them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from textual import events, getters
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.widget import Widget

from hex_tui.ai.reports import Analysis
from hex_tui.engine import GameState, Seat
from hex_tui.ui.common.display import DisplayApp

_EIGHTHS, _ASCII_EIGHTHS = " ▁▂▃▄▅▆▇█", " __..--=#"


class Estimate(NamedTuple):
    """The truth probably lies between `low` and `high`."""

    low: float
    chance: float
    high: float


class Graph(NamedTuple):
    """An estimate for each position, or None where there is none yet."""

    estimates: Sequence[Estimate | None] = ()
    turning_points: Collection[int] = ()
    unclear: Collection[int] = ()

    @classmethod
    def of(
        cls,
        states: Sequence[GameState],
        analyses: Sequence[Analysis | None],
        seat: Seat,
        turning_points: Collection[int],
        unclear: Collection[int],
    ) -> "Graph":
        def estimate(state: GameState, analysis: Analysis | None) -> Estimate | None:
            colour = state.colour_of(seat)
            if analysis:
                low, high = analysis.range_of(colour)
                return Estimate(low, analysis.chance_of(colour), high)
            return None if state.winner is None else Estimate(*[float(state.winner is colour)] * 3)

        return cls(list(map(estimate, states, analyses)), turning_points, unclear)


class ChanceChart(Widget):
    """Its last line marks the current position, the turning points and the unclear moves."""

    app = getters.app(DisplayApp)

    @dataclass
    class Selected(Message):
        index: int

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.border_title = "Red's chance (est.)"
        self._graph = Graph()
        self._current: int | None = None

    def show(self, graph: Graph, current: int | None) -> None:
        is_same_graph, axis = graph.estimates == self._graph.estimates, self._axis()
        self._graph, self._current = graph, current
        if not is_same_graph:
            self.refresh()
        elif self._axis() != axis:
            self.refresh(Region(0, self.size.height - 1, self.size.width, 1))

    def _index_at(self, x: int) -> int:
        return round(x * (len(self._graph.estimates) - 1) / max(1, self.size.width - 1))

    def _column_of(self, index: int) -> int:
        return round(index * (self.size.width - 1) / max(1, len(self._graph.estimates) - 1))

    def render(self) -> Content:
        width, rows = self.size.width, self.size.height - 1
        if not self._graph.estimates:
            return Content()
        estimates = [self._graph.estimates[self._index_at(x)] for x in range(width)]
        bands, lines = self._band_colours(), []
        for row in reversed(range(rows)):
            cells = (self._cell(estimate, row, rows, bands) for estimate in estimates)
            runs = groupby(cells, key=itemgetter(1))
            parts = (("".join(text for text, _ in run), look) for look, run in runs)
            lines.append(Content.assemble(*parts))
        return Content("\n").join([*lines, Content.styled(self._axis(), "bold $accent")])

    def _band_colours(self) -> list[str]:
        """From the bottom: surely Red's, doubtfully Red's, doubtfully Blue's, surely Blue's."""
        red, blue, _ = self.app.palette.teams
        return [red.side, red.dimmed, blue.dimmed, blue.side]

    def _cell(
        self, estimate: Estimate | None, row: int, rows: int, bands: list[str]
    ) -> tuple[str, str]:
        terminal = self.app.capabilities
        if estimate is None:
            return "·" if row == rows // 2 else " ", "$faint"
        blocks = _ASCII_EIGHTHS if terminal.ascii else _EIGHTHS
        low, chance, high = edges = [
            max(0, min(8, round(8 * rows * each) - 8 * row)) for each in estimate
        ]
        if not terminal.can_fill:
            is_in_doubt = (chance == 0 and high >= 4) or (chance == 8 and low <= 4)
            return (":", "$red") if is_in_doubt else (blocks[chance], "$red")
        # A character can show one edge between two bands, and the chance itself comes first.
        edge = next((at for at in (1, 0, 2) if 0 < edges[at] < 8), None)
        if edge is None:
            return " ", f"on {bands[edges.count(0)]}"
        below, above = bands[edge], bands[edge + 1]
        if edge == 1:
            below = bands[0] if 2 * low >= chance else below
            above = bands[3] if 2 * high <= chance + 8 else above
        return blocks[edges[edge]], f"{below} on {above}"

    def _axis(self) -> str:
        marks = dict.fromkeys(map(self._column_of, self._graph.unclear), "?")
        marks |= dict.fromkeys(map(self._column_of, self._graph.turning_points), "×")
        if self._current is not None:
            marks[self._column_of(self._current)] = "▲"
        return "".join(marks.get(x, " ") for x in range(self.size.width))

    def on_click(self, event: events.Click) -> None:
        if self._graph.estimates and (at := event.get_content_offset(self)) is not None:
            points = (*self._graph.turning_points, *self._graph.unclear)
            marked = [index for index in points if self._column_of(index) == at.x]
            self.post_message(self.Selected(marked[0] if marked else self._index_at(at.x)))
