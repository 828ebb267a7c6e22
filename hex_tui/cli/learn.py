"""`hex-tui learn`: the lessons."""

from collections.abc import Callable
from contextlib import closing

from hex_tui.cli import screen
from hex_tui.cli.arguments import Parser
from hex_tui.desk import Desk
from hex_tui.storage.files import data_folder
from hex_tui.ui.app import HexApp
from hex_tui.ui.errands import open_lessons


def run_course(command: str, arguments: list[str], start: Callable[[HexApp, Desk], None]) -> int:
    parser = Parser(command)
    screen.add_ascii_flag(parser)
    flags = parser.parse_args(arguments)
    screen.require_terminal()
    with closing(Desk(data_folder())) as desk:
        return screen.run_screen(desk, flags.ascii, lambda app: start(app, desk))


def run(arguments: list[str]) -> int:
    return run_course("learn", arguments, open_lessons)
