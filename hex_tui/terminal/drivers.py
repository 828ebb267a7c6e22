"""Drivers for this process's own terminal, and for one across a connection."""

import contextlib
import os
import re
import select
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from textual.app import App
from textual.driver import Driver
from textual.events import Resize
from textual.geometry import Size
from textual.messages import ExitApp

from hex_tui.terminal.decoding import ESCAPE_DELAY, InputDecoder

_KITTY_FLAGS, _REPORT_BASE_KEYS = re.compile(r"\x1b\[>(\d+)u"), 4
_ENTER_SCREEN = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1000h\x1b[?1003h\x1b[?1006h\x1b[?2004h"
LEAVE_SCREEN = "\x1b[m\x1b[?2004l\x1b[?1006l\x1b[?1003l\x1b[?1000l\x1b[?7h\x1b[?25h\x1b[?1049l"


def remote_driver(write: Callable[[str], None], size: tuple[int, int]) -> type[Driver]:
    """A driver for a terminal across a connection. Its owner posts input to the app, and
    writes `LEAVE_SCREEN` when the app has ended, however it ended.
    """
    return cast("type[Driver]", partial(_RemoteDriver, write, size))


class _RemoteDriver(Driver):
    def __init__(
        self,
        write: Callable[[str], None],
        initial_size: tuple[int, int],
        app: App[Any],
        **options: Any,
    ) -> None:
        super().__init__(app, **options)
        self._send, self._post = write, app.post_message
        self._initial_size = Size(*initial_size)

    def write(self, data: str) -> None:
        self._send(data)

    def start_application_mode(self) -> None:
        self._send(_ENTER_SCREEN)
        self._post(Resize(self._initial_size, self._initial_size))

    def disable_input(self) -> None:
        pass

    def stop_application_mode(self) -> None:
        pass


class _StandardOutput:
    """Standard output, for a terminal that may hang up: the writer thread must not die."""

    def write(self, text: str) -> None:
        data = text.encode("utf-8", "replace")
        with contextlib.suppress(OSError):
            while data:
                data = data[os.write(1, data) :]

    def flush(self) -> None:
        pass


def terminal_driver() -> type[Driver] | None:
    """The driver for this process's own terminal, or None for Textual's default."""
    if sys.platform == "win32":
        return None
    from textual.drivers.linux_driver import LinuxDriver

    class TerminalDriver(LinuxDriver):
        def start_application_mode(self) -> None:
            self._file = _StandardOutput()  # type: ignore[assignment,unused-ignore]
            super().start_application_mode()  # type: ignore[no-untyped-call,unused-ignore]

        def stop_application_mode(self) -> None:
            self.write("\x1b[m")
            super().stop_application_mode()

        def write(self, data: str) -> None:
            if flags := _KITTY_FLAGS.fullmatch(data):
                data = f"\x1b[>{int(flags[1]) | _REPORT_BASE_KEYS}u"
            super().write(data)

        def run_input_thread(self) -> None:
            decoder = InputDecoder()
            while not self.exit_event.is_set():
                messages = []
                if select.select([self.fileno], [], [], ESCAPE_DELAY / 2)[0]:
                    try:
                        data = os.read(self.fileno, 4096)
                    except OSError:
                        data = b""
                    if not data:
                        self.send_message(ExitApp())
                        return
                    messages = decoder.feed(data)
                for message in messages or decoder.tick():
                    self.process_message(message)

    return TerminalDriver
