"""A chat to read and to type in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import Input

from hex_tui.club.chat import LONGEST_LINE
from hex_tui.engine import HexError
from hex_tui.text import sentence
from hex_tui.ui.club.chat_log import ChatLog
from hex_tui.ui.common.fields import text_field


class ChatBox(Vertical):
    """`send` returns what to tell the sender, if anything, or raises a `HexError`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "page(1)", "Earlier", key_display="↑↓"),
        Binding("down", "page(-1)", show=False),
        Binding("pageup", "page(5)", show=False),
        Binding("pagedown", "page(-5)", show=False),
    ]

    @dataclass
    class Sent(Message):
        answer: str

    def __init__(self, send: Callable[[str], str], invitation: str, classes: str = "") -> None:
        super().__init__(classes=classes)
        self._send = send
        self.history = ChatLog("Nothing has been said yet.")
        self.entry = text_field("", invitation, LONGEST_LINE)
        self.entry.select_on_focus = False

    def compose(self) -> ComposeResult:
        yield self.history
        yield self.entry

    def action_page(self, lines: int) -> None:
        self.history.page(lines)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        try:
            answer = self._send(event.value)
            self.entry.clear()
        except HexError as refusal:
            answer = sentence(refusal)
        self.post_message(self.Sent(answer))
