"""`hex-tui htp`: be an engine."""

import os
import sys

from hex_tui.ai import ONE_THREAD
from hex_tui.ai.levels import DEFAULT_MEGABYTES, DEFAULT_SECONDS
from hex_tui.ai.resigning import LOWEST_RESIGNING_LEVEL, Resigner
from hex_tui.cli.arguments import Parser, count, level, seconds
from hex_tui.engine import Colour, GameState, Move
from hex_tui.htp.inbox import Inbox
from hex_tui.htp.server import Engine
from hex_tui.play.flags import whole_number
from hex_tui.standard_input import take_standard_input


def _write(text: str) -> None:
    # As bytes, so that Windows adds no carriage returns.
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


def run(arguments: list[str]) -> int:
    parser = Parser("htp")
    parser.add_argument("--level", type=level, default=8, metavar="N", help="1 to 8 (default: 8)")
    parser.add_argument(
        "--seconds", type=seconds, default=DEFAULT_SECONDS, metavar="S", help="a move (default: 1)"
    )
    parser.add_argument("--threads", type=count, default=1, metavar="N", help="default: 1")
    parser.add_argument(
        "--memory", type=count, default=DEFAULT_MEGABYTES, metavar="MB", help="default: 500"
    )
    parser.add_argument("--resign", action="store_true", help="give up lost games, from level 3")
    parser.add_argument("--swap", action="store_true", help="play with the swap rule")
    parser.add_argument(
        "--old-swap", action="store_true", help="--swap for HexGui 0.9: the stone stays"
    )
    parser.add_argument("--seed", type=whole_number, metavar="N", help="for its random choices")
    flags = parser.parse_args(arguments)
    os.environ.update(ONE_THREAD)
    from hex_tui.ai.analyser import Analyser
    from hex_tui.ai.chooser import Chooser
    from hex_tui.ai.searchers import Searchers, mover_of
    from hex_tui.htp.analysis_commands import AnalysisCommands

    inbox = Inbox(take_standard_input())
    searchers = Searchers(flags.seed, flags.threads, flags.memory)
    chooser = Chooser(searchers)
    # A controller may ask for the moves of both colours.
    resigners = {colour: Resigner(flags.level) for colour in Colour}
    resigns = flags.resign and flags.level >= LOWEST_RESIGNING_LEVEL

    def choose(state: GameState, limit: float) -> Move:
        decision = chooser.decide(state, flags.level, limit, inbox.interrupted, prove_loss=resigns)
        return resigners[mover_of(state)].move_for(state, decision) if resigns else decision.move

    engine = Engine(
        choose,
        flags.seconds,
        flags.swap or flags.old_swap,
        flags.old_swap,
        AnalysisCommands(Analyser(searchers), flags.seconds, inbox.interrupted),
    )
    while not engine.finished and (line := inbox.next_line()) is not None:
        engine.respond(line, _write, inbox.has_more)
    return 0
