"""Reads and writes the comment on a move."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.widgets import TextArea

from hex_tui.text import printable_lines
from hex_tui.ui.common.dialog import Dialog
from hex_tui.ui.common.fields import button

_DRAFT_SECONDS = 0.5


class CommentDialog(Dialog[str]):
    """However it closes, what was typed is kept: it can be undone like any edit.

    `keep_draft` hears the text soon after each change, in case the program ends first.
    """

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,ctrl+s", "close", "Done")]

    def __init__(self, title: str, comment: str, keep_draft: Callable[[str], None]) -> None:
        super().__init__(title)
        self._keep_draft = keep_draft
        self._shown = printable_lines(comment)
        self._area = TextArea(self._shown, compact=True, highlight_cursor_line=False)
        self._drafted = self._shown

    def body(self) -> ComposeResult:
        yield self._area
        yield HorizontalGroup(button("Done", "screen.close"), classes="buttons")

    def on_mount(self) -> None:
        self._area.move_cursor(self._area.document.end)
        self.set_interval(_DRAFT_SECONDS, self._draft)

    def on_unmount(self) -> None:
        self._draft()

    def _draft(self) -> None:
        if self._area.text != self._drafted:
            self._drafted = self._area.text
            self._keep_draft(self._drafted.strip())

    def action_close(self, result: str | None = None) -> None:
        self._draft()
        text = self._area.text
        super().action_close(None if text == self._shown else text.strip())
