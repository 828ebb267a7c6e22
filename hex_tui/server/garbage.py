"""When to collect garbage. A full collection pauses everyone, for longer the more there are."""

import gc
import time

LEAST_VISITS, VISITS_A_CONNECTION = 40, 2
LONGEST_SECONDS = 1800


class Collector:
    """Most of a visit's memory is freed when it ends, so the rest can wait."""

    def __init__(self) -> None:
        self.visits, self._collected = 0, time.monotonic()

    def collect_if_due(self, connections: int) -> None:
        is_old = time.monotonic() - self._collected > LONGEST_SECONDS
        if is_old or self.visits >= max(LEAST_VISITS, VISITS_A_CONNECTION * connections):
            self.visits, self._collected = 0, time.monotonic()
            gc.collect()
