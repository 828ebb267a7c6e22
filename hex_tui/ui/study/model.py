"""All that the study screen shows, and the choices of what to show. It needs no app."""

from hex_tui.ai.reports import Analysis, Candidate
from hex_tui.engine import Cell, GameState
from hex_tui.play.match import Refused
from hex_tui.records.tree import Action, Node, Record
from hex_tui.ui.common.workspace import Workspace
from hex_tui.ui.study.analysis import Analyst
from hex_tui.ui.study.editing import Editing
from hex_tui.ui.study.explorer import Explorer
from hex_tui.ui.study.line import Line
from hex_tui.ui.study.review import LineReview

_MUCH_DEEPER = 4


class Study:
    def __init__(
        self, record: Record, analyst: Analyst, workspace: Workspace, shows_best: bool = False
    ) -> None:
        self.record, self.analyst, self.workspace = record, analyst, workspace
        self.line, self.review = Line(record), LineReview(record, analyst)
        self.editing = Editing(record, workspace.save_edit)
        self.explorer = Explorer(workspace.library)
        self.shows = {"best": shows_best, "mistakes": False, "numbers": False, "links": False}
        # The best move whose line is drawn.
        self.pointed: Candidate | None = None

    @property
    def node(self) -> Node:
        return self.record.current

    @property
    def state(self) -> GameState:
        return self.record.current.state

    @property
    def analysis(self) -> Analysis | None:
        """Before a mistake it agrees with the report, until the search has gone much deeper."""
        live, reviewed = self.analyst.live.get(self.state), self.review.analyses.get(self.node)
        if live and reviewed and self.node in self.review.points:
            return live if live.visits > _MUCH_DEEPER * reviewed.visits > 0 else reviewed
        return live or reviewed

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        """After the best moves comes any mistake, with its refutation for a line."""
        best = self.analysis.candidates if self.analysis else ()
        if (point := self.review.points.get(self.node)) is None:
            return best
        # A record that mirrors the board at the swap has a refutation that does not fit here.
        line = (point.played, *(point.refutation if isinstance(point.played, Cell) else ()))
        played = Candidate(point.played, point.after, line, point.proved)
        return (*(each for each in best if each.move != point.played), played)

    @property
    def marks_best_moves(self) -> bool:
        return self.shows["best"] and not (self.editing.tool or self.explorer.is_on)

    @property
    def marks_mistake(self) -> bool:
        is_wanted = self.marks_best_moves or self.shows["mistakes"]
        return is_wanted and self.node in self.review.points and not self.editing.tool

    @property
    def marks_links(self) -> bool:
        return self.shows["links"] and not self.analyst.pool.objection_to(self.state)

    @property
    def wants_analysis(self) -> bool:
        is_wanted = self.shows["best"] or self.workspace.analyses_freely
        return is_wanted and not (self.editing.tool or self.explorer.is_on or self.state.outcome)

    def analysis_at(self, node: Node) -> Analysis | None:
        return self.review.analyses.get(node) or self.analyst.live.get(node.state)

    def go(self, node: Node) -> bool:
        """Whether this was a step along the line."""
        self.pointed = self.explorer.moves = None
        return self.line.go(node)

    def toggle(self, layer: str) -> None:
        """The best moves and the explorer share a panel, so each puts the other away."""
        is_asking_for_links = layer == "links" and not self.shows[layer]
        if is_asking_for_links and (objection := self.analyst.pool.objection_to(self.state)):
            raise Refused(objection)
        if layer == "explorer":
            self.explorer.toggle()
        elif layer == "best" and self.explorer.is_on:
            self.shows["best"], self.explorer.is_on = True, False
        else:
            self.shows[layer] = not self.shows[layer]

    def point_at(self, move: Action | None) -> bool:
        """Whether another line is now to be drawn."""
        before = self.pointed and self.pointed.move
        self.pointed = next((each for each in self.candidates if each.move == move), None)
        return before != (self.pointed and self.pointed.move)

    def next_candidate(self) -> Action | None:
        moves: list[Action | None] = [None, *(each.move for each in self.candidates)]
        current = self.pointed and self.pointed.move
        return moves[(moves.index(current) + 1 if current in moves else 1) % len(moves)]

    def catch_up_with_edits(self) -> bool:
        """Whether there were any."""
        if has_changed := self.editing.has_changed():
            self.line.follow(self.node)
            self.review.forget_if_edited()
        return has_changed

    def close(self) -> None:
        self.analyst.close()
        self.review.cancel()
        self.workspace.close()
