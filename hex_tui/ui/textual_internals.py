"""The one module that touches Textual's private API. pyproject.toml pins the tested range."""

import asyncio
import codecs
import contextlib
import os
import re
import select
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from rich.console import Console, RenderableType
from textual._compositor import ChopsUpdate, CompositorUpdate, LayoutUpdate
from textual._styles_cache import StylesCache
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver
from textual.events import Resize
from textual.geometry import Size
from textual.message import Message
from textual.messages import ExitApp
from textual.screen import Screen

from hex_tui.ui.painter import Painter

ESCAPE_DELAY = 0.08

_BARE_ESCAPE = re.compile("\x1b(?=[^[O])")
_UNAMBIGUOUS_ESCAPE = "\x1b[27u"


class InputDecoder:
    """Bytes to events. Unlike the stock path it survives invalid UTF-8, and does not merge an
    Escape with the key typed straight after it. Call `tick` `ESCAPE_DELAY` after the last input.
    """

    def __init__(self) -> None:
        self._decode = codecs.getincrementaldecoder("utf-8")("ignore").decode
        self._parser = XTermParser()
        self._escape_since: float | None = None

    def feed(self, data: bytes) -> list[Message]:
        text = "\x1b" * (self._escape_since is not None) + self._decode(data)
        text = _BARE_ESCAPE.sub(_UNAMBIGUOUS_ESCAPE, text)
        self._escape_since = time.monotonic() if text.endswith("\x1b") else None
        return self._parse(text.removesuffix("\x1b"))

    def tick(self) -> list[Message]:
        since = self._escape_since
        if since is not None and time.monotonic() - since >= ESCAPE_DELAY:
            self._escape_since = None
            return self._parse(_UNAMBIGUOUS_ESCAPE)
        return list(self._parser.tick())

    def _parse(self, text: str) -> list[Message]:
        messages: list[Message] = []
        try:
            if text:
                messages.extend(self._parser.feed(text))
        except (ValueError, OverflowError, ArithmeticError):
            # A sequence with an absurd number in it ends the parser's generator.
            self._parser = XTermParser()
        return messages


def forget_closed_screens() -> None:
    """A cache on a method of Textual's keeps the lines of the last 1,024 widgets alive."""
    StylesCache.get_inner_outer.cache_clear()


class _Painted(CompositorUpdate):
    def __init__(self, sequences: str) -> None:
        self._sequences = sequences

    def render_segments(self, console: Console) -> str:
        return self._sequences


class PaintedApp(App[None]):
    """Sends its frames through a `Painter`; Textual would repaint from each widget's left edge."""

    def __init__(self, painter: Painter, driver_class: type[Driver] | None) -> None:
        super().__init__(driver_class=driver_class, ansi_color=True)
        self.painter = painter
        # The painter decides about colour. Textual's filters would go by this process's NO_COLOR.
        self._filters = []

    async def _process_messages(self, *arguments: Any, **options: Any) -> None:
        # From Python 3.12 Textual makes the whole loop's tasks eager, and asyncssh's key logins
        # then never finish.
        asyncio.get_running_loop().set_task_factory(None)
        await super()._process_messages(*arguments, **options)

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        update: Any = renderable
        if self._running and not self._batch_count and not self.is_headless:
            if isinstance(update, LayoutUpdate):
                for y, strips in enumerate(update.strips, update.region.y):
                    self.painter.draw(update.region.x, y, (s for strip in strips for s in strip))
            elif isinstance(update, ChopsUpdate):
                for y in sorted({y for y, _, _ in update.spans}):
                    for x, strip in update.chops[y].items():
                        self.painter.draw(x, y, strip or ())
            sequences = self.painter.flush()
            update = _Painted(sequences) if sequences else None
        super()._display(screen, update)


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
        self._send, self._initial_size = write, Size(*initial_size)

    def write(self, data: str) -> None:
        self._send(data)

    def start_application_mode(self) -> None:
        self._send(_ENTER_SCREEN)
        self._app.post_message(Resize(self._initial_size, self._initial_size))

    def disable_input(self) -> None:
        pass

    def stop_application_mode(self) -> None:
        pass


def share_process(app: App[Any], on_crash: Callable[[BaseException], None]) -> None:
    """Stop one of many apps from taking over the process's output, or printing its crash there."""
    internals: Any = app
    internals._capture_stdout, internals._capture_stderr = sys.stdout, sys.stderr

    def crash(error: Exception) -> None:
        on_crash(error)
        internals._return_code = 1
        internals._close_messages_no_wait()

    internals._handle_exception = crash


class _Screenful:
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
            self._file = _Screenful()  # type: ignore[assignment,unused-ignore]
            super().start_application_mode()  # type: ignore[no-untyped-call,unused-ignore]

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
