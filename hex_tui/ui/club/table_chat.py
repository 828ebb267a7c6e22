"""A table's chat, beside its board."""

from textual import events, getters
from textual.message import Message

from hex_tui.club.tables.visit import Visit
from hex_tui.ui.club.chat_log import ChatLog
from hex_tui.ui.common.display import DisplayApp

# With less room than this, a new line is also said where the screen says things.
_LEAST_AREA = 60


class TableChat(ChatLog):
    app = getters.app(DisplayApp)

    class Changed(Message, bubble=False):
        pass

    def __init__(self, visit: Visit) -> None:
        super().__init__(classes="panel")
        self.border_title, self._visit = "Chat", visit

    def on_mount(self) -> None:
        self._visit.chat.changed.connect(self._hear)
        self._catch_up()

    def on_unmount(self) -> None:
        self._visit.chat.changed.disconnect(self._hear)

    def _hear(self) -> None:
        self.post_message(self.Changed())

    def _catch_up(self) -> None:
        self.show(self._visit.chat_lines)
        self.display = bool(self.lines)
        # The result takes its place beside the board.
        self.set_class(self._visit.view.is_over and self.screen.has_class("-roomy"), "corner")

    def on_table_chat_changed(self) -> None:
        before = self.lines[-1:]
        self._catch_up()
        if self.lines and self.lines[-1:] != before:
            self.call_after_refresh(self._say_if_cramped)

    def _say_if_cramped(self) -> None:
        is_seen = self.screen.is_current and self.region.area >= _LEAST_AREA
        if self.lines and not is_seen:
            self.app.say(f"{self.lines[-1].label}: {self.lines[-1].text}")

    async def on_click(self, event: events.Click) -> None:  # type: ignore[override]
        event.prevent_default()
        await self.run_action("app.talk(True)")
