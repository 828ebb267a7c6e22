"""A set of game clocks, as an immutable value read against monotonic time."""

import math
from typing import NamedTuple

from hex_tui.engine import Seat
from hex_tui.records.time_control import DAY, TimeControl


class Clocks(NamedTuple):
    """Each seat had `banked` seconds at the instant `since`; only `running` has spent any."""

    banked: tuple[float, ...]
    running: Seat | None = None
    since: float = 0.0

    def left(self, now: float) -> tuple[float, ...]:
        return tuple(
            max(0.0, seconds - (now - self.since)) if seat == self.running else seconds
            for seat, seconds in enumerate(self.banked)
        )


def clock_face(seconds: float) -> str:
    """Rounded up, so that 0:00 means the time is gone."""
    minutes, rest = divmod(math.ceil(seconds), 60)
    if seconds > DAY:
        days, hours = divmod(math.ceil(seconds / 3600), 24)
        return f"{days}d {hours}h" if hours else f"{days}d"
    if minutes >= 100:
        return f"{minutes // 60}h{minutes % 60:02}"
    return f"{minutes}:{rest:02}"


def periods_label(left: float, control: TimeControl) -> str:
    """Of byo-yomi: (5) while they are still to come, and ×5 once they are running."""
    if not (periods := control.periods_left(left)):
        return ""
    return f"({periods})" if left > control.periods * control.period else f"×{periods}"


def time_in_words(left: float, control: TimeControl | None) -> str:
    if not (control and control.periods):
        return clock_face(left)
    return f"{clock_face(control.on_face(left))} {periods_label(left, control)}".rstrip()


def until_face_changes(seconds: float) -> float:
    if seconds > DAY:
        return seconds % 3600
    return (seconds + 1) % 60 if seconds > 6000 else seconds % 1
