"""Steps through a game, tries variations, and analyses."""

from collections.abc import Mapping
from functools import partial

from hex_tui.ai.reports import Analysis, TurningPoint
from hex_tui.desk import Desk
from hex_tui.engine import Cell, GameOver, GameState, Move, parse_move
from hex_tui.play.bot import PlayerFailed
from hex_tui.play.match import Refused
from hex_tui.records.tree import Node, Record
from hex_tui.text import sentence
from hex_tui.ui import errands
from hex_tui.ui.board import overlays
from hex_tui.ui.board.faces import Note
from hex_tui.ui.board.layout import Needs
from hex_tui.ui.commands import Command
from hex_tui.ui.screens.board_screen import BoardScreen
from hex_tui.ui.screens.dialog import Notice, Question
from hex_tui.ui.screens.game_analysis import GameAnalysisDialog, GameFindings
from hex_tui.ui.screens.play_on import PlayOnDialog
from hex_tui.ui.widgets.review_panel import ReviewPanel

LIVE_SECONDS = 10.0


class ReviewScreen(BoardScreen):
    arrows_move_cursor = False

    def __init__(self, desk: Desk, record: Record) -> None:
        self.review_panel = ReviewPanel()
        state = record.current.state
        super().__init__(self.review_panel, state.last_cell or state.board.centre)
        self.desk, self.record = desk, record
        # The line being followed: stepping back and forward again stays on it.
        self.line = record.current.end().path()
        self._shows = {"numbers": False, "links": False, "analysis": False}
        self._has_unsaved = False
        self._analysis: Analysis | None = None
        self._findings: GameFindings | None = None

    @property
    def node(self) -> Node:
        return self.record.current

    @property
    def state(self) -> GameState:
        return self.node.state

    def needs(self) -> Needs:
        wide = self._shows["numbers"] or self._shows["analysis"] or bool(self.state.rules.weights)
        return Needs(21, 9, wide)

    def commands(self) -> list[Command]:
        toggle, points = self._toggle, bool(self._findings and self._findings.points)
        return [
            Command(
                ("]",), partial(self._next_point, 1), "next turn" * points, "turning points", "[ ]"
            ),
            Command(("[",), partial(self._next_point, -1)),
            Command(("right", "."), partial(self.step, 1), "step", "step back and on", "← →"),
            Command(("left", ","), partial(self.step, -1)),
            Command(("home", "<"), lambda: self.go(self.line[0]), help="the start (or <)"),
            Command(("end", ">"), lambda: self.go(self.line[-1]), help="the end (or >)"),
            Command(("pageup",), partial(self.step, -10)),
            Command(("pagedown",), partial(self.step, 10)),
            Command(("down",), partial(self._switch, 1), "variation", "switch variation", "↑ ↓"),
            Command(("up",), partial(self._switch, -1)),
            Command(("m",), self._return_to_main_line, help="back to the main line"),
            *self.cursor_commands(shown=False),
            Command(("a",), self.analyse_game, "analyse", "analyse the whole game"),
            Command(("p",), self._offer_to_play_on, "play on", "play on from here"),
            Command(("i",), partial(toggle, "analysis"), "best moves", "live analysis"),
            Command(("#",), partial(toggle, "numbers"), help="move numbers on the stones"),
            Command(("b",), partial(toggle, "links"), help="bridges and edge links"),
            Command(("C",), self._read_comment, help="read the whole comment"),
            *errands.sharing_commands(self, self.desk, lambda: self.record, self._note_saved),
            *self.view_commands(),
            Command(("?", "f1"), self.show_help, "help", "this help"),
            Command(("q", "escape"), self._leave, "close", "close the review"),
        ]

    def notes(self) -> Mapping[Cell, Note]:
        notes: dict[Cell, Note] = {}
        if self._shows["links"] and not self.state.outcome:
            notes |= overlays.link_notes(self.state)
        if self._shows["numbers"]:
            notes |= overlays.number_notes(self.node)
        if len(self.node.children) > 1:
            moves = enumerate((child.action for child in self.node.children), 1)
            notes |= {move: Note(str(number)) for number, move in moves if isinstance(move, Cell)}
        if self._analysis:
            notes |= overlays.candidate_notes(self._analysis)
        if point := self._turning_point():
            if isinstance(point.played, Cell):
                notes[point.played] = Note("?", point.mover)
            if point.better.cell:
                notes[point.better.cell] = Note("!", urgent=True)
        return notes

    def _remarks(self) -> str:
        point, analysis = self._turning_point(), self._analysis
        line = analysis.candidates[0].line if analysis and analysis.candidates else ()
        remarks = (
            point.summary if point else "",
            f"Expected: {' '.join(map(str, line))}" * bool(line),
            overlays.intrusion_warning(self.state) if self._shows["links"] else "",
            self.node.comment[:2000].strip(),
        )
        return "\n".join(filter(None, remarks))

    def draw_panel(self) -> None:
        self.review_panel.show_position(
            self.record, self.line, self._analysis, self._remarks(), self.palette, self.go
        )

    def standing_message(self) -> str:
        if self.review_panel.holds_remarks:
            return ""
        remarks = " ".join(self._remarks().split())
        is_cut = len(remarks) >= self.bar.box.width * self.bar.box.height
        return "(C reads all) " * (is_cut and bool(self.node.comment)) + remarks

    def go(self, node: Node) -> None:
        if node not in self.line:
            self.line = node.end().path()
        self.record.current = node
        self.cursor = node.state.last_cell or self.cursor
        self._analyse_live()

    def step(self, moves: int) -> None:
        self.go(self.line[max(0, min(len(self.line) - 1, self.line.index(self.node) + moves))])

    def wheel(self, steps: int) -> None:
        self.perform(partial(self.step, steps))

    def choose(self, cell: Cell) -> None:
        self._try(cell)

    def enter_name(self, name: str) -> None:
        self._try(parse_move(name))

    def _try(self, move: Move) -> None:
        known = len(self.node.children)
        node = self.node.play(move)
        self._has_unsaved |= len(self.node.children) > known
        self.go(node)

    def _note_saved(self) -> None:
        self._has_unsaved = False

    def _leave(self) -> None:
        if self._has_unsaved:
            text = "The moves you tried are not saved. If you stay, s saves a copy with them."
            self.host.open(Question("Leave the review?", text, ("leave", "stay"), self.close))
        else:
            self.close()

    def paste(self, text: str) -> None:
        self.perform(partial(errands.open_pasted, self.host, self.desk, text))

    def _switch(self, direction: int) -> None:
        """Take the neighbouring branch: of the next move if it has several, else the last fork."""
        upcoming = self.line[: self.line.index(self.node) + 2]
        for node in [self.node, upcoming[-1], *reversed(upcoming)]:
            siblings = node.parent.children if node.parent else []
            if len(siblings) > 1:
                at = (siblings.index(node) + direction) % len(siblings)
                self.go(siblings[at])
                self.message = f"Variation {at + 1} of {len(siblings)}." * (not self.node.comment)
                return
        raise Refused("there are no variations here; place a stone to try one")

    def _return_to_main_line(self) -> None:
        self.line = self.record.root.end().path()
        on_main_line = set(self.line)
        self.go(next(node for node in reversed(self.node.path()) if node in on_main_line))

    def _toggle(self, what: str) -> None:
        self._shows[what] = not self._shows[what]
        if what == "analysis":
            self._analyse_live()

    def _read_comment(self) -> None:
        self.host.open(Notice("Comment", self.node.comment[:20_000] or "This move has none.", 78))

    def _analyse_live(self) -> None:
        self._analysis = None
        self.workers.cancel_group(self, "live")
        if self._shows["analysis"] and not self.state.outcome:
            self.run_worker(self._think, group="live")  # type: ignore[arg-type]

    async def _think(self) -> None:
        try:
            self._show_analysis(
                await self.desk.pool.analyse(self.state, LIVE_SECONDS, self._show_analysis)
            )
        except PlayerFailed as failure:
            self.say(sentence(f"the analysis stopped: {failure}"))

    def _show_analysis(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self.redraw()

    def analyse_game(self) -> None:
        variant = self.state.rules.variant
        if not variant.is_classic:
            raise Refused(f"whole games of the {variant.name} variant cannot be analysed; try i")
        line = self.line[-1].played_line()
        if self._findings is None or self._findings.line != line:
            self._findings = GameFindings(line)
        self.workers.cancel_group(self, "live")
        self.host.open(GameAnalysisDialog(self, self._findings))

    def _turning_point(self) -> TurningPoint | None:
        findings = self._findings
        if findings is None:
            return None
        return next((p for p in findings.points if findings.line[p.index] is self.node), None)

    def _next_point(self, direction: int) -> None:
        if self._findings is None or not self._findings.points:
            raise Refused("no turning points are known; press a to analyse the game")
        here, points = self.line.index(self.node), self._findings.points[::direction]
        point = next((p for p in points if (p.index - here) * direction > 0), points[0])
        self.go(self._findings.line[point.index])

    def _offer_to_play_on(self) -> None:
        if self.state.outcome:
            raise GameOver("the game is over here; step back first")
        self.host.open(PlayOnDialog(self.desk, self.record))
