"""The Textual app: a stack of screens, the look they share, and input in strict order."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from textual import events
from textual.driver import Driver

from hex_tui.ui.look import Look
from hex_tui.ui.painter import Painter
from hex_tui.ui.palettes import Palette, palette_for
from hex_tui.ui.textual_internals import PaintedApp, forget_closed_screens

if TYPE_CHECKING:
    from hex_tui.ui.screens.base import BaseScreen

# Enter typed before the terminal is in raw mode arrives as a line feed.
_KEY_ALIASES = {"ctrl+j": "enter", "ctrl+h": "backspace"}


class HexApp(PaintedApp):
    """`start` opens the first screen; `on_look` hears of each change to the look."""

    CSS_PATH = "styles.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(
        self,
        start: Callable[["HexApp"], None],
        look: Look,
        on_look: Callable[[Look], None] = lambda look: None,
        driver_class: type[Driver] | None = None,
    ) -> None:
        super().__init__(Painter(look.depth, look.ascii), driver_class)
        self.look = look
        self._start = start
        self._on_look_changed = on_look
        self._mounting: list[Awaitable[object]] = []
        self._leaving = False
        # Printed on the ordinary screen after the app has ended.
        self.parting_words = ""
        # Ours, bottom first. Beneath them lies Textual's blank default screen.
        self.screens: list[BaseScreen] = []

    @property
    def palette(self) -> Palette:
        return palette_for(self.look)

    def on_mount(self) -> None:
        self._start(self)

    def open(self, screen: "BaseScreen") -> None:
        if not screen.is_modal:
            for beneath in self.screens:
                beneath.hidden()
        self.screens.append(screen)
        self._mounting.append(self.push_screen(screen))

    def replace(self, old: "BaseScreen", new: "BaseScreen") -> None:
        while old in self.screens:
            self._pop()
        self.open(new)

    def close(self, screen: "BaseScreen") -> None:
        """Close a screen and all above it. Closing the last one leaves the app."""
        if screen not in self.screens:
            return
        if screen is self.screens[0]:
            self.leave()
            return
        while screen in self.screens:
            self._pop()
        self.screens[-1].uncovered()

    def open_alone(self, screen: "BaseScreen") -> None:
        """Open a screen in place of all the others."""
        while self.screens:
            self._pop()
        self.open(screen)

    def leave(self) -> None:
        self._leaving = True
        self.exit()

    def set_look(self, look: Look) -> None:
        self.look = look
        for screen in self.screens:
            screen.rearrange()
        self._on_look_changed(look)

    def repaint(self) -> None:
        """Write the whole screen again, for a terminal whose contents are unknown."""
        self.painter.forget()
        for screen in self.screens:
            screen.refresh()

    def _pop(self) -> None:
        self.screens.pop().release()
        self.pop_screen()
        forget_closed_screens()

    async def on_event(self, event: events.Event) -> None:
        # Textual queues input per widget, so a key typed ahead could reach a screen that is
        # about to be covered. Here each input is handled in full before the next is looked at.
        if isinstance(event, events.InputEvent | events.Paste):
            while self._mounting:
                await self._mounting.pop(0)
            if self.screens and not self._leaving and not event.is_forwarded:
                self._dispatch_input(event, self.screens[-1])
                # A burst of input must not keep other apps in this process waiting.
                await asyncio.sleep(0)
            return
        if isinstance(event, events.Resize):
            self.painter.forget(event.size)
            self.repaint()
        await super().on_event(event)

    def _dispatch_input(self, event: events.Event, screen: "BaseScreen") -> None:
        if isinstance(event, events.Key):
            key = event.character if event.is_printable and event.character else event.key
            if key == "ctrl+c":
                self.leave()
            elif key == "ctrl+l":
                self.repaint()
            else:
                screen.press(_KEY_ALIASES.get(key, key))
        elif isinstance(event, events.Paste):
            screen.paste(event.text)
        elif isinstance(event, events.MouseDown) and event.button == 1:
            screen.click(event.x, event.y)
        elif isinstance(event, events.MouseMove):
            screen.hover(event.x, event.y)
        elif isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
            screen.wheel(-1 if isinstance(event, events.MouseScrollUp) else 1)
