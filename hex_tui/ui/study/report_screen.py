"""The coach's report on a game, with each deciding move explained on the board."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList

from hex_tui.ai.reports import Habit, byline
from hex_tui.coach.report import GameReport, Moment
from hex_tui.engine import Cell, Colour, GameState
from hex_tui.learn.setting import exercise_on
from hex_tui.records.tree import Node, Record
from hex_tui.tactics.reasons import Kind
from hex_tui.ui.board import overlays
from hex_tui.ui.board.cell_styles import Emphasis, Note
from hex_tui.ui.board.layout import Needs
from hex_tui.ui.board.screen import BoardScreen
from hex_tui.ui.board.view import BoardView
from hex_tui.ui.common.fields import Options
from hex_tui.ui.common.keys import HELP, VIEW_BINDINGS
from hex_tui.ui.common.navigation import AddToSet
from hex_tui.ui.common.panels import Panel
from hex_tui.ui.common.screen import Availability, Parameters, available
from hex_tui.ui.study.chart import ChanceChart, Graph

_NEEDS = Needs(width=29, height=20, preferred_width=40)
_HABITS = {
    Kind.LADDER: "ladder",
    Kind.SLOW: "slow",
    Kind.CLOSE_BLOCK: "too close",
    Kind.WASTED: "needless",
}


def _index_of(entry: Moment | Habit) -> int:
    return entry.point.index if isinstance(entry, Moment) else entry.indices[0]


class ReportScreen(BoardScreen):
    """Dismissed with a node to go to, "practise", or None."""

    AUTO_FOCUS = "Options"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "right,full_stop", "step(1)", "Line", key_display="→", tooltip="Step through the line"
        ),
        Binding("left,comma", "step(-1)", show=False),
        Binding("f", "close('practise')", "Find a better move", tooltip="Find a better move"),
        Binding("Q", "add_to_set", show=False, tooltip="Add this mistake to a set of exercises"),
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
        self._chart, self._legend = ChanceChart(), Panel(id="marks", classes="corner")
        self._chart.add_class("corner")
        # None stands for the game as a whole.
        faults: list[Moment | Habit] = [*report.moments, *report.habits]
        self._entries = [None, *sorted(faults, key=_index_of)]
        self._list = Options(*map(self._title_of, self._entries), compact=True, classes="panel")
        self._list.border_title = "Report"

    @property
    def record(self) -> Record:
        return self._record

    def availability(self, action: str, parameters: Parameters) -> Availability:
        if action == "step":
            return available(isinstance(self._chosen, Moment))
        if action == "add_to_set":
            return available(self._can_practise)
        return available(self._can_practise or parameters != ("practise",))

    def panels(self) -> ComposeResult:
        yield from (self._list, self._chart, self.message_panel, self._legend)

    def _title_of(self, entry: Moment | Habit | None) -> Content:
        if entry is None:
            return Content("How it went")
        if isinstance(entry, Moment):
            colour, name, cost = entry.point.mover, str(entry.point.played), entry.point.loss
            words = f"{entry.number:>3} {name:<4}{-cost:>5.0%}"
        else:
            number = self._line[entry.indices[0] + 1].state.moves_played
            colour, words = entry.mover, f"{number:>3} {_HABITS[entry.reason.kind]:<9}"
        return Content(f"{words} {colour.label}")

    @property
    def _chosen(self) -> Moment | Habit | None:
        return self._entries[self._list.highlighted or 0]

    def standing_message(self) -> Content | str:
        chosen, report = self._chosen, self._report
        if isinstance(chosen, Moment) and (reason := chosen.point.reason):
            # Where room is short, the list and the board already say the rest.
            summary = f"{chosen.point.summary}\n" if self.has_class("-roomy") else ""
            return Content.styled(summary + self.with_reference(reason.text), "$foreground")
        text = chosen.reason.text if isinstance(chosen, Habit) else report.summary
        return Content.styled(self.with_reference(text) if chosen else text, "$foreground")

    @on(OptionList.OptionHighlighted)
    def _show_entry(self) -> None:
        self._steps = 0
        self.redraw()

    def redraw(self) -> None:
        review, last, chosen = self._report.review, self._line[-1].state, self._chosen
        self._message = ""
        graph = Graph.of(
            [node.state for node in self._line],
            review.analyses,
            last.seat_of(Colour.RED),
            [point.index for point in review.turning_points],
            [point.index for point in review.unclear],
        )
        self._chart.show(graph, _index_of(chosen) if chosen else None)
        state, notes, legend = self._picture(chosen)
        # Its box is narrow there, and a mark must stay beside its meaning.
        legend = legend.replace("  ", "\n") if self.has_class("-roomy") else legend
        self._legend.show(Content.styled(legend, "$muted"))
        self.set_needs(_NEEDS, state)
        self.board.show(state, notes)
        self.show_message()
        self.refresh_bindings()

    def _picture(self, entry: Moment | Habit | None) -> tuple[GameState, dict[Cell, Note], str]:
        """A position, its marks, and the small print."""
        if entry is None:
            caveat, credit = self._report.caveat, byline(self._report.review.network)
            return self._line[-1].state, {}, f"{caveat}. {credit}" if caveat else credit
        if isinstance(entry, Habit):
            first, *played = self._line[entry.indices[0] : entry.indices[-1] + 3]
            ghosts = {
                node.action: Note(
                    "×" if node.colour is entry.mover else "o", node.colour, Emphasis.GHOST
                )
                for node in played
                if isinstance(node.action, Cell)
            }
            return first.state, ghosts, "× played  o replies"
        state, point = entry.state, entry.point
        if not self._steps:
            legend = overlays.legend_of(point.reason) if point.reason else ""
            return state, overlays.mistake_notes(state, point), legend
        after, notes = self._line[point.index + 1].state, overlays.reason_notes(state, point.reason)
        notes = {cell: note for cell, note in notes.items() if cell != point.played}
        notes |= overlays.ghost_notes(after, point.refutation[: self._steps - 1])
        return after, notes, "Numbers: the punishing line" if self._steps > 1 else "→ the reply"

    def action_step(self, moves: int) -> None:
        if isinstance(chosen := self._chosen, Moment):
            self._steps = max(0, min(len(chosen.point.refutation) + 1, self._steps + moves))
            self.redraw()

    def action_add_to_set(self) -> None:
        if isinstance(chosen := self._chosen, Moment):
            self.post_message(AddToSet(exercise_on(chosen.state, chosen.point)))
        else:
            self.say("Choose a move with a percentage: only those have a better move to find.")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        entry = self._entries[event.option_index]
        self.action_close(self._line[_index_of(entry)] if entry else None)

    def on_chance_chart_selected(self, event: ChanceChart.Selected) -> None:
        self.action_close(self._line[event.index])

    def action_close(self, choice: Node | str | None = None) -> None:
        if self.is_active:
            self.dismiss(choice)
