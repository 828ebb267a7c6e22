"""The SOURCE argument."""

import argparse
import io
import sys
from collections.abc import Callable

from hex_tui.cli.arguments import Parser, add_size, complain
from hex_tui.engine import HexError
from hex_tui.records.errors import RecordError
from hex_tui.records.tree import Record
from hex_tui.storage.sources import read_source
from hex_tui.text import printable


def add_source(parser: Parser) -> None:
    parser.add_argument("source", nargs="+", metavar="SOURCE", help="a file, a link, moves, or -")
    add_size(parser, "the board of a move list")


def for_each_game(flags: argparse.Namespace, handle: Callable[[Record], None]) -> int:
    """A bad game is reported and the rest still handled. Returns the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Our SGF declares UTF-8, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    status, noted = 0, set[str]()
    for number, game in enumerate(read_source(flags.source, flags.size), 1):
        try:
            if isinstance(game, RecordError):
                raise game
            # A file of thousands of games would repeat itself.
            for note in game.notes:
                if note not in noted:
                    noted.add(note)
                    complain(f"note: game {number}: {note}" if number > 1 else f"note: {note}")
            handle(game)
        except HexError as error:
            place = "" if error is game else f"{' '.join(flags.source)[:200]}: game {number}: "
            complain(f"{place}{error}")
            status = 1
    return status


def print_sgf(text: str) -> None:
    """Comments may hold escape codes, which must not reach a terminal."""
    print("\n".join(map(printable, text.split("\n"))) if sys.stdout.isatty() else text, end="")
