"""The "Analyse game" dialog: progress, then a graph and the turning points."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from hex_tui.ai.reports import Analysis, TurningPoint, turning_points
from hex_tui.engine import Colour
from hex_tui.play.bot import PlayerFailed
from hex_tui.records.tree import Node
from hex_tui.text import sentence
from hex_tui.ui.board.layout import Box
from hex_tui.ui.screens.picker import Picker
from hex_tui.ui.spans import Line, Span, spread, width_of, wrap
from hex_tui.ui.widgets.chart import chance_chart

if TYPE_CHECKING:
    from hex_tui.ui.screens.review import ReviewScreen


@dataclass
class GameFindings:
    line: list[Node]
    analyses: list[Analysis] | None = None

    @property
    def points(self) -> list[TurningPoint]:
        return turning_points([node.state for node in self.line], self.analyses or [])


class GameAnalysisDialog(Picker):
    """The board beneath shows the selected turning point, and goes back unless one is chosen."""

    preferred_width = 78

    def __init__(self, review: "ReviewScreen", findings: GameFindings) -> None:
        super().__init__("Analyse game", [], 0, lambda at: review.go(self._before(at)))
        self._review, self._findings, self._origin = review, findings, review.node
        self._done, self._problem, self._lines_above = 0, "", 0
        self._list_points()

    def _list_points(self) -> None:
        self._points = self._findings.points
        numbers = (self._findings.line[p.index + 1].state.moves_played for p in self._points)
        self.items = [f"{n}. {point.summary}" for n, point in zip(numbers, self._points)]

    def _before(self, at: int) -> Node:
        return self._findings.line[self._points[at].index]

    def _show_beneath(self, node: Node) -> None:
        self._review.perform(partial(self._review.go, node))

    def on_mount(self) -> None:
        if self._findings.analyses is None:
            self.run_worker(self._analyse)  # type: ignore[arg-type]
        self.wheel(0)

    def wheel(self, steps: int) -> None:
        super().wheel(steps)
        if self._points:
            self._show_beneath(self._before(self.index))

    def close(self) -> None:
        self._show_beneath(self._origin)
        super().close()

    def position(self, width: int, height: int) -> Box:
        """The corner that hides the fewest cells."""
        boxes = [
            Box(left, top, box_width, box_height)
            for box_width in (min(width, self.preferred_width), min(width, 66))
            if (box_height := self.natural_height(box_width)) <= height // 2
            for left, top in ((0, height - box_height), (width - box_width, 0))
        ]
        self._review.fit_to(width, height)
        return min(boxes, key=self._review.cells_under, default=super().position(width, height))

    async def _analyse(self) -> None:
        states = [node.state for node in self._findings.line]
        try:
            self._findings.analyses = await self._review.desk.pool.review(states, self._advance)
        except PlayerFailed as failure:
            self._problem = sentence(f"the analysis stopped: {failure}")
        self._list_points()
        self.wheel(0)

    def _advance(self, done: int) -> None:
        self._done = done
        self.redraw()

    def focused_line(self) -> int:
        return self._lines_above + self.index

    def body(self, width: int) -> list[Line]:
        palette, line, analyses = self.palette, self._findings.line, self._findings.analyses
        if analyses is None:
            filled = width * self._done // len(line)
            status = self._problem or f"Analysing position {self._done} of {len(line)}…"
            bar = [Span("█" * filled, palette.accent), Span("░" * (width - filled), palette.faint)]
            return [*wrap(status, width, palette.text), bar]
        chart = chance_chart(
            [analysis.chance_of(Colour.RED) for analysis in analyses],
            [point.index + 1 for point in self._points],
            self._points[self.index].index + 1 if self._points else None,
            (max(8, width), max(3, min(9, self.host.size.height - 15))),
            palette,
            lambda at: self.closing(partial(self._review.go, line[at]))(),
        )
        title = "Turning points" if self._points else "No single move changed the outlook much."
        end = f"move {line[-1].state.moves_played}"
        above = [
            [Span("Red's winning chances by move (estimates, unless proved)", palette.muted)],
            *chart,
            spread(
                [Span("      start", palette.muted)],
                [Span(end, palette.muted)],
                min(width, width_of(chart[-1])),
            ),
            [Span(title, palette.text.strong())],
        ]
        self._lines_above = len(above)
        return above + super().body(width)
