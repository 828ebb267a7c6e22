"""A table's chat, in full, with a line to type in."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from hex_tui.club.tables.visit import Visit
from hex_tui.ui.club.chat_box import ChatBox
from hex_tui.ui.common.dialog import Dialog
from hex_tui.ui.common.panels import Panel


class ChatDialog(Dialog[None]):
    """Closes when a line has been sent, so that the next key is the game's."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "Close")]

    def __init__(self, visit: Visit, send: Callable[[str], str]) -> None:
        super().__init__("Spectators' chat" if visit.is_unheard_by_players else "Chat")
        if visit.is_unheard_by_players:
            self.frame.border_subtitle = "the players see it after the game"
        self._visit, self._answer = visit, Panel(id="answer")
        self._box = ChatBox(send, "Say something, or /mute NAME")

    def body(self) -> ComposeResult:
        yield self._box
        yield self._answer

    def on_mount(self) -> None:
        self._visit.chat.changed.connect(self._hear)
        self.on_screen_resume()

    def on_unmount(self) -> None:
        self._visit.chat.changed.disconnect(self._hear)

    def on_screen_resume(self) -> None:
        self._box.history.show(self._visit.chat_lines)

    def _hear(self) -> None:
        self.call_later(self.on_screen_resume)

    def on_chat_box_sent(self, event: ChatBox.Sent) -> None:
        self._answer.show(event.answer)
        self.on_screen_resume()
        if not event.answer:
            self.action_close()
