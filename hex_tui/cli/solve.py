"""`hex-tui solve`: prove who wins."""

import json
import os
import time

from hex_tui.ai import ONE_THREAD
from hex_tui.cli.arguments import Parser, seconds
from hex_tui.cli.sources import add_source, for_each_game
from hex_tui.engine import GameState, HexError
from hex_tui.records.diagram import diagram
from hex_tui.records.summary import colour_name
from hex_tui.records.tree import Record
from hex_tui.solver import Solution, Solver

DEFAULT_SECONDS = 300.0
# Up to 7x7 the network costs more time than its better order saves.
LARGEST_WITHOUT_NETWORK = 49


def _position(record: Record) -> GameState:
    """The stones as they stand: a resignation proves nothing."""
    node = record.current.played_line()[-1]
    if not node.state.rules.variant.is_classic:
        raise HexError(f"the solver cannot play the {node.state.rules.variant.name} variant")
    return node.state


def _in_words(state: GameState, solution: Solution | None, limit: float) -> str:
    if solution is None:
        return f"{diagram(state)}\nNot solved in {limit:g} s; --seconds allows more."
    board = diagram(state, dict.fromkeys(solution.winning_moves, "*"))
    if state.to_move is None:
        return f"{board}\n{solution.winner.label} has connected."
    moves = " ".join(map(str, solution.winning_moves)) or "none"
    verdict = f"{state.to_move.label} to move. {solution.winner.label} wins (proved)."
    return f"{board}\n{verdict}\nWinning moves (*): {moves}"


def run(arguments: list[str]) -> int:
    parser = Parser("solve")
    add_source(parser)
    parser.add_argument(
        "--seconds", type=seconds, default=DEFAULT_SECONDS, metavar="N", help="default: 300"
    )
    parser.add_argument("--json", action="store_true", help="one object a line")
    flags = parser.parse_args(arguments)
    os.environ.update(ONE_THREAD)
    from hex_tui.ai.network import move_priors

    def solve(record: Record) -> None:
        state, deadline = _position(record), time.monotonic() + flags.seconds
        priors = move_priors if len(state.board.cells) > LARGEST_WITHOUT_NETWORK else None
        solution = Solver(priors).solve(state, lambda: time.monotonic() > deadline)
        fields = {
            "to_move": colour_name(state.to_move),
            "winner": colour_name(solution.winner) if solution else None,
            "winning_moves": list(map(str, solution.winning_moves)) if solution else None,
        }
        print(json.dumps(fields) if flags.json else _in_words(state, solution, flags.seconds))

    return for_each_game(flags, solve)
