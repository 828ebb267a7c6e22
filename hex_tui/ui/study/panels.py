"""The panels beside the study's board, and what each shows of the `Study`."""

from collections.abc import Callable

from textual.content import Content
from textual.widget import Widget

from hex_tui.ai.reports import byline
from hex_tui.engine import Colour
from hex_tui.play.words import outcome_of
from hex_tui.text import printable_lines
from hex_tui.ui.board import overlays
from hex_tui.ui.board.legend import legend_panel
from hex_tui.ui.common.panels import Panel
from hex_tui.ui.study import words
from hex_tui.ui.study.chart import ChanceChart, Graph
from hex_tui.ui.study.model import Study
from hex_tui.ui.study.move_choices import MoveChoices
from hex_tui.ui.study.move_tree import MoveTree

_LONGEST_COMMENT_SHOWN = 2000
_NO_COMMENT = "Click here or press C to write a comment."


class StudyPanels:
    def __init__(self, study: Study, message: Panel) -> None:
        self._study = study
        self._heading, self._chart = Panel(id="heading"), ChanceChart()
        self._choices = MoveChoices()
        self._moves = MoveTree(lambda node: words.sign_of(node, study.review.blames(node)))
        self._chart.add_class("corner")
        message.add_class("spreading")
        self.widgets: list[Widget] = [
            self._heading, self._chart, self._choices, message, legend_panel(study.state.rules),
            self._moves,
        ]  # fmt: skip
        self._choices.display = study.workspace.has_computer
        self._graph = Graph()

    def plot_line(self) -> None:
        """The slow part, which a step along the line does not need."""
        study, line = self._study, self._study.line.nodes
        self._moves.forget_rows()
        self._graph = Graph.of(
            [node.state for node in line],
            list(map(study.analysis_at, line)),
            line[-1].state.seat_of(Colour.RED),
            [at for at, node in enumerate(line) if node in study.review.points],
            [at for at, node in enumerate(line) if node in study.review.unclear],
        )

    def show_position(self) -> None:
        study, line, here = self._study, self._study.line.nodes, self._study.line.index
        heading = words.heading(study.record, line, study.line.is_main_line)
        if not study.workspace.has_computer:
            heading = Content.assemble(("Private board\n", "bold $accent"), heading)
        self._heading.show(heading)
        self._chart.display = study.workspace.has_computer and not study.explorer.is_on
        self._chart.show(self._graph, here)
        self._show_choices()
        self._moves.show(line, here)

    def _show_choices(self) -> None:
        study, analysis, explorer = self._study, self._study.analysis, self._study.explorer
        analyst, app = study.analyst, self._chart.app
        shades = app.palette.candidates if app.capabilities.can_fill else [None] * 5
        self._choices.set_class(explorer.is_on, "-exploring")
        if explorer.is_on:
            heading = words.explorer_heading(explorer.moves, explorer.among)
            rows = words.explorer_rows(explorer.moves or (), shades)
            self._choices.show("Explorer", heading, rows)
            return
        title = "The engine's moves" if analyst.engine else "Best moves"
        status, is_thinking = Content(), analyst.is_thinking(study.state)
        if study.wants_analysis:
            status = words.analysis_status(analysis, is_thinking, analyst.is_paused)
        if study.state.outcome:
            self._choices.show(title, [Content("Game over")], {})
        elif analysis:
            rows = words.candidate_rows(study.candidates, analyst.findings.get(study.state), shades)
            heading = [Content(words.short_verdict(analysis)), status]
            self._choices.show(title, heading, rows, analysis.network)
        elif analyst.is_paused:
            self._choices.show(title, [status], {})
        else:
            idle = "Thinking…" if study.wants_analysis else "i: the best moves"
            self._choices.show(title, [Content(idle)], {})


def remarks(
    study: Study, narrow: bool, is_roomy: bool, as_shown: Callable[[str], str]
) -> Content | str:
    """The comment on the position, and what else there is to say of it."""
    if tool := study.editing.tool:
        return tool.reminder
    state, analysis = study.state, study.analysis
    point = study.review.points.get(study.node) or study.review.unclear.get(study.node)
    habit = study.review.habits.get(study.node)
    reason = (point and point.reason) or (habit and habit.reason)
    findings = study.analyst.findings.get(state)
    rated = study.analyst.first_moves.get(state, {}) if study.marks_best_moves else {}
    said = (
        overlays.intrusion_warning(state) if study.marks_links else "",
        words.proof(state, findings) if findings and study.shows["best"] else "",
        outcome_of(study.record, state) if state.outcome else "",
        point.summary if point and (is_roomy or not point.reason) else "",
        as_shown(reason.text) if reason else "",
        overlays.legend_of(reason) if reason and study.marks_mistake else "",
        words.first_moves_legend(state, rated, narrow) if rated else "",
        words.EXPLORER_LEGEND if study.explorer.moves else "",
        f"{analysis.caveat}." if analysis and analysis.rough else "",
    )
    comment = printable_lines(study.node.comment[:_LONGEST_COMMENT_SHOWN].strip())
    lines = [Content.styled(comment, "$foreground"), *map(Content, said)]
    if point:
        # Where they cannot both be read, the coach's reason comes before a long comment.
        lines = lines[1:] + lines[:1]
    # Where there is room, the frame of the best moves names the network.
    small_print = _NO_COMMENT if is_roomy else byline(analysis.network) if analysis else ""
    return Content("\n").join(filter(None, lines)) or Content.styled(small_print, "$muted")
