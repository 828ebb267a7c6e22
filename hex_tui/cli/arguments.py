"""Flags that several commands share, and one-line errors."""

import argparse
import math
import sys
from typing import NoReturn

from hex_tui.engine import VARIANTS, HexError, Seat
from hex_tui.play.options import LEVELS, GameOptions
from hex_tui.records.tree import TimeControl
from hex_tui.text import printable, sentence

COMMANDS = {
    "open": "review a game from a file, a HexWorld link or a move list",
    "convert": "write games as SGF, links, text, JSON or diagrams",
    "games": "add to your library, list it and explore its openings",
    "learn": "take the lessons",
    "puzzles": "solve puzzles",
    "analyse": "find where a game was won and lost",
    "solve": "prove who wins a position",
    "serve": "host games over SSH",
    "htp": "be an engine for HexGui and tournament scripts",
    "match": "play levels or engines against each other",
}


class UsageError(HexError):
    """A flag, or a combination of flags, that makes no sense."""


def complain(problem: object) -> None:
    print(f"hex-tui: {printable(str(problem))}", file=sys.stderr)


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str = "", description: str = "", epilog: str = "") -> None:
        super().__init__(
            prog=f"hex-tui {command}".strip(),
            description=description or sentence(COMMANDS[command]),
            epilog=epilog or None,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            # An abbreviation that works today would break when a flag is added.
            allow_abbrev=False,
        )

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def whole_number(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text[:20]!r} is not a whole number") from None


def count(text: str) -> int:
    if (number := whole_number(text)) < 1:
        raise argparse.ArgumentTypeError(f"must be 1 or more, not {number}")
    return number


def level(text: str) -> int:
    if (number := whole_number(text)) not in LEVELS:
        raise argparse.ArgumentTypeError(f"levels run from 1 to {LEVELS[-1]}, not {number}")
    return number


def seconds(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise argparse.ArgumentTypeError(f"{text[:20]!r} is not a positive number of seconds")
    return number


def _clock(text: str) -> TimeControl:
    try:
        return TimeControl.parse(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


GAME_FLAGS = ("variant", "size", "no_swap", "seed", "clock", "first", "handicap")


def add_game_flags(parser: Parser) -> "argparse._ArgumentGroup":
    flags = parser.add_argument_group("the game")
    flags.add_argument("--variant", choices=list(VARIANTS), help="default: standard")
    flags.add_argument("--size", type=whole_number, metavar="N", help="2 to 26 (default: 11)")
    flags.add_argument("--no-swap", action="store_true", default=None, help="no swap rule")
    flags.add_argument("--seed", type=whole_number, metavar="N", help="repeat a weighted layout")
    flags.add_argument("--clock", type=_clock, metavar="MINUTES+SECONDS", help="or days a move: 3d")
    flags.add_argument("--first", choices=("1", "2", "3", "random"), help="the player who opens")
    flags.add_argument(
        "--handicap", type=whole_number, metavar="N", help="Red starts with N stones; no swap"
    )
    return flags


def game_options(flags: argparse.Namespace) -> GameOptions:
    options = GameOptions(
        variant=flags.variant or "standard",
        size=flags.size,
        swap=not flags.no_swap,
        seed=flags.seed,
        first=None if flags.first == "random" else Seat(int(flags.first or 1) - 1),
        control=flags.clock,
        handicap=flags.handicap or 0,
    )
    options.start()
    return options
