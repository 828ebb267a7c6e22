"""`hex-tui htp`: be an engine."""

import os
import sys

from hex_tui.ai import ONE_THREAD
from hex_tui.ai.levels import DEFAULT_SECONDS
from hex_tui.cli.arguments import Parser, count, level, seconds, whole_number
from hex_tui.htp.server import Engine


def run(arguments: list[str]) -> int:
    parser = Parser("htp")
    parser.add_argument("--level", type=level, default=8, metavar="N", help="1 to 8 (default: 8)")
    parser.add_argument(
        "--seconds", type=seconds, default=DEFAULT_SECONDS, metavar="S", help="a move (default: 1)"
    )
    parser.add_argument("--threads", type=count, default=1, metavar="N", help="default: 1")
    parser.add_argument("--swap", action="store_true", help="play with the swap rule")
    parser.add_argument("--seed", type=whole_number, metavar="N", help="for its random choices")
    flags = parser.parse_args(arguments)
    os.environ.update(ONE_THREAD)
    from hex_tui.ai.chooser import Chooser
    from hex_tui.ai.searchers import Searchers

    chooser = Chooser(Searchers(flags.seed, flags.threads))
    engine = Engine(
        lambda state, limit: chooser.choose(state, flags.level, limit), flags.seconds, flags.swap
    )
    while not engine.finished and (line := sys.stdin.buffer.readline()):
        print(engine.answer(line.decode(errors="replace")), end="", flush=True)
    return 0
