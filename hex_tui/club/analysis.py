"""The club's worker processes, which live games and analysis share."""

import asyncio
import contextlib
import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from hex_tui.ai.pool import Pool
from hex_tui.club.errors import GuestRefused
from hex_tui.club.guests import Guest
from hex_tui.club.limits import Limits, Rations, duration
from hex_tui.engine import GameState
from hex_tui.play.bot import PlayerFailed

Progress = Callable[[Any], None] | None
# Says why these positions may not be analysed, if they may not.
Objection = Callable[[Sequence[GameState]], str]

LONGEST_ANALYSIS = 300.0
_NICENESS = 10


class SharedPool(Pool):
    """Its own calls are for live games. They take a worker from an analysis, which starts again."""

    def __init__(self, limits: Limits, rations: Rations, log_folder: Path) -> None:
        super().__init__(limits.computers, log_folder=log_folder)
        self._limits, self._rations = limits, rations
        self._live = 0
        self._analyses: list[asyncio.Task[Any]] = []
        self._freed = asyncio.Event()
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def for_guest(self, guest: Guest, why_not: Objection) -> Pool:
        return _GuestPool(self, guest, why_not)

    def _start(self) -> Any:
        worker = super()._start()
        # On a small machine, thinking must not slow everyone's screens.
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, worker.process.pid, _NICENESS)
        return worker

    def _name_of(self, log: Path) -> str:
        # Guests read this, and the host's folders are not their business.
        return f"the host's {log.name}"

    @property
    def _spare(self) -> int:
        return self._limits.computers - self._live - len(self._analyses)

    async def _ask(self, method: str, progress: Progress, **arguments: Any) -> Any:
        self._live += 1
        while self._analyses and self._spare < 0:
            self._analyses.pop().cancel()
        try:
            return await super()._ask(method, progress, **arguments)
        finally:
            self._live -= 1
            self._freed.set()

    async def ask_for(
        self, guest: Guest, method: str, progress: Progress, arguments: dict[str, Any]
    ) -> Any:
        """One job at a time for each person, within their ration of seconds."""
        ration = (self._limits.analysis, guest.person, guest.network)
        async with self._turns.setdefault(guest.person, asyncio.Lock()):
            while True:
                try:
                    self._rations.check(*ration, 10)
                except GuestRefused as refusal:
                    raise PlayerFailed(str(refusal)) from None
                while self._spare <= 0:
                    self._freed.clear()
                    await self._freed.wait()
                started = time.monotonic()
                job = asyncio.create_task(Pool._ask(self, method, progress, **arguments))
                self._analyses.append(job)
                try:
                    done, _ = await asyncio.wait([job], timeout=LONGEST_ANALYSIS)
                finally:
                    job.cancel()
                    if job in self._analyses:
                        self._analyses.remove(job)
                    self._freed.set()
                    self._rations.charge(*ration, time.monotonic() - started)
                if not done:
                    raise PlayerFailed(f"the club allows {duration(LONGEST_ANALYSIS)} at a time")
                if not job.cancelled():
                    return job.result()


class _GuestPool(Pool):
    """What one guest's screens are handed. It has no workers of its own."""

    def __init__(self, shared: SharedPool, guest: Guest, why_not: Objection) -> None:
        super().__init__()
        self._shared, self._guest, self._why_not = shared, guest, why_not
        self.networks = shared.networks

    def warm_up(self) -> None:
        self._shared.warm_up()

    async def _ask(self, method: str, progress: Progress, **arguments: Any) -> Any:
        if objection := self._why_not(arguments.get("states") or [arguments["state"]]):
            raise PlayerFailed(objection)
        return await self._shared.ask_for(self._guest, method, progress, arguments)
