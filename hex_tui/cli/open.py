"""`hex-tui open`: the study screen, with the best moves kept off the board until asked for."""

from hex_tui.cli.study import parse, study


def run(arguments: list[str]) -> int:
    return study(parse("open", arguments), shows_best=False)
