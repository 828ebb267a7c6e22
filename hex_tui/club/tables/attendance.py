"""Who is at a table, and for how long the others have been waiting for whoever is not."""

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
        # Those who have come since the last seat was taken, and so know that the game is on.
        self.attended: Seats = frozenset()
        self._missed_since: dict[Seat, float] = {}

    @property
    def present(self) -> Seats:
        return frozenset(+self._connections)

    def is_present(self, seat: Seat) -> bool:
        return self._connections[seat] > 0

    def missed_for(self, seat: Seat) -> float:
        """Counted from when another player was first there without them."""
        return self._now() - self._missed_since.get(seat, self._now())

    def arrive(self, seats: Seats) -> None:
        self.visitors += 1
        self._connections.update(seats)
        self._note_who_is_missed()

    def depart(self, seats: Seats) -> None:
        self.visitors -= 1
        self._connections.subtract(seats)
        self._note_who_is_missed()

    def start_waiting_again(self) -> None:
        self._missed_since.clear()
        self._note_who_is_missed()

    def _note_who_is_missed(self) -> None:
        present = self.present
        for seat in Seat:
            if seat in present:
                self._missed_since.pop(seat, None)
            elif present:
                self._missed_since.setdefault(seat, self._now())
