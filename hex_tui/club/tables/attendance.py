"""Who is at a table, and since when."""

from collections import Counter
from collections.abc import Callable

from hex_tui.engine import Seat
from hex_tui.play.match import Seats


class Attendance:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        # Connections, those of spectators too.
        self.visitors = 0
        self._connections: Counter[Seat] = Counter()
        self._came_or_went: dict[Seat, float] = {}

    def is_present(self, seat: Seat) -> bool:
        return self._connections[seat] > 0

    def seconds_since_change(self, seat: Seat) -> float:
        """For how long they have been here, or away."""
        return self._now() - self._came_or_went.setdefault(seat, self._now())

    def arrive(self, seats: Seats) -> None:
        self._count(seats, 1)

    def depart(self, seats: Seats) -> None:
        self._count(seats, -1)

    def _count(self, seats: Seats, change: int) -> None:
        self.visitors += change
        for seat in seats:
            was_present = self.is_present(seat)
            self._connections[seat] += change
            if self.is_present(seat) != was_present:
                self._came_or_went[seat] = self._now()
