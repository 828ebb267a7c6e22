"""`hex-tui puzzles`."""

from hex_tui.cli.learn import run_course
from hex_tui.ui.local_app import LocalApp


def run(arguments: list[str]) -> int:
    return run_course("puzzles", arguments, LocalApp.action_puzzles)
