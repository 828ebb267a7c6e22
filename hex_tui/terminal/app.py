"""An app that writes through a painter, takes input in order, and can share its process."""

import asyncio
import sys
from collections.abc import Callable, Iterable
from typing import Any, cast
from weakref import WeakSet

from rich.console import Console, RenderableType
from textual import events
from textual._compositor import CompositorUpdate
from textual._styles_cache import StylesCache
from textual.app import App
from textual.dom import DOMNode
from textual.driver import Driver
from textual.geometry import Offset, Region
from textual.screen import Screen
from textual.widget import Widget

from hex_tui.terminal.capabilities import Capabilities
from hex_tui.terminal.compositing import PatchCompositor, Patches
from hex_tui.terminal.ordering import InputQueue
from hex_tui.terminal.painter import Painter
from hex_tui.terminal.styling import SharedStylesheet

# A frame up to this long cannot tear, and goes out without Textual's codes around it.
_SMALL_FRAME = 1000
# Turns of the event loop for which a frame may wait for a busy app.
_MOST_TURNS = 200


def forget_closed_screens() -> None:
    """A cache on a method of Textual's keeps the lines of the last 1,024 widgets alive."""
    StylesCache.get_inner_outer.cache_clear()


def _is_typing(screen: Screen[Any]) -> bool:
    """An input method's window follows the cursor, so Textual must place it in a field."""
    return hasattr(screen.focused, "cursor_blink")


class _Painted(CompositorUpdate):
    def __init__(self, sequences: str) -> None:
        self._sequences = sequences

    def render_segments(self, console: Console) -> str:
        return self._sequences


