"""The time by which every game clock and deadline of the club goes."""

import time


class ClubClock:
    """Seconds for which servers have run the club, so it stands still while none does."""

    def __init__(self, elapsed: float = 0.0) -> None:
        self.elapsed, self._since = elapsed, time.monotonic()

    def now(self) -> float:
        return self.elapsed + time.monotonic() - self._since
