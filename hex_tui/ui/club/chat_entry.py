"""A line in place of the footer, for saying something without covering the board."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.reactive import reactive
from textual.widgets import Input

from hex_tui.club.chat import LONGEST_LINE


class ChatEntry(Input):
    """What was typed stays for next time, unless `send` returns."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close", show=False),
        Binding("up,pageup", "app.talk(True)", show=False),
    ]

    # An `Input` would have the whole screen laid out again for each character.
    virtual_size = reactive(Size(0, 0), layout=False)

    def __init__(self, send: Callable[[str], None]) -> None:
        super().__init__(max_length=LONGEST_LINE, compact=True, select_on_focus=False)
        self.add_class("footer")
        self._send = send

    def open(self, invitation: str) -> None:
        self.placeholder, self.display = invitation, True
        self.screen.set_focus(self)

    def action_close(self) -> None:
        self.screen.focus_next("BoardView")
        self.display = False

    async def action_submit(self) -> None:
        self._send(self.value)
        self.clear()
        self.action_close()

    def on_blur(self) -> None:
        if self.screen.focused is not self:
            self.display = False
