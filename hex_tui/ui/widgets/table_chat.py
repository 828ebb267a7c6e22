"""A table's chat, beside its board."""

from textual import events
from textual.message import Message

from hex_tui.club.visit import Visit
from hex_tui.ui.widgets.chat_log import ChatLog

# With less room than this, a new line is also said where the screen says things.
_LEAST_AREA = 60


class TableChat(ChatLog):
    class Changed(Message, bubble=False):
        pass

    def __init__(self, visit: Visit) -> None:
        super().__init__(classes="panel")
        self.border_title, self._visit = "Chat", visit
        self.show(visit.chat_lines)
        self.display = bool(self.lines)

    def on_mount(self) -> None:
        self._visit.table.chat.changed.connect(self._hear)

    def on_unmount(self) -> None:
        self._visit.table.chat.changed.disconnect(self._hear)

    def _hear(self) -> None:
        self.post_message(self.Changed())

    def on_table_chat_changed(self) -> None:
        before, lines = self.lines[-1:], self._visit.chat_lines
        self.show(lines)
        self.display = bool(lines)
        if lines and lines[-1:] != before:
            self.call_after_refresh(self._say_if_cramped)

    def _say_if_cramped(self) -> None:
        is_seen = self.screen.is_current and self.size.area >= _LEAST_AREA
        if self.lines and not is_seen and (say := getattr(self.app, "say", None)):
            say(f"{self.lines[-1].label}: {self.lines[-1].text}")

    async def on_click(self, event: events.Click) -> None:  # type: ignore[override]
        event.prevent_default()
        await self.run_action("app.talk")
