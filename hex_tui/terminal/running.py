"""Runs an app on this process's own terminal, and always hands the terminal back."""

import asyncio
import os
import signal
import sys

from hex_tui.terminal.app import TerminalApp


def run_in_terminal(app: TerminalApp) -> int:
    """Return the exit status."""
    stopped_by: list[int] = []

    def stop(number: int) -> None:
        stopped_by.append(number)
        app.exit()

    # Stale values of these would override the terminal's real size.
    os.environ.pop("COLUMNS", None)
    os.environ.pop("LINES", None)
    with asyncio.Runner() as runner:
        # Left alone, these signals would skip the restoring of the terminal.
        if sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
                runner.get_loop().add_signal_handler(number, stop, number)
        app.run(loop=runner.get_loop())
    return 128 + stopped_by[0] if stopped_by else app.return_code or 0
