"""`hex-tui puzzles`."""

from hex_tui.cli.learn import run_course
from hex_tui.ui.errands import open_puzzles


def run(arguments: list[str]) -> int:
    return run_course("puzzles", arguments, open_puzzles)
