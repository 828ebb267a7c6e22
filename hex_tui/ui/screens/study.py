"""Steps through a game, tries variations, and analyses."""

from typing import TYPE_CHECKING, ClassVar

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from hex_tui.ai.reports import Analysis, TurningPoint, chances_by_seat, turning_points
from hex_tui.engine import Cell, Colour, GameOver, Move
from hex_tui.play import words
from hex_tui.play.bot import PlayerFailed
from hex_tui.play.match import Refused
from hex_tui.records.tree import Node, Record
from hex_tui.text import clean_name, sentence
from hex_tui.ui.board import overlays
from hex_tui.ui.board.cell_styles import Emphasis, Note
from hex_tui.ui.board.layout import Needs
from hex_tui.ui.board.view import BoardView
from hex_tui.ui.board_screen import BACK, HELP, NAME_A_CELL, VIEW_BINDINGS, BoardScreen
from hex_tui.ui.dialogs.base import Notice, Question
from hex_tui.ui.dialogs.play_on import PlayOnDialog
from hex_tui.ui.navigation import OpenPasted, PlayGame
from hex_tui.ui.themes import text_style
from hex_tui.ui.widgets.candidates import CandidateList
from hex_tui.ui.widgets.chart import ChanceChart
from hex_tui.ui.widgets.move_list import MoveList
from hex_tui.ui.widgets.panels import Panel

if TYPE_CHECKING:
    from hex_tui.ai.pool import Pool

LIVE_SECONDS = 10.0


