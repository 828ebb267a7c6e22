"""The one module that touches Textual's private API. pyproject.toml pins the tested range."""

import codecs
import contextlib
import os
import re
import select
import sys
import time
from typing import Any

from rich.console import Console, RenderableType
from textual._compositor import ChopsUpdate, CompositorUpdate, LayoutUpdate
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver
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
            self._file = _Screenful()  # type: ignore[assignment]
            super().start_application_mode()  # type: ignore[no-untyped-call]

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
