"""An SSH session channel. It offers the game's few commands, and nothing is ever executed."""

import asyncio
import contextlib
import logging
from collections.abc import Callable

import asyncssh

from hex_tui.engine import HexError
from hex_tui.server.guests import Guest, TurnedAway
from hex_tui.server.hall import Hall
from hex_tui.server.hosted_game import HostedGameScreen
from hex_tui.server.lobby import LobbyScreen
from hex_tui.server.remote_screen import RemoteScreen
from hex_tui.text import to_ascii
from hex_tui.ui.app import HexApp
from hex_tui.ui.look import Look, colour_depth
from hex_tui.ui.screens.dialog import Notice
from hex_tui.ui.textual_internals import LEAVE_SCREEN

USAGE = "the commands are: join NAME [CODE], sgf NAME [all], or none for the lobby"

log = logging.getLogger(__name__)


class GameChannel(asyncssh.SSHServerSession[bytes]):
    def __init__(
        self,
        hall: Hall,
        label: str,
        identify: Callable[[], Guest],
        on_end: Callable[["GameChannel"], None],
    ) -> None:
        self._hall, self._label, self._identify, self._on_end = hall, label, identify, on_end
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
                    self._write(self._hall.find(name).latest_game())
                    self._channel.exit(0)
                case ["sgf", name, "all"]:
                    self._write(self._hall.find(name).all_games())
                    self._channel.exit(0)
                case []:
                    self._open_screen(self._identify(), None, ascii_only)
                case ["join", name]:
                    self._open_screen(self._identify(), name, ascii_only)
                case ["join", name, code]:
                    guest = self._identify().with_code(code)
                    if not self._hall.find(name).seats_of(guest):
                        raise TurnedAway("that code has no seat at this table")
                    self._open_screen(guest, name, ascii_only)
                case _:
                    raise TurnedAway(USAGE)
        except HexError as refusal:
            self._finish(str(refusal))

    def _look(self, ascii_only: bool) -> Look:
        term = self._channel.get_terminal_type()
        if term is None or term == "dumb":
            raise TurnedAway("the game needs a terminal with cursor movement; use ssh -t")
        sent = {name: str(value) for name, value in self._channel.get_environment().items()}
        # Many clients send no locale, and nearly all of those speak UTF-8.
        locale = sent.get("LC_ALL") or sent.get("LC_CTYPE") or sent.get("LANG") or "utf8"
        is_ascii = "utf8" not in locale.lower().replace("-", "") or term.startswith("vt")
        return Look(colour_depth({**sent, "TERM": term}), ascii_only or is_ascii)

    def _open_screen(self, guest: Guest, table_name: str | None, ascii_only: bool) -> None:
        hall, limits, look = self._hall, self._hall.limits, self._look(ascii_only)
        columns, rows = self._channel.get_terminal_size()[:2]
        if table_name:
            hall.find_or_create(table_name)

        def start(app: HexApp) -> None:
            # An empty table may have made way for another since the check above.
            hosted = hall.find_or_create(table_name) if table_name else None
            app.open(HostedGameScreen(hall, hosted, guest) if hosted else LobbyScreen(hall, guest))
            if columns > limits.columns or rows > limits.rows:
                text = f"This server draws at most {limits.columns}x{limits.rows} characters."
                app.open(Notice("A very large terminal", text))

        self.screen = RemoteScreen(self._label, start, look, (columns, rows), self._write, limits)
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
