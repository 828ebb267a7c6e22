"""A progress bar on standard error."""

import sys

_WIDTH = 30


def _bar(share: float) -> str:
    return f"[{'#' * int(_WIDTH * share):.<{_WIDTH}}]"


def show_progress(done: int, total: int, note: str = "") -> None:
    """Redrawn in place on a terminal. Elsewhere only steps with a note are printed."""
    line = f"{_bar(done / total)} {done}/{total} {note}".rstrip()
    if sys.stderr.isatty():
        print(f"\r{line}", end="\n" if done == total else "", file=sys.stderr, flush=True)
    elif note:
        print(line, file=sys.stderr, flush=True)


class ProgressBar:
    """For work that prints other lines as it goes. It shows on a terminal only, and is erased."""

    def __init__(self, label: str) -> None:
        self._label, self._line = label, ""
        self._is_visible = sys.stderr.isatty()

    def __enter__(self) -> "ProgressBar":
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def show(self, share: float) -> None:
        if self._is_visible and (line := f"{_bar(share)} {share:.0%} {self._label}") != self._line:
            self._line = line
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._line:
            print(f"\r{' ' * len(self._line)}\r", end="", file=sys.stderr, flush=True)
            self._line = ""