class TerminalApp(App[None]):
    def __init__(self, capabilities: Capabilities, driver: type[Driver] | None = None) -> None:
        super().__init__(driver_class=driver)
        self.capabilities = capabilities
        self.painter = Painter(capabilities)
        self.input_queue = InputQueue(self)
        self._ever_mounted: WeakSet[Widget] = WeakSet()
        self._is_shared = self._frame_is_due = self._frame_waits = False
        # The painter decides about colour. Textual would go by this process's NO_COLOR.
        self._filters, self.no_color = [], False
        # Both would write while nobody is typing.
        self._disable_tooltips, self.animation_level = True, "none"

    def start_with_theme(self, name: str) -> None:
        """Before running. Setting `theme` would parse every style twice."""
        self.set_reactive(App.theme, name)
        self.stylesheet = SharedStylesheet(variables=self.get_css_variables())

    def share_process(self, on_crash: Callable[[BaseException], None]) -> None:
        """As one of many apps, neither take over the process's output nor print a crash there."""
        internals: Any = self
        self._is_shared = True
        # It never notifies, so its screens need no rack for toasts.
        self._disable_notifications = True
        internals._capture_stdout, internals._capture_stderr = sys.stdout, sys.stderr

        def crash(error: Exception) -> None:
            on_crash(error)
            self._return_code, self._exit = 1, True
            self._close_messages_no_wait()

        internals._handle_exception = crash

    def dismantle(self) -> None:
        """Long after it has ended. Its parts refer to each other, so without this they would wait
        for a full garbage collection, which stops a busy server for a second.
        """
        nodes: list[DOMNode] = [*self._ever_mounted, self]
        parts = [styles.node for node in nodes for styles in node._component_styles.values()]
        for node in [*nodes, *(part for part in parts if part is not None)]:
            vars(node).clear()
            # A message that is still posted to it goes nowhere.
            node._closing = node._closed = True

    def _register(self, parent: DOMNode, *widgets: Widget, **options: Any) -> list[Widget]:
        self._ever_mounted.update(widgets)
        for screen in widgets:
            if isinstance(screen, Screen) and not isinstance(screen._compositor, PatchCompositor):
                screen._compositor = PatchCompositor(self._puts_off_frame)
        return super()._register(parent, *widgets, **options)

    def _puts_off_frame(self) -> bool:
        """A screen that is opening would be drawn several times over, at the others' expense."""
        if not self._is_shared or self._frame_is_due:
            return False
        if not self._frame_waits and not self.input_queue.is_at_rest():
            self._frame_waits = True
            asyncio.get_running_loop().call_soon(self._draw_when_at_rest, _MOST_TURNS)
        return self._frame_waits

    def _draw_when_at_rest(self, turns: int) -> None:
        loop = asyncio.get_running_loop()
        if self._batch_count and not self._exit:
            # A frame drawn now would be thrown away.
            loop.call_later(0.01, self._draw_when_at_rest, turns)
            return
        if turns and not self.input_queue.is_at_rest():
            loop.call_soon(self._draw_when_at_rest, turns - 1)
            return
        self._frame_waits = False
        try:
            if self.screen_stack and not self._exit:
                self._draw_frame()
        except Exception as error:  # noqa: BLE001
            self._handle_exception(error)

    def _draw_frame(self) -> None:
        self._frame_is_due = True
        try:
            self.screen._on_timer_update()
            if self.screen._compositor._dirty_regions:
                self.screen._compositor_refresh()
        finally:
            self._frame_is_due = False

    def repaint(self) -> None:
        """Write the whole screen again, for a terminal whose contents are unknown."""
        self.painter.forget()
        if self.screen_stack:
            self.screen.refresh()

    def _idle_compositor_of(self, widget: Widget) -> PatchCompositor | None:
        """That of the top screen, if it shows the widget and has no frame coming anyway."""
        screen = self.screen
        compositor = screen._compositor
        if self._batch_count or self._frame_waits or widget._repaint_required:
            return None
        if screen._layout_required or screen._dirty_widgets or compositor._dirty_regions:
            return None
        is_shown = isinstance(compositor, PatchCompositor) and widget in compositor.visible_widgets
        return cast(PatchCompositor, compositor) if is_shown else None

    def refresh_now(self, widget: Widget, *regions: Region) -> None:
        """Like `refresh` for a widget with `render_part`, without its round of messages."""
        if (compositor := self._idle_compositor_of(widget)) is not None:
            self._display(self.screen, compositor.patches_for(widget, regions))
        else:
            widget.refresh(*regions)

    def draw_now(self) -> None:
        """What has been refreshed, unless it needs a new layout, without a round of messages.

        Each message waits its turn behind the work of every other app in the process.
        """
        screen = self.screen
        nodes: Iterable[Any] = self._registry
        if self._batch_count or any(widget._layout_required for widget in nodes):
            return
        for widget in screen._compositor.visible_widgets:
            if widget._repaint_required and widget is not screen:
                widget._repaint_required = False
                screen._dirty_widgets.add(widget)
        self._draw_frame()

    def retype(self, widget: Widget, x: int, y: int, text: str) -> None:
        """Like `refresh`, when only this ASCII text has changed, and not its style.

        It takes a fifth of the work, which tells when a server has 200 clocks running.
        """
        compositor = self._idle_compositor_of(widget)
        x, y = widget.content_region.offset + Offset(x, y)
        is_seen = compositor is not None and compositor.shows(widget, y, x, x + len(text))
        if is_seen and self.painter.retype(x, y, text):
            widget._set_dirty()
            self._display(self.screen, None)
        else:
            widget.refresh()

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

    def _display(self, screen: Screen[Any], renderable: RenderableType | Patches | None) -> None:
        sequences = ""
        if self._running and not self._batch_count and self._driver:
            sequences = self._paint(renderable)
            if 0 < len(sequences) <= _SMALL_FRAME and not _is_typing(screen):
                self._driver.write(sequences)
                self._driver.flush()
                sequences = ""
        update: Any = _Painted(sequences) if sequences else None
        super()._display(screen, update)

    def _paint(self, update: object) -> str:
        """Textual would repaint each changed line from the widget's left edge."""
        for y, x, segments in update.patches if isinstance(update, Patches) else ():
            self.painter.draw(x, y, segments)
        return self.painter.flush()
