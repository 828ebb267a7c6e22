"""`hex-tui open`: review a game from anywhere."""

from contextlib import closing

from hex_tui.cli import screen
from hex_tui.cli.arguments import Parser, complain
from hex_tui.cli.sources import add_source
from hex_tui.engine import new_game
from hex_tui.records.errors import RecordError
from hex_tui.services import LocalServices
from hex_tui.storage.files import data_folder
from hex_tui.storage.sources import first_games, read_source


def run(arguments: list[str]) -> int:
    parser = Parser("open")
    add_source(parser)
    screen.add_ascii_flag(parser)
    flags = parser.parse_args(arguments)
    new_game(flags.size)
    games = first_games(read_source(flags.source, flags.size))
    problems = [game for game in games if isinstance(game, RecordError)]
    for problem in problems:
        complain(problem)
    if len(problems) == len(games):
        return 1
    screen.take_keyboard_back()
    screen.require_terminal("; convert prints a game as text")
    with closing(LocalServices(data_folder())) as services:
        status = screen.run_screen(services, flags.ascii, lambda app: app.open_games(games))
    return status or int(bool(problems))
