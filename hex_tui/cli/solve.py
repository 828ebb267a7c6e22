"""`hex-tui solve`: prove who wins."""

import json
import math
import os

from hex_tui.ai import ONE_THREAD
from hex_tui.ai.reports import Analysis, percent
from hex_tui.cli.arguments import Parser, seconds
from hex_tui.cli.sources import add_source, for_each_game
from hex_tui.engine import Cell, Colour, GameState, HexError
from hex_tui.records.diagram import diagram
from hex_tui.records.summary import colour_name
from hex_tui.records.tree import Record
from hex_tui.solver import Findings, within

DEFAULT_SECONDS = 300.0
ESTIMATE_SECONDS = 1.0


def _position(record: Record) -> GameState:
    """The stones as they stand: a resignation proves nothing."""
    node = record.current.played_line()[-1]
    if not node.state.rules.variant.is_classic:
        raise HexError(f"the solver cannot play the {node.state.rules.variant.name} variant")
    return node.state


def _names(cells: tuple[Cell, ...]) -> list[str]:
    return [str(cell) for cell in cells]


def _in_words(state: GameState, found: Findings, estimate: Analysis | None, limit: float) -> str:
    marks = dict.fromkeys(found.winning_moves, "*")
    winning, losing = (" ".join(_names(c)) for c in (found.winning_moves, found.losing_moves))
    lines = [diagram(state, marks)]
    if state.to_move is None:
        assert found.winner is not None
        return f"{lines[0]}\n{found.winner.label} has connected."
    if found.winner is not None:
        lines.append(f"{state.to_move.label} to move. {found.winner.label} wins (proved).")
    if found.complete:
        return "\n".join([*lines, f"Winning moves (*): {winning or 'none'}"])
    lines.append(f"Not solved in {limit:g} s; --seconds allows more.")
    lines.append(f"Winning moves proved so far (*): {winning or 'none'}")
    if losing:
        lines.append(f"Losing moves proved so far: {losing}")
    if estimate:
        others = (c for c in estimate.candidates if c.move not in (*marks, *found.losing_moves))
        if found.winner is None:
            lines.append(f"{state.to_move.label} to move. {estimate.verdict}.")
        if guesses := ", ".join(f"{each.move} {percent(each.chance)}" for each in others):
            lines.append(f"Unproved moves ({estimate.certainty}): {guesses}")
    return "\n".join(lines)


def _as_json(state: GameState, found: Findings, estimate: Analysis | None) -> str:
    proved = {"winner": colour_name(found.winner), "winning_moves": _names(found.winning_moves)}
    fields: dict[str, object] = {"to_move": colour_name(state.to_move), **proved}
    if estimate:
        # Programs know an unfinished search by these two being null.
        fields |= dict.fromkeys(proved)
        fields["so_far"] = proved | {"losing_moves": _names(found.losing_moves)}
        red = round(estimate.chance_of(Colour.RED), 3)
        fields["estimate"] = {"red": min(0.999, max(0.001, red)), "best": str(estimate.advice)}
    return json.dumps(fields)


def run(arguments: list[str]) -> int:
    parser = Parser("solve")
    add_source(parser)
    parser.add_argument(
        "--seconds", type=seconds, default=DEFAULT_SECONDS, metavar="N", help="default: 300"
    )
    parser.add_argument("--json", action="store_true", help="one object a line")
    flags = parser.parse_args(arguments)
    os.environ.update(ONE_THREAD)
    from hex_tui.ai.analyser import Analyser

    analyser = Analyser()

    def solve(record: Record) -> None:
        state, estimate = _position(record), None
        found = analyser.solve(state, flags.seconds)
        if not found.complete:
            hurry = within(min(ESTIMATE_SECONDS, flags.seconds / 4))
            estimate = analyser.estimate(state, math.inf, hurry)
        if flags.json:
            print(_as_json(state, found, estimate))
        else:
            print(_in_words(state, found, estimate, flags.seconds))

    return for_each_game(flags, solve)
