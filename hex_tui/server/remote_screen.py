"""One guest's app, fed by an SSH channel."""

import asyncio
import logging
import time
from collections.abc import Callable

from textual import events
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message

from hex_tui.club.limits import Allowance, Limits
from hex_tui.terminal.decoding import ESCAPE_DELAY, InputDecoder
from hex_tui.terminal.drivers import remote_driver
from hex_tui.ui.guest_app import GuestApp

RESIZE_SECONDS = 0.1
BURST_SECONDS = 8
# What a key costs the server, in characters, even if it draws nothing.
KEY_COST = 200
LONGEST_PASTE = 1 << 16
# Time for an app's last callbacks.
DISMANTLE_SECONDS = 2

log = logging.getLogger(__name__)


class RemoteScreen:
    """`parting_words` and `farewell` are what the guest should be told once `run` has returned."""

    def __init__(
        self,
        label: str,
        make_app: Callable[[type[Driver]], GuestApp],
        size: tuple[int, int],
        write: Callable[[str], None],
        limits: Limits,
        charge: Callable[[float], float],
    ) -> None:
        """`charge` counts characters against the guest's ration, and returns their wait."""
        self._charge = charge
        self.parting_words = self.farewell = ""
        self.last_input = time.monotonic()
        self._label, self._limits, self._write = label, limits, write
        self._stalled_since: float | None = None
        self._decoder = InputDecoder()
        rates = (limits.keys_a_second, limits.bytes_a_second, limits.keys_a_second / 2)
        self._keys, self._bytes, self._hovers = (Allowance(r, r * BURST_SECONDS) for r in rates)
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._early_input: list[Message] | None = []
        self._stopping = False
        self._size = self._within_limits(size)
        self.app = make_app(remote_driver(self._send, self._size))
        self.app.share_process(self._crashed)

    async def run(self) -> None:
        try:
            await self.app.run_async(size=self._size, auto_pilot=self._begin)
        finally:
            self._stopping = True
            self.parting_words = self.app.parting_words
            self.app.leave_club()
            for timer in self._timers.values():
                timer.cancel()
            asyncio.get_running_loop().call_later(DISMANTLE_SECONDS, self.app.dismantle)

    async def _begin(self, _: object) -> None:
        early, self._early_input = self._early_input or [], None
        if self._stopping:
            self.app.exit()
        for message in early:
            self._post(message)

    def stop(self, farewell: str = "") -> None:
        if not self._stopping:
            self._stopping, self.farewell = True, farewell
            if self._early_input is None:
                self.app.exit()

    def _crashed(self, error: BaseException) -> None:
        log.error("%s: the screen crashed", self._label, exc_info=error)
        self._stopping, self.farewell = True, "your screen crashed, but the game is kept"

    def _send(self, text: str) -> None:
        if self._stalled_since is None:
            self._write(text)
        self._spend(len(text))

    def _spend(self, characters: int) -> None:
        """All guests draw on one core, so whoever has had more than a share waits."""
        if (wait := self._charge(characters)) > 0:
            self.app.input_queue.delay(wait)

    def stall(self) -> None:
        """The client has stopped reading. Frames are dropped rather than queued without bound."""
        log.warning("%s: stalled", self._label)
        self._stalled_since = time.monotonic()

    def unstall(self) -> None:
        self._stalled_since = None
        self.app.call_later(self.app.repaint)

    def check_time(self) -> None:
        now, limits = time.monotonic(), self._limits
        if self._stalled_since is not None and now - self._stalled_since > limits.stall_seconds:
            self.stop(f"your client read nothing for {limits.stall_seconds:g} seconds")
        elif now - self.last_input > limits.idle_seconds:
            self.stop(f"you were idle for {limits.idle_seconds / 60:g} minutes; any game is kept")

    def feed(self, data: bytes) -> None:
        self.last_input = time.monotonic()
        if self._stopping:
            return
        if not self._bytes.spend(len(data)):
            self.stop(f"input is limited to {self._limits.bytes_a_second:g} bytes a second")
            return
        self._deliver(self._decoder.feed(data))
        if self._decoder.pasted_so_far > LONGEST_PASTE:
            self.stop(f"a paste is limited to {LONGEST_PASTE:,} characters")
        elif self.app.input_queue.backlog > self._keys.burst:
            self.stop("you typed far ahead of what could be drawn; any game is kept")
        elif b"\x1b" in data:
            self._after("escape", ESCAPE_DELAY * 1.5, lambda: self._deliver(self._decoder.tick()))

    def end_of_input(self) -> None:
        """Leave, after whatever was typed first."""
        self._post(events.Key("ctrl+c", None))

    def _deliver(self, messages: list[Message]) -> None:
        for message in messages:
            # The size comes from the SSH channel, where it is checked, and from nowhere else.
            if not isinstance(message, events.InputEvent | events.Paste):
                continue
            if isinstance(
                message, events.MouseMove | events.MouseScrollUp | events.MouseScrollDown
            ):
                if self._hovers.spend(1):
                    self._post(message)
            elif self._keys.spend(1):
                self._post(message)
            else:
                self.stop(f"input is limited to {self._limits.keys_a_second:g} keys a second")

    def _post(self, message: Message) -> None:
        if self._early_input is not None:
            self._early_input.append(message)
        elif not self._stopping:
            self._spend(KEY_COST)
            self.app.post_message(message)

    def _after(self, name: str, seconds: float, action: Callable[[], None]) -> None:
        if name in self._timers:
            self._timers[name].cancel()
        self._timers[name] = asyncio.get_running_loop().call_later(seconds, action)

    def _within_limits(self, size: tuple[int, int]) -> tuple[int, int]:
        return min(size[0] or 80, self._limits.columns), min(size[1] or 24, self._limits.rows)

    def resize(self, size: tuple[int, int]) -> None:
        new = Size(*self._within_limits(size))
        if not self._stopping:
            self._after("resize", RESIZE_SECONDS, lambda: self._post(events.Resize(new, new)))
