"""A scrolling list of two-line entries, with details of the chosen one beside it."""

from functools import partial

from hex_tui.engine import HexError
from hex_tui.text import sentence
from hex_tui.ui.board.layout import Box
from hex_tui.ui.commands import Command
from hex_tui.ui.screens.base import BaseScreen
from hex_tui.ui.spans import Action, Line, Span, column, spread, wrap
from hex_tui.ui.widgets.canvas import Canvas
from hex_tui.ui.widgets.message_bar import MessageBar


class ListScreen(BaseScreen):
    """Only the entries in view are ever asked for, so a long list opens at once."""

    heading = ""
    when_empty = ""

    def __init__(self) -> None:
        self.entries, self.details, self.bar = Canvas(), Canvas(), MessageBar()
        super().__init__([self.entries, self.details, self.bar])
        self.index = self._first = 0
        self.message = ""

    def count(self) -> int:
        raise NotImplementedError

    def describe(self, index: int) -> tuple[str, str]:
        raise NotImplementedError

    def detail(self, index: int, width: int) -> list[Line]:
        raise NotImplementedError

    def activate(self) -> None:
        raise NotImplementedError

    def movement(self) -> list[Command]:
        page, whole = max(1, self.entries.box.height // 2 - 1), self.count()
        steps = {
            ("up", "k"): -1, ("down", "j"): 1, ("pageup",): -page, ("pagedown",): page,
            ("home",): -whole, ("end",): whole,
        }  # fmt: skip
        return [Command(keys, partial(self.wheel, step)) for keys, step in steps.items()]

    def wheel(self, steps: int) -> None:
        self.index += steps
        self.redraw()

    def perform(self, action: Action) -> None:
        self.message = ""
        try:
            action()
        except HexError as error:
            self.message = sentence(error)
        self.redraw()

    def place(self, width: int, height: int) -> None:
        paper, room = self.palette.background, max(1, height - 2)
        left = min(56, width // 2 + 1) if width >= 64 else width
        self.entries.place(Box(0, 0, left, room), paper)
        self.details.place(Box(left + 2, 2, max(0, width - left - 2), max(0, room - 2)), paper)
        self.bar.place(Box(0, room, width, height - room), paper)

    def draw(self) -> None:
        palette, count = self.palette, self.count()
        width, shown = self.entries.box.width, max(1, (self.entries.box.height - 2) // 2)
        self.index = max(0, min(count - 1, self.index))
        self._first = max(0, self.index - shown + 1, min(self._first, self.index))
        place = [Span(f"{self.index + 1} of {count:,}" * bool(count), palette.muted)]
        lines = [spread([Span(f" {self.heading}", palette.text.strong())], place, width), []]
        for index in range(self._first, min(count, self._first + shown)):
            chosen, (title, subtitle) = index == self.index, self.describe(index)
            action = self.activate if chosen else partial(self.wheel, index - self.index)
            fill = palette.raised if chosen else None
            ink = palette.accent.strong() if chosen else palette.text
            lines += [
                [Span(column(f" {'▶' if chosen else ' '} {title}", width), ink.on(fill), action)],
                [Span(column(f"   {subtitle}", width), palette.muted.on(fill), action)],
            ]
        if not count:
            lines += [
                [Span(" "), *line] for line in wrap(self.when_empty, width - 1, palette.muted)
            ]
        self.entries.show(lines)
        self.details.show(self.detail(self.index, self.details.box.width) if count else [])
        self.bar.show_message(self.message, self.commands(), palette)
