"""The panel beside a game under review."""

from collections.abc import Callable

from hex_tui.ai.reports import Analysis
from hex_tui.play.words import how_it_ended
from hex_tui.records.tree import Node, Record
from hex_tui.text import clean_name
from hex_tui.ui.palettes import Palette
from hex_tui.ui.spans import Line, Span, fit, spread, wrap
from hex_tui.ui.widgets.canvas import Canvas
from hex_tui.ui.widgets.move_list import move_list

_LEAST_MOVE_LINES = 4


class ReviewPanel(Canvas):
    """`holds_remarks` says whether the remarks fitted, or must go in the message bar."""

    holds_remarks = False

    def show_position(
        self,
        record: Record,
        line: list[Node],
        analysis: Analysis | None,
        remarks: str,
        palette: Palette,
        go: Callable[[Node], object],
    ) -> None:
        width, height = self.box.width, self.box.height
        node, state = record.current, record.current.state
        on_main_line = all(n.parent is None or n.parent.children[0] is n for n in node.path())
        title = Span("Review" if on_main_line else "Variation", palette.text.strong())
        count = Span(f"move {state.moves_played}/{line[-1].state.moves_played}", palette.muted)
        lines = [spread([title], [count], width)]
        for colour in state.rules.colours:
            ink, leading = palette.player(colour), colour in (state.to_move, state.winner)
            name = Span(clean_name(record.name_of(state.seat_of(colour))), palette.text)
            marker = Span("▶ " if leading else "  ", ink)
            lines.append(fit([marker, Span(f"{colour.label:<5} ", ink.strong()), name], width))
        lines.append(fit(self._verdict(node, analysis, palette), width))
        words = wrap(remarks, width, palette.text) if remarks else []
        self.holds_remarks = len(lines) + _LEAST_MOVE_LINES + 1 + len(words) <= height
        below = [[Span("─" * width, palette.faint)], *words] if words and self.holds_remarks else []
        room = height - len(lines) - len(below)
        moves = move_list(line, node, (width, room), palette, go)
        self.show([*lines, *moves, *below])

    @staticmethod
    def _verdict(node: Node, analysis: Analysis | None, palette: Palette) -> Line:
        state = node.state
        if state.winner is not None:
            wins = Span(f" {state.winner.label} wins ", palette.stone(state.winner))
            return [wins, Span(f" {how_it_ended(state)}", palette.muted)]
        if analysis:
            return [Span(analysis.verdict, palette.accent)]
        return [Span(state.rules.variant.reminder, palette.accent)]
