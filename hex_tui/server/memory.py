"""When to collect garbage. A full collection pauses everyone."""

import gc
import time

COLLECT_AFTER_VISITS, COLLECT_AFTER_SECONDS = 40, 900


class Collector:
    def __init__(self) -> None:
        self.visits, self._collected = 0, time.monotonic()

    def collect_if_due(self) -> None:
        is_old = time.monotonic() - self._collected > COLLECT_AFTER_SECONDS
        if self.visits >= COLLECT_AFTER_VISITS or is_old:
            self.visits, self._collected = 0, time.monotonic()
            gc.collect()
