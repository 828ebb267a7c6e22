"""A progress bar on standard error."""

import sys

_WIDTH = 30


def show_progress(done: int, total: int, note: str = "") -> None:
    """Redrawn in place on a terminal. Elsewhere only steps with a note are printed."""
    filled = _WIDTH * done // total
    line = f"[{'#' * filled}{'.' * (_WIDTH - filled)}] {done}/{total} {note}".rstrip()
    if sys.stderr.isatty():
        print(f"\r{line}", end="\n" if done == total else "", file=sys.stderr, flush=True)
    elif note:
        print(line, file=sys.stderr, flush=True)
