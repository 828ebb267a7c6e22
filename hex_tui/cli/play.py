"""`hex-tui`: play a game."""

import os
import sys
from dataclasses import replace

from hex_tui import __version__
from hex_tui.cli.arguments import Parser, add_game_flags, game_options
from hex_tui.engine import HexError
from hex_tui.ui.look import Look, colour_depth, locale_is_utf8


def run(arguments: list[str]) -> int:
    parser = Parser(description="Play Hex.")
    game = add_game_flags(parser)
    game.add_argument("--names", nargs="+", metavar="NAME", help="one for each player")
    parser.add_argument("--ascii", action="store_true", help="write nothing but ASCII")
    parser.add_argument("--plain", action="store_true", help="one command a line")
    parser.add_argument("--version", action="version", version=f"hex-tui {__version__}")
    flags = parser.parse_args(arguments)
    record = replace(game_options(flags), names=tuple(flags.names or ())).start()
    ascii_only = flags.ascii or not locale_is_utf8(os.environ)
    if flags.plain or os.environ.get("TERM") == "dumb":
        from hex_tui.plain.session import play_by_lines, speaker
        from hex_tui.play.match import Match

        play_by_lines(Match(record), None, speaker(ascii_only))
        return 0
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise HexError("the game needs a terminal; use --plain to play through a pipe")
    from hex_tui.ui.screens.local_game import LocalGameScreen
    from hex_tui.ui.terminal import run_in_terminal

    look = Look(colour_depth(os.environ), ascii_only)
    return run_in_terminal(lambda app: app.open(LocalGameScreen(record)), look, lambda look: None)
