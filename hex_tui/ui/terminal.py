"""Runs an app on this process's own terminal, and always hands the terminal back."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable

from hex_tui.ui.app import HexApp
from hex_tui.ui.look import Look
from hex_tui.ui.textual_internals import terminal_driver


def run_in_terminal(
    start: Callable[[HexApp], None], look: Look, on_look: Callable[[Look], None]
) -> int:
    """Return the exit status."""
    stopped_by: list[int] = []

    def begin(app: HexApp) -> None:
        # Left alone, these signals would skip the restoring of the terminal.
        if sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
                asyncio.get_running_loop().add_signal_handler(number, stop, number)
        start(app)

    def stop(number: int) -> None:
        stopped_by.append(number)
        app.leave()

    # Stale values of these would override the terminal's real size.
    os.environ.pop("COLUMNS", None)
    os.environ.pop("LINES", None)
    app = HexApp(begin, look, on_look, terminal_driver())
    try:
        app.run()
    finally:
        for screen in app.screens:
            screen.release()
    return 128 + stopped_by[0] if stopped_by else app.return_code or 0
