"""Lets `N` lead to the next game from a chat line, where it may also begin "Nice game"."""

from collections.abc import Callable
from functools import partial

from textual.widgets import Input

# An N that stands alone for this long was not the start of a word.
PAUSE_SECONDS = 0.7


def watch_for_lone_n(entry: Input, has_next_game: Callable[[], bool]) -> None:
    changes = 0

    async def go(after: int) -> None:
        if after == changes and entry.has_focus and has_next_game():
            entry.clear()
            await entry.app.run_action("next_game")

    def changed(before: str, value: str) -> None:
        nonlocal changes
        changes += 1
        if (before, value) == ("", "N"):
            entry.set_timer(PAUSE_SECONDS, partial(go, changes))

    entry.watch(entry, "value", changed, init=False)
