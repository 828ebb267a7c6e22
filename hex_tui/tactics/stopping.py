"""How a search is cut short."""

import time
from collections.abc import Callable

Stop = Callable[[], bool]


class Stopped(Exception):
    """Unwinds the search when `stop()` turns true."""


def check(stop: Stop) -> None:
    if stop():
        raise Stopped


def never() -> bool:
    """The `stop` of a search without a limit."""
    return False


def within(seconds: float, stop: Stop = never) -> Stop:
    """A `stop` that also turns true this long from now."""
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() >= deadline or stop()
