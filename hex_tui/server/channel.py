"""An SSH session channel. It offers the game's few commands, and nothing is ever executed."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from functools import partial

import asyncssh

from hex_tui.club.directory import TableDirectory
from hex_tui.club.guests import Guest, GuestRefused
from hex_tui.engine import HexError
from hex_tui.server.remote_screen import RemoteScreen
from hex_tui.terminal.capabilities import Capabilities, colour_depth, is_dec_terminal, names_utf8
from hex_tui.terminal.drivers import LEAVE_SCREEN
from hex_tui.text import to_ascii
from hex_tui.ui.guest_app import GuestApp

USAGE = "the commands are: join NAME [CODE], sgf NAME [all], or none for the lobby"

log = logging.getLogger(__name__)


class GameChannel(asyncssh.SSHServerSession[bytes]):
    def __init__(
        self,
        directory: TableDirectory,
        label: str,
        identify: Callable[[], Guest],
        on_end: Callable[["GameChannel"], None],
    ) -> None:
        self._directory, self._label, self._identify, self._on_end = (
            directory,
            label,
            identify,
            on_end,
        )
        self.screen: RemoteScreen | None = None
        self.running: asyncio.Task[None] | None = None

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True

    def session_started(self) -> None:
        words = (self._channel.get_command() or "")[:200].split()
        ascii_only = "--ascii" in words
        try:
            match [word for word in words if word != "--ascii"]:
                case ["sgf", name]:
                    self._write(self._directory.find(name).latest_game())
                    self._channel.exit(0)
                case ["sgf", name, "all"]:
                    self._write(self._directory.find(name).all_games())
                    self._channel.exit(0)
                case []:
                    self._open_screen(self._identify(), None, ascii_only)
                case ["join", name]:
                    self._open_screen(self._identify(), name, ascii_only)
                case ["join", name, code]:
                    guest = self._identify().with_code(code)
                    if not self._directory.find(name).seats_of(guest):
                        raise GuestRefused("that code has no seat at this table")
                    self._open_screen(guest, name, ascii_only)
                case _:
                    raise GuestRefused(USAGE)
        except HexError as refusal:
            self._finish(str(refusal))

    def _capabilities(self, ascii_only: bool) -> Capabilities:
        term = self._channel.get_terminal_type()
        if term is None or term == "dumb":
            raise GuestRefused("the game needs a terminal with cursor movement; use ssh -t")
        sent = {name: str(value) for name, value in self._channel.get_environment().items()}
        # Many clients send no locale, and nearly all of those speak UTF-8.
        is_ascii = not names_utf8(sent, default="utf8") or is_dec_terminal(term)
        return Capabilities(colour_depth({**sent, "TERM": term}), ascii_only or is_ascii)

    def _open_screen(self, guest: Guest, table_name: str | None, ascii_only: bool) -> None:
        directory, capabilities = self._directory, self._capabilities(ascii_only)
        limits, notice = directory.limits, None
        columns, rows = self._channel.get_terminal_size()[:2]
        if table_name:
            directory.find_or_create(table_name)
        if columns > limits.columns or rows > limits.rows:
            text = f"This server draws at most {limits.columns}x{limits.rows} characters."
            notice = ("A very large terminal", text)
        make_app = partial(GuestApp, directory, guest, table_name, capabilities, notice=notice)
        self.screen = RemoteScreen(self._label, make_app, (columns, rows), self._write, limits)
        self.running = asyncio.create_task(self._run(self.screen))

    async def _run(self, screen: RemoteScreen) -> None:
        try:
            await screen.run()
        finally:
            self.screen = None
            self._write(LEAVE_SCREEN + screen.app.parting_words.replace("\n", "\r\n"))
            self._finish(screen.farewell)
            self._on_end(self)

    def _write(self, text: str) -> None:
        with contextlib.suppress(OSError):
            self._channel.write(text.encode("utf-8", "replace"))

    def _finish(self, problem: str) -> None:
        with contextlib.suppress(OSError):
            if problem:
                log.info("%s: %s", self._label, problem)
                ending = "\r\n" if self._channel.get_terminal_type() else "\n"
                self._channel.write_stderr(to_ascii(f"hex-tui: {problem}{ending}").encode())
            self._channel.exit(int(bool(problem)))

    def data_received(self, data: bytes, datatype: int | None) -> None:
        if self.screen:
            self.screen.feed(data)

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self.screen:
            self.screen.resize((width, height))

    def pause_writing(self) -> None:
        if self.screen:
            self.screen.stall()

    def resume_writing(self) -> None:
        if self.screen:
            self.screen.unstall()

    def eof_received(self) -> bool:
        if self.screen:
            self.screen.end_of_input()
        # True keeps the channel open for what is still to be written.
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        if self.screen:
            self.screen.stop()
        else:
            self._on_end(self)
