"""The coach's report on a game, with each deciding move explained on the board."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList

from hex_tui.ai.reports import byline
from hex_tui.coach.report import GameReport, Moment
from hex_tui.engine import Colour
from hex_tui.play.options import human_seats
from hex_tui.records.tree import Node, Record
from hex_tui.text import clean_name
from hex_tui.ui.board import overlays
from hex_tui.ui.board.layout import Needs
from hex_tui.ui.board.screen import BoardScreen
from hex_tui.ui.board.view import BoardView
from hex_tui.ui.common.fields import Options
from hex_tui.ui.common.keys import HELP, VIEW_BINDINGS
from hex_tui.ui.common.panels import Panel
from hex_tui.ui.common.screen import Availability, Parameters, available
from hex_tui.ui.common.themes import text_style
from hex_tui.ui.study.chart import ChanceChart, Graph

_NEEDS = Needs(preferred_width=40)
_NO_MISTAKE = "No move was a sure mistake. Where the game turned is unclear."


class ReportScreen(BoardScreen):
    """Dismissed with a node to go to, "practise", or None."""

    AUTO_FOCUS = "Options"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "right,full_stop", "step(1)", "Line", key_display="→", tooltip="Step through the line"
        ),
        Binding("left,comma", "step(-1)", show=False),
        Binding("f", "close('practise')", "Find a better move", tooltip="Find a better move"),
        *VIEW_BINDINGS,
        HELP,
        Binding("escape,q,a", "close", "Study", tooltip="Study this game"),
    ]

    def __init__(
        self, record: Record, line: list[Node], report: GameReport, can_practise: bool
    ) -> None:
        super().__init__(BoardView(line[-1].state), _NEEDS)
        self.board.is_open = self.board.can_focus = False
        self._record, self._line, self._report = record, line, report
        self._can_practise = can_practise
        # How many moves of the mistake and its refutation are on the board.
        self._steps = 0
        self._players, self._chart = Panel("Accuracy", id="accuracy"), ChanceChart()
        self._chart.add_class("corner")
        self._moments = Options(*map(self._title_of, report.moments), compact=True, classes="panel")
        self._moments.border_title = "What decided it"
        self._moments.display = bool(report.moments)
        self._moments.highlighted = self._first_to_show()

    def _first_to_show(self) -> int:
        """Against the computer, the person's own worst mistake."""
        people, moments = human_seats(self._record), self._report.moments
        own = [at for at, moment in enumerate(moments) if moment.seat in people]
        if not own or len(people) == len(self._record.names):
            return 0
        return max(own, key=lambda at: moments[at].point.loss)

    @property
    def record(self) -> Record:
        return self._record

    def availability(self, action: str, parameters: Parameters) -> Availability:
        if action == "step":
            return available(self._report.moments)
        return available(self._can_practise or parameters != ("practise",))

    def panels(self) -> ComposeResult:
        yield from (self._players, self._chart, self._moments, self.message_panel)

    def _title_of(self, moment: Moment) -> Content:
        point = moment.point
        return Content(
            f"{moment.number:>3} {point.played!s:<4} -{point.loss:<4.0%}{point.mover.label}"
        )

    def _accuracies(self) -> Content:
        state, lines = self._line[-1].state, []
        for colour in state.rules.colours:
            seat = state.seat_of(colour)
            accuracy = self._report.accuracy[seat]
            style = f"bold {text_style(colour)}"
            name = Content.styled(clean_name(self.record.name_of(seat)), style)
            score = "not rated" if accuracy is None else f"{accuracy:.0%} accurate"
            lines.append(Content.assemble(f"{score:>13} ", name))
        return Content("\n").join(lines)

    @property
    def _chosen(self) -> Moment | None:
        moments = self._report.moments
        return moments[self._moments.highlighted or 0] if moments else None

    def standing_message(self) -> Content | str:
        chosen, caveat = self._chosen, self._report.caveat
        text, reason = _NO_MISTAKE, chosen and chosen.point.reason
        if chosen and reason:
            # Where room is short, the list and the board already say the rest.
            summary = f"{chosen.point.summary}\n" if self.has_class("-roomy") else ""
            text = summary + self.as_shown(reason.text)
        small_print = filter(None, (caveat and f"{caveat}.", byline(self._report.review.network)))
        return Content.assemble((text, "$foreground"), *((f"\n{s}", "$muted") for s in small_print))

    @on(OptionList.OptionHighlighted)
    def _show_moment(self) -> None:
        self._steps = 0
        self.redraw()

    def redraw(self) -> None:
        review, last, chosen = self._report.review, self._line[-1].state, self._chosen
        self._message = ""
        self._players.show(self._accuracies())
        graph = Graph.of(
            [node.state for node in self._line],
            review.analyses,
            last.seat_of(Colour.RED),
            [point.index for point in review.turning_points],
            [point.index for point in review.unclear],
        )
        self._chart.show(graph, chosen.point.index if chosen else None)
        state, notes = last, {}
        if chosen:
            state, point = chosen.state, chosen.point
            notes = overlays.mistake_notes(state, point)
            if self._steps:
                state = self._line[point.index + 1].state
                notes = overlays.reason_notes(chosen.state, point.reason)
                notes = {cell: note for cell, note in notes.items() if cell != point.played}
                notes |= overlays.ghost_notes(state, point.refutation[: self._steps - 1])
        self.set_needs(_NEEDS, state)
        self.board.show(state, notes)
        self.show_message()

    def action_step(self, moves: int) -> None:
        if chosen := self._chosen:
            self._steps = max(0, min(len(chosen.point.refutation) + 1, self._steps + moves))
            self.redraw()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_close(self._line[self._report.moments[event.option_index].point.index])

    def on_chance_chart_selected(self, event: ChanceChart.Selected) -> None:
        self.action_close(self._line[event.index])

    def action_close(self, choice: Node | str | None = None) -> None:
        if self.is_active:
            self.dismiss(choice)
