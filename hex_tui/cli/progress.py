"""A progress bar on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol


class ShowProgress(Protocol):
    def __call__(self, share: float, note: str = "") -> None: ...


def _print_note(share: float, note: str = "") -> None:
    if note:
        print(note, file=sys.stderr, flush=True)


@contextmanager
def progress_bar(label: str) -> Iterator[ShowProgress]:
    """On a terminal, a bar below other messages that is erased at the end. A log gets the notes."""
    if not sys.stderr.isatty():
        yield _print_note
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, soft_wrap=True)
    with Progress(console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=1, visible=False)
        yield lambda share, note="": bar.update(
            task, completed=share, description=note or label, visible=True
        )
