"""When to collect garbage. A collection pauses everyone, for longer the more it has to look at."""

import asyncio
import gc
import time

LEAST_VISITS, VISITS_A_CONNECTION = 40, 2
LONGEST_SECONDS = 1800
YOUNG_SECONDS = 0.1


async def collect_young_objects() -> None:
    """In place of Python's own schedule, for as long as it runs.

    That goes by the growth in the number of objects. Screens replace theirs without adding any, so
    seconds' worth would pile up, and then take a tenth of a second to go through.
    """
    gc.freeze()
    gc.disable()
    try:
        while True:
            await asyncio.sleep(YOUNG_SECONDS)
            gc.collect(1)
    finally:
        gc.enable()


class Collector:
    """Makes the full collections. Most of a visit's memory is freed when it ends, so they wait."""

    def __init__(self) -> None:
        self.visits, self._collected = 0, time.monotonic()

    def collect_if_due(self, connections: int) -> None:
        is_old = time.monotonic() - self._collected > LONGEST_SECONDS
        if is_old or self.visits >= max(LEAST_VISITS, VISITS_A_CONNECTION * connections):
            self.visits, self._collected = 0, time.monotonic()
            gc.collect()
