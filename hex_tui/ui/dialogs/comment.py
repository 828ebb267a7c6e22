"""Reads and writes the comment on a move."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.widgets import TextArea

from hex_tui.text import printable
from hex_tui.ui.dialogs.base import Dialog
from hex_tui.ui.widgets.fields import button


class CommentDialog(Dialog[str]):
    """However it closes, what was typed is kept: it can be undone like any edit."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,ctrl+s", "close", "Done")]

    def __init__(self, title: str, comment: str) -> None:
        super().__init__(title)
        self._shown = "\n".join(map(printable, comment.splitlines()))
        self._area = TextArea(self._shown, compact=True, highlight_cursor_line=False)

    def body(self) -> ComposeResult:
        yield self._area
        yield HorizontalGroup(button("Done", "screen.close"), classes="buttons")

    def on_mount(self) -> None:
        self._area.move_cursor(self._area.document.end)

    def action_close(self, result: str | None = None) -> None:
        text = self._area.text
        super().action_close(None if text == self._shown else text.strip())
