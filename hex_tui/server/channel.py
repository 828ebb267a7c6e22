"""An SSH session channel: one command's listing, or one guest's screen."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Iterable
from functools import partial

import asyncssh

from hex_tui.club.club import Club
from hex_tui.club.errors import GuestRefused
from hex_tui.club.guests import Guest
from hex_tui.engine import HexError
from hex_tui.server.commands import Commands, NeedsInput, Screen
from hex_tui.server.remote_screen import RemoteScreen
from hex_tui.terminal.capabilities import Capabilities, colour_depth, is_dec_terminal, names_utf8
from hex_tui.terminal.drivers import LEAVE_SCREEN
from hex_tui.text import printable, to_ascii
from hex_tui.ui.guest_app import GuestApp

# Enough for the longest public key.
LONGEST_COMMAND = LONGEST_INPUT = 4096
# A listing works this long at a time, and then all listings rest as long, for the games' sake.
SLICE_SECONDS = 0.004

log = logging.getLogger(__name__)


class Channel(asyncssh.SSHServerSession[bytes]):
    """All channels share `listing_turn`."""

    def __init__(
        self,
        club: Club,
        label: str,
        log_in: Callable[[], Guest],
        listing_turn: asyncio.Lock,
        on_end: Callable[["Channel"], None],
    ) -> None:
        self._club, self._label, self._log_in = club, label, log_in
        self._listing_turn, self._on_end = listing_turn, on_end
        self.screen: RemoteScreen | None = None
        self.running: asyncio.Task[None] | None = None
        self.last_listed = 0.0
        self._wants: NeedsInput | None = None
        self._input = b""
        self._is_ascii = False
        self._can_write = asyncio.Event()
        self._can_write.set()

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True

    def session_started(self) -> None:
        command = self._channel.get_command() or ""
        words = command[:LONGEST_COMMAND].split()
        self._is_ascii = "--ascii" in words
        try:
            if len(command) > LONGEST_COMMAND or len(words) > 40:
                raise GuestRefused("that command is too long")
            answer = Commands(self._club, self._log_in).run([w for w in words if w != "--ascii"])
            if isinstance(answer, Screen):
                self._open_screen(answer)
            elif isinstance(answer, NeedsInput):
                self._wants = answer
            else:
                self.running = asyncio.create_task(self._list(answer))
        except HexError as refusal:
            self._finish(str(refusal))

    # Listings

    async def _list(self, texts: Iterable[str]) -> None:
        remaining, problem, is_done = iter(texts), "", False
        while not is_done:
            await self._can_write.wait()
            async with self._listing_turn:
                started = time.monotonic()
                ready: list[str] = []
                try:
                    while time.monotonic() - started < SLICE_SECONDS or not ready:
                        ready.append(next(remaining))
                except StopIteration:
                    is_done = True
                except HexError as refusal:
                    is_done, problem = True, str(refusal)
                self._write(self._as_lines("".join(ready)))
                self.last_listed = time.monotonic()
                await asyncio.sleep(self.last_listed - started)
        self._finish(problem)

    def _as_lines(self, text: str) -> str:
        text = to_ascii(text) if self._is_ascii else text
        return text.replace("\n", "\r\n") if self._channel.get_terminal_type() else text

    def _use_input(self) -> None:
        wants, self._wants = self._wants, None
        assert wants
        try:
            if len(self._input) > LONGEST_INPUT:
                raise GuestRefused("that is too long to be a public key")
            answer = wants.then(self._input.decode("utf-8-sig", "replace"))
            self.running = asyncio.create_task(self._list(answer))
        except HexError as refusal:
            self._finish(str(refusal))

    # Screens

    def _capabilities(self) -> Capabilities:
        term = self._channel.get_terminal_type()
        if term is None or term == "dumb":
            raise GuestRefused("the game needs a terminal with cursor movement; use ssh -t")
        sent = {name: str(value) for name, value in self._channel.get_environment().items()}
        # Many clients send no locale, and nearly all of those speak UTF-8.
        is_ascii = not names_utf8(sent, default="utf8") or is_dec_terminal(term)
        return Capabilities(colour_depth({**sent, "TERM": term}), self._is_ascii or is_ascii)

    def _open_screen(self, wanted: Screen) -> None:
        club, guest, capabilities = self._club, self._log_in(), self._capabilities()
        limits, notice = club.limits, None
        columns, rows = self._channel.get_terminal_size()[:2]
        if columns > limits.columns or rows > limits.rows:
            text = f"This server draws at most {limits.columns}x{limits.rows} characters."
            notice = ("A very large terminal", text)
        club.enter(guest)
        try:
            visit = wanted.arrive(guest)
        except HexError:
            club.leave(guest)
            raise
        make_app = partial(
            GuestApp, club, guest, visit, wanted.has_lobby, capabilities, notice=notice
        )
        self.screen = RemoteScreen(self._label, make_app, (columns, rows), self._write, limits)
        self.running = asyncio.create_task(self._run(self.screen, guest))

    async def _run(self, screen: RemoteScreen, guest: Guest) -> None:
        guest.dismissed.connect(screen.stop)
        try:
            await screen.run()
        finally:
            guest.dismissed.disconnect(screen.stop)
            self.screen = None
            self._write(LEAVE_SCREEN + self._as_lines(screen.parting_words))
            self._finish(screen.farewell)
            self._on_end(self)

    # The channel

    def _write(self, text: str) -> None:
        with contextlib.suppress(OSError):
            self._channel.write(text.encode("utf-8", "replace"))

    def _finish(self, problem: str) -> None:
        with contextlib.suppress(OSError):
            if problem := printable(problem):
                log.info("%s: %s", self._label, problem)
                self._channel.write_stderr(self._as_lines(f"hex-tui: {problem}\n").encode())
            self._channel.exit(int(bool(problem)))

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if self.screen:
            self.screen.feed(data)
        elif self._wants:
            self._input += data
            # A terminal never ends its input, but has Enter.
            if len(self._input) > LONGEST_INPUT or (
                self._channel.get_terminal_type() and b"\r" in data
            ):
                self._use_input()

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self.screen:
            self.screen.resize((width, height))

    def pause_writing(self) -> None:
        self._can_write.clear()
        if self.screen:
            self.screen.stall()

    def resume_writing(self) -> None:
        self._can_write.set()
        if self.screen:
            self.screen.unstall()

    def eof_received(self) -> bool:
        if self.screen:
            self.screen.end_of_input()
        elif self._wants:
            self._use_input()
        # True keeps the channel open for what is still to be written.
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        if self.screen:
            self.screen.stop()
            return
        if self.running:
            self.running.cancel()
        self._on_end(self)
