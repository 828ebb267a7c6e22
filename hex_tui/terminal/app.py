"""An app that writes through a painter, takes input in order, and can share its process."""

import asyncio
import sys
from collections.abc import Callable
from typing import Any, ClassVar

from rich.console import Console, RenderableType
from textual import events
from textual._compositor import ChopsUpdate, CompositorUpdate, LayoutUpdate
from textual._styles_cache import StylesCache
from textual.app import App
from textual.css.model import RuleSet
from textual.css.stylesheet import Stylesheet
from textual.driver import Driver
from textual.screen import Screen

from hex_tui.terminal.capabilities import Capabilities
from hex_tui.terminal.ordering import InputQueue
from hex_tui.terminal.painter import Painter

# A frame up to this long cannot tear, and goes out without Textual's codes around it.
_SMALL_FRAME = 1000


def forget_closed_screens() -> None:
    """A cache on a method of Textual's keeps the lines of the last 1,024 widgets alive."""
    StylesCache.get_inner_outer.cache_clear()


class _Painted(CompositorUpdate):
    def __init__(self, sequences: str) -> None:
        self._sequences = sequences

    def render_segments(self, console: Console) -> str:
        return self._sequences


class _SharedStylesheet(Stylesheet):
    """Parses each source once for each theme, however many apps this process runs."""

    _parsed: ClassVar[dict[tuple[object, ...], list[RuleSet]]] = {}

    def _parse_rules(self, *source: Any, **options: Any) -> list[RuleSet]:
        key = (*self._variables.values(), *source, *options.values())
        if key not in self._parsed:
            self._parsed[key] = super()._parse_rules(*source, **options)
        return self._parsed[key]

    def reparse(self) -> None:
        self.parse()


class TerminalApp(App[None]):
    def __init__(self, capabilities: Capabilities, driver: type[Driver] | None = None) -> None:
        super().__init__(driver_class=driver)
        self.capabilities = capabilities
        self.painter = Painter(capabilities)
        self.input_queue = InputQueue(self)
        # The painter decides about colour. Textual would go by this process's NO_COLOR.
        self._filters, self.no_color = [], False
        # Both would write while nobody is typing.
        self._disable_tooltips, self.animation_level = True, "none"

    def start_with_theme(self, name: str) -> None:
        """Before running. Setting `theme` would parse every style twice."""
        self.set_reactive(App.theme, name)
        self.stylesheet = _SharedStylesheet(variables=self.get_css_variables())

    def share_process(self, on_crash: Callable[[BaseException], None]) -> None:
        """As one of many apps, neither take over the process's output nor print a crash there."""
        internals: Any = self
        internals._capture_stdout, internals._capture_stderr = sys.stdout, sys.stderr

        def crash(error: Exception) -> None:
            on_crash(error)
            self._return_code, self._exit = 1, True
            self._close_messages_no_wait()

        internals._handle_exception = crash

    def repaint(self) -> None:
        """Write the whole screen again, for a terminal whose contents are unknown."""
        self.painter.forget()
        if self.screen_stack:
            self.screen.refresh()

    def simulate_key(self, key: str) -> None:
        """A click in the footer takes the click's place among the input."""
        self.input_queue.put_first(events.Key(key, None))

    def _set_pointer_shape(self, shape: str) -> None:
        """Few terminals know this code, and some print it."""

    async def on_event(self, event: events.Event) -> None:
        if self.input_queue.holds_back(event):
            return
        if isinstance(event, events.Resize):
            self.painter.forget(event.size)
            self.repaint()
        elif isinstance(event, Driver.SignalResume):
            self.repaint()
        # Losing the window's focus would take it from the widget too, and cost a repaint.
        if not isinstance(event, events.AppBlur):
            await super().on_event(event)

    async def _process_messages(self, *arguments: Any, **options: Any) -> None:
        # From Python 3.12 Textual makes the whole loop's tasks eager, and asyncssh's key logins
        # then never finish.
        asyncio.get_running_loop().set_task_factory(None)
        # Unlike a widget, an app does not note its task, which the input queue waits on.
        self._task = asyncio.current_task()
        try:
            await super()._process_messages(*arguments, **options)
        finally:
            self.input_queue.close()

    async def _replace_screen(self, screen: Screen[Any]) -> Screen[Any]:
        await super()._replace_screen(screen)
        forget_closed_screens()
        return screen

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        sequences = ""
        if self._running and not self._batch_count and self._driver:
            sequences = self._paint(renderable)
            # An input method's window follows the cursor, so Textual must place it in a field.
            is_typing = hasattr(screen.focused, "cursor_blink")
            if 0 < len(sequences) <= _SMALL_FRAME and not is_typing:
                self._driver.write(sequences)
                self._driver.flush()
                sequences = ""
        update: Any = _Painted(sequences) if sequences else None
        super()._display(screen, update)

    def _paint(self, update: object) -> str:
        """Textual would repaint each changed line from the widget's left edge."""
        if isinstance(update, LayoutUpdate):
            for y, strips in enumerate(update.strips, update.region.y):
                self.painter.draw(update.region.x, y, (s for strip in strips for s in strip))
        elif isinstance(update, ChopsUpdate):
            for y, start, end in update.spans:
                for x, strip in update.chops[y].items():
                    if strip and x < end and x + strip.cell_length > start:
                        self.painter.draw(x, y, strip)
        return self.painter.flush()
