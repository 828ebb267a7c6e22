"""`hex-tui learn`: the lessons."""

from collections.abc import Callable
from contextlib import closing

from hex_tui.cli import screen
from hex_tui.cli.arguments import Parser
from hex_tui.services import LocalServices
from hex_tui.storage.files import data_folder
from hex_tui.ui.local_app import LocalApp


def run_course(command: str, arguments: list[str], start: Callable[[LocalApp], None]) -> int:
    parser = Parser(command)
    screen.add_ascii_flag(parser)
    flags = parser.parse_args(arguments)
    screen.require_terminal()
    with closing(LocalServices(data_folder())) as services:
        return screen.run_screen(services, flags.ascii, start)


def run(arguments: list[str]) -> int:
    return run_course("learn", arguments, LocalApp.action_learn)
