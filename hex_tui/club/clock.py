"""The time by which every game clock and deadline of the club goes."""

import time


class ClubClock:
    """Seconds for which the club has been open for play.

    It stands still while no server runs, and while the server cannot save.
    """

    def __init__(self, elapsed: float = 0.0) -> None:
        self.elapsed = elapsed
        self._since: float | None = time.monotonic()

    @property
    def is_stopped(self) -> bool:
        return self._since is None

    def now(self) -> float:
        return self.elapsed + (0 if self._since is None else time.monotonic() - self._since)

    def stop(self) -> None:
        self.elapsed, self._since = self.now(), None

    def start(self) -> None:
        self.elapsed, self._since = self.now(), time.monotonic()
