"""What every screen shares: commands, clicks on spans, and redrawing after each input."""

from collections.abc import Iterable
from typing import cast

from textual.app import ComposeResult
from textual.events import MouseDown
from textual.screen import Screen

from hex_tui.ui.app import HexApp
from hex_tui.ui.commands import Command
from hex_tui.ui.palettes import Palette
from hex_tui.ui.spans import Action
from hex_tui.ui.widgets.canvas import Canvas


class BaseScreen(Screen[None]):
    """Subclasses keep their state in plain attributes, `place` their widgets and `draw` them."""

    def __init__(self, canvases: Iterable[Canvas]) -> None:
        super().__init__()
        self.canvases = list(canvases)
        self.released = False

    @property
    def host(self) -> HexApp:
        return cast(HexApp, self.app)

    @property
    def palette(self) -> Palette:
        return self.host.palette

    @property
    def on_top(self) -> bool:
        return self.host.screens[-1:] == [self]

    def compose(self) -> ComposeResult:
        self.rearrange()
        yield from self.canvases

    def on_resize(self) -> None:
        self.rearrange()

    def on_mouse_down(self, event: MouseDown) -> None:
        # Textual's Pilot hands its clicks straight to a screen; real ones come through the app.
        self.click(event.screen_x, event.screen_y)

    def on_unmount(self) -> None:
        self.release()

    def rearrange(self) -> None:
        if not self.is_modal:
            self.styles.background = self.palette.background or "ansi_default"
        self.place(*self.host.size)
        self.redraw()

    def redraw(self) -> None:
        if not self.released:
            self.draw()

    def place(self, width: int, height: int) -> None:
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def commands(self) -> list[Command]:
        return []

    def perform(self, action: Action) -> None:
        action()
        self.redraw()

    def press(self, key: str) -> None:
        for command in self.commands():
            if key in command.keys and command.run:
                self.perform(command.run)
                return

    def click(self, x: int, y: int) -> None:
        canvas = next((each for each in self.canvases[::-1] if each.covers(x, y)), None)
        if canvas and (action := canvas.action_at(x, y)):
            self.perform(action)

    def hover(self, x: int, y: int) -> None:
        pass

    def wheel(self, steps: int) -> None:
        pass

    def paste(self, text: str) -> None:
        pass

    def close(self) -> None:
        self.host.close(self)

    def hidden(self) -> None:
        """Called when another screen is about to fill the terminal."""

    def uncovered(self) -> None:
        """Called when the screen above this one has closed."""
        self.redraw()

    def release(self) -> None:
        """Called on closing, perhaps twice. Stop whatever works on the screen's behalf."""
        self.released = True
