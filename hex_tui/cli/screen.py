"""Starts the full screen."""

import gc
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from hex_tui.cli.arguments import Parser
from hex_tui.desk import Desk
from hex_tui.engine import HexError
from hex_tui.ui.look import DRAWINGS, PALETTES, Look, colour_depth, locale_is_utf8

if TYPE_CHECKING:
    from hex_tui.ui.app import HexApp


def add_ascii_flag(parser: Parser) -> None:
    parser.add_argument("--ascii", action="store_true", help="write nothing but ASCII")


def wants_ascii(flag: bool) -> bool:
    return flag or not locale_is_utf8(os.environ)


def is_dumb_terminal() -> bool:
    return os.environ.get("TERM") == "dumb"


def require_terminal(advice: str = "") -> None:
    if not (os.isatty(0) and os.isatty(1)) or is_dumb_terminal():
        raise HexError(f"this needs a terminal with cursor movement{advice}")


def take_keyboard_back() -> None:
    """After reading a game from a pipe, the keys must come from the terminal again."""
    if not os.isatty(0) and os.isatty(1) and sys.platform != "win32":
        try:
            os.dup2(os.open(os.ttyname(1), os.O_RDWR), 0)
        except OSError:
            return


def run_screen(desk: Desk, ascii_flag: bool, start: Callable[["HexApp"], None]) -> int:
    # Launching makes much that lasts and little garbage, so collecting would only delay it.
    gc.disable()
    from hex_tui.ui.terminal import run_in_terminal

    saved = desk.settings.values
    look = Look(
        colour_depth(os.environ),
        wants_ascii(ascii_flag),
        saved["palette"] if saved.get("palette") in PALETTES else PALETTES[0],
        saved["drawing"] if saved.get("drawing") in DRAWINGS else DRAWINGS[0],
        saved.get("turned") is True,
    )

    def begin(app: "HexApp") -> None:
        def show_warning() -> None:
            for screen in app.screens:
                screen.redraw()

        # Posting a callback is safe from the writer's thread.
        desk.writer.on_failure = lambda _: app.call_later(show_warning)
        start(app)
        gc.freeze()
        gc.enable()

    def remember(look: Look) -> None:
        desk.settings.update(palette=look.palette, drawing=look.drawing, turned=look.turned)

    return run_in_terminal(begin, look, remember)
