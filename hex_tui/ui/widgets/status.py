"""The status panel of a live game."""

from hex_tui.engine import Cell, Colour, GameState
from hex_tui.play.clock import clock_face
from hex_tui.play.table import Table
from hex_tui.play.words import board_size
from hex_tui.records.tree import HUMAN
from hex_tui.ui.board.layout import Needs
from hex_tui.ui.palettes import Palette
from hex_tui.ui.spans import Line, Span, fit, spread, width_of
from hex_tui.ui.widgets.canvas import Canvas
from hex_tui.ui.widgets.move_list import move_list

_LOW_ON_TIME = 20


def status_needs(state: GameState) -> Needs:
    return Needs(21, 5 + 2 * len(state.seating), bool(state.rules.weights))


def title_line(state: GameState, number: int, width: int, palette: Palette) -> Line:
    variant = state.rules.variant
    title = [Span(variant.title, palette.text.strong())]
    size = Span(" " + board_size(state.board), palette.muted)
    count = [Span("move ", palette.muted), Span(str(number), palette.text)]
    return spread(
        [*title, size] if width_of([*title, size, *count]) < width else title, count, width
    )


def course_of(state: GameState, colour: Colour, turned: bool) -> str:
    """A player's goal, in the directions that the screen shows."""
    shown = colour.rival if turned and colour is not Colour.GREEN else colour
    return state.rules.variant.goal.format(state.board.course(shown))


class StatusPanel(Canvas):
    def __init__(self) -> None:
        super().__init__()
        # Shown on the panel's blank lines until the first move.
        self.tips: list[str] = []

    def show_game(self, table: Table, pointed: Cell, palette: Palette, turned: bool) -> None:
        report = _Report(table, palette, self.box.width)
        state = table.view.state
        if self.box.height < status_needs(state).height:
            self.show(report.brief(pointed))
            return
        lines = report.full(pointed, turned)
        blanks = [line for line in lines if not width_of(line) and not state.moves_played]
        for line, tip in zip(blanks, self.tips):
            line.append(Span(tip, palette.accent))
        if (room := self.box.height - len(lines) - 1) >= 3 and state.moves_played:
            node = table.view.node
            lines.append([Span("─" * self.box.width, palette.faint)])
            lines += move_list(node.path(), node, (self.box.width, room), palette)
        self.show(lines)


class _Report:
    def __init__(self, table: Table, palette: Palette, width: int) -> None:
        self.table, self.view, self.state = table, table.view, table.view.state
        self.palette, self.width = palette, width

    def full(self, pointed: Cell, turned: bool) -> list[Line]:
        state, palette = self.state, self.palette
        number = state.moves_played + (state.outcome is None)
        lines = [
            title_line(state, number, self.width, palette),
            [Span(state.rules.variant.reminder, palette.accent.strong())],
        ]
        for colour in state.rules.colours:
            lines += [self._player(colour), self._goal(colour, turned)]
        return [
            *lines,
            [Span("Colours swapped" * state.swapped, palette.accent)],
            fit(self._headline(), self.width),
            self._ending() if state.outcome else self._cells(pointed),
        ]

    def brief(self, pointed: Cell) -> list[Line]:
        state, palette = self.state, self.palette
        headline = self._headline()
        if state.to_move is not None:
            headline.append(Span(f": {self.view.name_of(state.to_move)}", palette.text))
        clock = [] if state.to_move is None else self._clock(state.to_move)
        details = self._ending() if state.outcome else self._cells(pointed)
        details.append(Span(f"  {state.rules.variant.reminder}", palette.accent))
        players = [self._player(colour) for colour in state.rules.colours]
        return [spread(headline, clock, self.width), details, *players]

    def _player(self, colour: Colour) -> Line:
        state, palette = self.state, self.palette
        leading = colour in (state.to_move, state.winner)
        ink = palette.player(colour)
        pad = max(len(each.label) for each in state.rules.colours) + 1
        name = [
            Span("▶ " if leading else "  ", ink),
            Span(colour.label.ljust(pad), ink.strong()),
            Span(self.view.name_of(colour), palette.text.strong() if leading else palette.muted),
        ]
        return spread(name, self._clock(colour), self.width)

    def _clock(self, colour: Colour) -> Line:
        clocks, seat = self.view.clocks, self.state.seat_of(colour)
        if clocks is None:
            return []
        left = clocks.left(self.table.match.now())[seat]
        ink = self.palette.accent if left <= _LOW_ON_TIME else self.palette.text
        return [Span(clock_face(left), ink.strong() if seat == clocks.running else ink)]

    def _goal(self, colour: Colour, turned: bool) -> Line:
        state, palette, seat = self.state, self.palette, self.state.seat_of(colour)
        goal = [Span("  " + course_of(state, colour, turned), palette.muted)]
        if seat in self.view.away:
            return spread(goal, [Span("away", palette.accent.strong())], self.width)
        if colour in state.out and not state.outcome:
            return spread(goal, [Span("out", palette.accent.strong())], self.width)
        if any(self.view.score) and width_of(goal) + 7 <= self.width:
            return spread(goal, [Span(f"won {self.view.score[seat]}", palette.muted)], self.width)
        return goal

    def _headline(self) -> Line:
        state, palette = self.state, self.palette
        if state.winner is not None:
            return [
                Span(f" {state.winner.label} wins ", palette.stone(state.winner)),
                Span(f" {self.view.name_of(state.winner)}", palette.text.strong()),
            ]
        assert state.to_move is not None
        person = self.table.match.record.controllers[state.seat_of(state.to_move)] == HUMAN
        doing = "to move" if person or self.view.paused else "is thinking"
        return [
            Span(f"{state.to_move.label} {doing}", palette.player(state.to_move).strong()),
            Span("  paused" * self.view.paused, palette.accent.strong()),
        ]

    def _cells(self, pointed: Cell) -> Line:
        muted, text = self.palette.muted, self.palette.text
        last = f"{self.state.last_cell or '-'!s:<5}"
        return [
            Span("last ", muted),
            Span(last, text),
            Span("cursor ", muted),
            Span(str(pointed), text),
        ]

    def _ending(self) -> Line:
        """The running score, in the order in which the players are listed."""
        score = "–".join(str(self.view.score[seat]) for seat in self.state.seating)
        line = [Span("score ", self.palette.muted), Span(score, self.palette.text.strong())]
        outcome = self.state.outcome
        if outcome and self.state.rules.variant.has_points:
            line.append(Span(f"  +{outcome.points}", self.palette.accent))
        return line
