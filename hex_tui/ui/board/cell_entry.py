"""A line in place of the footer, for typing a cell's name."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import Input


class CellEntry(Input):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", show=False)]

    def __init__(self) -> None:
        placeholder = "Type a cell, like f6, then Enter"
        super().__init__("", placeholder, restrict="[^/]*", max_length=12, compact=True)
        self.add_class("footer")

    def action_close(self) -> None:
        self.screen.focus_next("BoardView")
        self.display, self.value = False, ""

    def action_delete_left(self) -> None:
        if self.value:
            super().action_delete_left()
        else:
            self.action_close()

    def on_blur(self) -> None:
        self.display, self.value = False, ""
