"""Moves to choose among, a line each: the best ones, or those played in other games."""

from collections.abc import Mapping
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from hex_tui.records.tree import Action


def _whole_words(line: Content, width: int) -> Content:
    if len(line) <= width:
        return line
    end = line.plain.rfind(" ", 0, width + 1)
    return line[: end if end > 0 else width]


class MoveChoices(Widget):
    @dataclass
    class Pointed(Message):
        move: Action | None

    @dataclass
    class Selected(Message):
        move: Action

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._source = ""
        self._heading: list[Content] = []
        self._rows: Mapping[Action, Content] = {}

    def show(
        self, title: str, heading: list[Content], rows: Mapping[Action, Content], source: str = ""
    ) -> None:
        if self._source != source:
            self._source, self.border_subtitle = source, Content(source)
        if self.border_title != title:
            self.border_title = title
        if (heading, list(rows.items())) != (self._heading, list(self._rows.items())):
            self._heading, self._rows = heading, rows
            self.refresh()

    def render(self) -> Content:
        lines = [*(line.stylize_before("$muted") for line in self._heading), *self._rows.values()]
        width, height = self.size
        return Content("\n").join(_whole_words(line, width) for line in lines[:height])

    def _under(self, event: events.MouseEvent) -> Action | None:
        at = event.get_content_offset(self)
        row = -1 if at is None else at.y - len(self._heading)
        return list(self._rows)[row] if 0 <= row < len(self._rows) else None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.post_message(self.Pointed(self._under(event)))

    def on_leave(self) -> None:
        self.post_message(self.Pointed(None))

    def on_click(self, event: events.Click) -> None:
        if (move := self._under(event)) is not None:
            self.post_message(self.Selected(move))
