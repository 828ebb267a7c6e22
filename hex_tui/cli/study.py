"""`hex-tui study`: step through, edit and analyse a game or a position."""

import argparse
from contextlib import closing
from pathlib import Path

from hex_tui.cli import screen
from hex_tui.cli.arguments import (
    Parser,
    add_network_flag,
    add_size,
    complain,
    count,
    engine_command,
)
from hex_tui.cli.network_file import lent_network
from hex_tui.engine import new_game
from hex_tui.records.errors import RecordError
from hex_tui.records.tree import Record
from hex_tui.services import LocalServices
from hex_tui.storage.files import data_folder
from hex_tui.storage.origin import SgfFile
from hex_tui.storage.sources import first_games, read_source


def parse(command: str, arguments: list[str]) -> argparse.Namespace:
    parser, how_many = Parser(command), "*" if command == "study" else "+"
    add = parser.add_argument
    add("source", nargs=how_many, metavar="SOURCE", help="a file, a link, moves, or -")
    add_size(parser, "an empty board, or that of a move list")
    add("--engine", metavar="'COMMAND ARGS'", help="analyse by kata-analyze or lz-analyze")
    add("--threads", type=count, metavar="N", help="cores to think on (default: all)")
    add_network_flag(parser)
    screen.add_ascii_flag(parser)
    return parser.parse_args(arguments)


def study(flags: argparse.Namespace, shows_best: bool) -> int:
    size = flags.size
    empty = Record.starting_at(new_game(size))
    engine = None if flags.engine is None else engine_command(flags.engine)
    # Read before the games are, so that no change in between can be overwritten.
    source = SgfFile.at(Path(flags.source[0])) if len(flags.source) == 1 else None
    games = first_games(read_source(flags.source, size) if flags.source else iter([empty]))
    problems = [game for game in games if isinstance(game, RecordError)]
    for problem in problems:
        complain(problem)
    if len(problems) == len(games):
        return 1
    with (
        lent_network(flags.network) as network,
        closing(LocalServices(data_folder(), flags.threads, engine, network)) as services,
    ):
        screen.take_keyboard_back()
        screen.require_terminal("; convert prints a game as text")
        status = screen.run_screen(
            services, flags.ascii, lambda app: app.open_games(games, source, shows_best)
        )
    return status or int(bool(problems))


def run(arguments: list[str]) -> int:
    return study(parse("study", arguments), shows_best=True)
