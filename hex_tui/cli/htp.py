"""`hex-tui htp`: be an engine."""

import argparse
import os
import sys

from hex_tui.ai import ONE_THREAD
from hex_tui.ai.levels import DEFAULT_MEGABYTES, LEVELS, TOP_LEVEL
from hex_tui.ai.resigning import LOWEST_RESIGNING_LEVEL, Resigner
from hex_tui.ai.weights import Networks
from hex_tui.cli.arguments import Parser, add_network_flag, count, level, seconds
from hex_tui.cli.network_file import check_level, networks_for
from hex_tui.engine import Colour, GameState, Move
from hex_tui.htp.inbox import Inbox
from hex_tui.htp.server import Engine
from hex_tui.play.flags import whole_number
from hex_tui.play.options import KATAHEX_LEVEL
from hex_tui.standard_input import take_standard_input


def _write(text: str) -> None:
    # As bytes, so that Windows adds no carriage returns.
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


def run(arguments: list[str]) -> int:
    parser = Parser("htp")
    parser.add_argument("--level", type=level, metavar="N", help="default: 8, or 9 with --network")
    parser.add_argument(
        "--seconds", type=seconds, metavar="S", help="a move (default: 1, or 3 at level 9)"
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
    add_network_flag(parser)
    flags = parser.parse_args(arguments)
    with networks_for(flags.network) as networks:
        is_lent = flags.network and not networks.analysis.is_built_in
        flags.level = flags.level or (KATAHEX_LEVEL if is_lent else TOP_LEVEL)
        flags.seconds = flags.seconds or LEVELS[flags.level].seconds
        check_level(flags.level, networks)
        _serve(flags, networks)
    return 0


def _serve(flags: argparse.Namespace, networks: Networks) -> None:
    os.environ.update(ONE_THREAD)
    from hex_tui.ai.analyser import Analyser
    from hex_tui.ai.chooser import Chooser
    from hex_tui.ai.loading import load
    from hex_tui.ai.searchers import Searchers, mover_of
    from hex_tui.htp.analysis_commands import AnalysisCommands

    inbox = Inbox(take_standard_input())
    player = networks.for_level(flags.level)
    searchers = {
        weights: Searchers(flags.seed, flags.threads, flags.memory, load(weights))
        for weights in {player, networks.analysis}
    }
    chooser = Chooser(searchers[player])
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
        AnalysisCommands(Analyser(searchers[networks.analysis]), flags.seconds, inbox.interrupted),
    )
    while not engine.finished and (line := inbox.next_line()) is not None:
        engine.respond(line, _write, inbox.has_more)