class StudyScreen(BoardScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,comma", "step(-1)", "Back", tooltip="Step back"),
        Binding("right,full_stop", "step(1)", "On", tooltip="Step on"),
        Binding("pageup", "step(-10)", show=False),
        Binding("pagedown", "step(10)", show=False),
        Binding("less_than_sign,home", "step(-1000000)", show=False, tooltip="Go to the start"),
        Binding("greater_than_sign,end", "step(1000000)", show=False, tooltip="Go to the end"),
        Binding("down", "switch(1)", show=False, key_display="↑↓", tooltip="Switch variation"),
        Binding("up", "switch(-1)", show=False),
        Binding("m", "main_line", show=False, tooltip="Back to the main line"),
        NAME_A_CELL,
        Binding(
            "right_square_bracket", "next_point(1)", "Next mistake", tooltip="Next turning point"
        ),
        Binding("left_square_bracket", "next_point(-1)", show=False, tooltip="Last turning point"),
        Binding("a", "analyse", "Analyse", tooltip="Analyse the whole game"),
        Binding("i", "toggle_live", "Best moves", tooltip="Live analysis"),
        Binding("p", "play_on", "Play on", tooltip="Play on from here"),
        Binding("number_sign", "toggle_numbers", show=False, tooltip="Move numbers"),
        Binding("b", "toggle_links", show=False, tooltip="Show bridges and edge links"),
        Binding("C", "comment", show=False, tooltip="Read the whole comment"),
        Binding("s", "app.save_copy", show=False, tooltip="Save a copy as SGF"),
        Binding("w", "app.link", show=False, tooltip="Copy the HexWorld link"),
        *VIEW_BINDINGS,
        HELP,
        *BACK,
    ]

    def __init__(self, record: Record, pool: "Pool", analyse: bool = False) -> None:
        super().__init__(BoardView(record.current.state, takes_arrows=False), Needs())
        self.record, self._pool, self._analyses_at_once = record, pool, analyse
        # The line being followed: stepping back and forward again stays on it.
        self.line = record.current.end().path()
        self._heading, self._chart = Panel(id="heading"), ChanceChart()
        self._candidates, self._moves = CandidateList(), MoveList(is_tree=True)
        self._is_live = self._shows_numbers = self._shows_links = self.has_unsaved = False
        self._live: Analysis | None = None
        self._analysed: dict[Node, Analysis] = {}
        self._chances: list[float] = []
        self._points: dict[Node, TurningPoint] = {}
        self._marks: dict[Node, str] = {}
        self._message = " ".join(map(sentence, record.notes))

    @property
    def node(self) -> Node:
        return self.record.current

    def panels(self) -> ComposeResult:
        yield from (self._heading, self._chart, self._candidates, self.message_panel, self._moves)

    def on_mount(self) -> None:
        if self._analyses_at_once:
            self.action_analyse()

    def applies_now(self, action: str) -> bool:
        return action != "choose" and (bool(self._points) or not action.startswith("next_point"))

    def redraw(self) -> None:
        state, analysis = self.node.state, self._live or self._analysed.get(self.node)
        is_wide = self._shows_numbers or self._is_live or bool(state.rules.weights)
        self.set_needs(Needs(wide_cells=is_wide), state)
        self.board.show(state, self._notes())
        self._heading.show(self._title())
        self._chart.display = bool(self._chances)
        analysed = list(self._analysed)
        here = analysed.index(self.node) if self.node in self._analysed else None
        self._chart.show(self._chances, [point.index + 1 for point in self._points.values()], here)
        self._candidates.display = self._is_live or bool(self._analysed)
        verdict = analysis.verdict if analysis else ""
        self._candidates.show(
            Content.styled(verdict, "$accent"), analysis.candidates if analysis else ()
        )
        self._moves.show(self.line, self.line.index(self.node), self._marks)
        self.show_message()

    def _title(self) -> Content:
        state = self.node.state
        names = (
            Content.styled(
                clean_name(self.record.name_of(state.seat_of(c))), f"bold {text_style(c)}"
            )
            for c in state.rules.colours
        )
        is_main = all(
            node.parent is None or node.parent.children[0] is node for node in self.node.path()
        )
        total = self.line[-1].state.moves_played
        place = f"{'Move' if is_main else 'Variation'} {state.moves_played}/{total}"
        turn = "" if state.to_move is None else f", {state.to_move.label} next"
        return Content.assemble(Content(" – ").join(names), (f"\n{place}{turn}", "$muted"))

    def _notes(self) -> dict[Cell, Note]:
        notes: dict[Cell, Note] = {}
        if self._shows_links and not self.node.state.outcome:
            notes |= overlays.link_notes(self.node.state)
        if self._shows_numbers:
            notes |= overlays.number_notes(self.node, self.app.needs_letters)
        if len(self.node.children) > 1:
            moves = enumerate((child.action for child in self.node.children), 1)
            notes |= {move: Note(str(number)) for number, move in moves if isinstance(move, Cell)}
        if self._live:
            notes |= overlays.candidate_notes(self._live.candidates)
        if point := self._points.get(self.node):
            if isinstance(point.played, Cell):
                notes[point.played] = Note("x", point.mover, Emphasis.GHOST)
            if point.better.cell:
                notes[point.better.cell] = Note("!", emphasis=Emphasis.BEST)
        return notes

    def standing_message(self) -> str:
        state, point = self.node.state, self._points.get(self.node)
        remarks = (
            point.summary if point else "",
            words.outcome_of(self.record, state) if state.outcome else "",
            overlays.intrusion_warning(state) if self._shows_links else "",
            self.node.comment[:2000].strip(),
        )
        return "\n".join(filter(None, remarks))

    def go(self, node: Node) -> None:
        if node not in self.line:
            self.line = node.end().path()
        self.record.current, self._message = node, ""
        self.board.cursor = node.state.last_cell or self.board.cursor
        self._restart_live()

    def play(self, move: Move) -> None:
        known = len(self.node.children)
        node = self.node.play(move)
        self.has_unsaved |= len(self.node.children) > known
        self.go(node)

    def on_move_list_selected(self, event: MoveList.Selected) -> None:
        self.go(event.node)

    def on_chance_chart_selected(self, event: ChanceChart.Selected) -> None:
        self.go(list(self._analysed)[event.index])

    def on_candidate_list_selected(self, event: CandidateList.Selected) -> None:
        with self.reporting_errors():
            self.play(event.candidate.move)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-1)

    def on_mouse_scroll_down(self) -> None:
        self.action_step(1)

    def on_paste(self, event: events.Paste) -> None:
        self.post_message(OpenPasted(event.text))

    def action_step(self, moves: int) -> None:
        self.go(self.line[max(0, min(len(self.line) - 1, self.line.index(self.node) + moves))])

    def action_switch(self, direction: int) -> None:
        """Take the neighbouring branch: of the next move if it has several, else the last fork."""
        upcoming = self.line[: self.line.index(self.node) + 2]
        for node in [self.node, upcoming[-1], *reversed(upcoming)]:
            siblings = node.parent.children if node.parent else []
            if len(siblings) > 1:
                self.go(siblings[(siblings.index(node) + direction) % len(siblings)])
                return
        raise Refused("there are no variations here; place a stone to try one")

    def action_main_line(self) -> None:
        self.line = self.record.root.end().path()
        on_main_line = set(self.line)
        self.go(next(node for node in reversed(self.node.path()) if node in on_main_line))

    def action_toggle_numbers(self) -> None:
        self._shows_numbers = not self._shows_numbers
        self.redraw()

    def action_toggle_links(self) -> None:
        self._shows_links = not self._shows_links
        self.redraw()

    def action_comment(self) -> None:
        self.app.push_screen(Notice("Comment", self.node.comment[:20_000] or "This move has none."))

    def action_play_on(self) -> None:
        if self.node.state.outcome:
            raise GameOver("the game is over here; step back first")

        def play(record: Record | None) -> None:
            if record:
                self.post_message(PlayGame(record, news="Playing on, as a new game."))

        self.app.push_screen(PlayOnDialog(self.record), play)

    def action_toggle_live(self) -> None:
        self._is_live = not self._is_live
        self._restart_live()

    def _restart_live(self) -> None:
        self._live = None
        self.workers.cancel_group(self, "live")
        if self._is_live and not self.node.state.outcome:
            self._think()
        self.redraw()

    @work(group="live")
    async def _think(self) -> None:
        def show(analysis: Analysis) -> None:
            self._live = analysis
            self.redraw()

        try:
            show(await self._pool.analyse(self.node.state, LIVE_SECONDS, show))
        except PlayerFailed as failure:
            self.say(sentence(f"the analysis stopped: {failure}"))

    def action_analyse(self) -> None:
        self._analyse(self.line[-1].played_line())

    @work(group="game", exclusive=True)
    async def _analyse(self, line: list[Node]) -> None:
        def report(done: int) -> None:
            self.say(f"Analysing position {done} of {len(line)}…")

        states = [node.state for node in line]
        report(0)
        try:
            analyses = await self._pool.review(states, report)
        except PlayerFailed as failure:
            self.say(sentence(f"the analysis stopped: {failure}"))
            return
        self._analysed = dict(zip(line, analyses))
        self._chances = chances_by_seat(states, analyses)[states[-1].seat_of(Colour.RED)]
        self._chart.border_title = "Red's chances, estimated"
        self._points = {line[point.index]: point for point in turning_points(states, analyses)}
        self._marks = {line[point.index + 1]: "?" for point in self._points.values()}
        self.refresh_bindings()
        self.go(next(iter(self._points), self.node))
        if not self._points:
            self.say("No single move changed the outlook much.")

    def action_next_point(self, direction: int) -> None:
        if not self._points:
            raise Refused("no turning points are known; press a to analyse the game")
        here, points = self.line.index(self.node), list(self._points.items())[::direction]
        later = (node for node, point in points if (point.index - here) * direction > 0)
        self.go(next(later, points[0][0]))

    async def action_leave(self) -> None:
        async def answered(agreed: bool | None) -> None:
            if agreed:
                await self.run_action("app.close_screen")

        if self.has_unsaved:
            text = "The moves you tried are not saved. If you stay, s saves a copy with them."
            self.app.push_screen(Question("Leave the review?", text, "Leave", "Stay"), answered)
        else:
            await answered(True)
