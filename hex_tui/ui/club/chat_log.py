"""The latest lines of a chat."""

from collections.abc import Sequence

from textual import events
from textual.content import Content
from textual.widget import Widget

from hex_tui.club.chat import Line
from hex_tui.ui.club.navigation import OpenPerson


class ChatLog(Widget):
    """Draws only what fits, newest at the bottom. A click on a line asks about its speaker."""

    def __init__(self, when_empty: str = "", classes: str = "") -> None:
        super().__init__(classes=classes)
        self._when_empty = when_empty
        self.lines: Sequence[Line] = ()
        # How many of the newest lines have been scrolled off the bottom.
        self._skipped = 0
        self._shown: list[Line | None] = []

    def show(self, lines: Sequence[Line]) -> None:
        if lines != self.lines:
            self.lines, self._skipped = lines, 0
            self.refresh()

    def page(self, lines: int) -> None:
        is_at_top = bool(self._shown) and self._shown[0] is None
        if not (lines > 0 and is_at_top):
            self._skipped = max(0, min(len(self.lines) - 1, self._skipped + lines))
            self.refresh()

    def render(self) -> Content:
        width, height = self.size
        rows: list[tuple[Line | None, Content]] = []
        for line in reversed(self.lines[: len(self.lines) - self._skipped]):
            if len(rows) >= height:
                break
            speaker = (f"{line.label}: ", "bold $muted" if line.is_hidden else "bold $accent")
            wrapped = Content.assemble(speaker, line.text).wrap(max(1, width))
            rows[:0] = [(line, row) for row in wrapped]
        if not rows:
            rows = [(None, Content.styled(self._when_empty, "$muted").truncate(width))]
        rows = ([(None, Content())] * height + rows)[-height:]
        self._shown = [line for line, _ in rows]
        return Content("\n").join(row for _, row in rows)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.page(1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.page(-1)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is not None and at.y < len(self._shown) and (line := self._shown[at.y]):
            self.post_message(OpenPerson(line.name, line.member, line.id))
