"""Boxes that float over a screen."""

from collections.abc import Sequence
from functools import partial

from textual.screen import ModalScreen

from hex_tui.ui.board.layout import Box
from hex_tui.ui.commands import Command
from hex_tui.ui.screens.base import BaseScreen
from hex_tui.ui.spans import Action, Line, Span, fit, flow, width_of, wrap
from hex_tui.ui.widgets.canvas import Canvas

FRAME_WIDTH = 4


class Dialog(BaseScreen, ModalScreen[None]):
    """A title, a body that scrolls, and a button for each command that has a hint."""

    heading = ""
    preferred_width = 52

    def __init__(self) -> None:
        self.frame = Canvas()
        super().__init__([self.frame])
        self.first_line = 0
        self.obsolete = False

    def body(self, width: int) -> list[Line]:
        raise NotImplementedError

    def focused_line(self) -> int | None:
        """A line of the body that must stay in view."""
        return None

    def buttons(self, width: int) -> list[Line]:
        palette = self.palette
        ink = palette.text.on(palette.empty[2]) if palette.empty else palette.text
        ends = "  " if palette.empty else "[]"
        return flow(
            [
                [
                    Span(ends[0], ink, command.run),
                    Span(command.key_label, palette.accent.strong().on(ink.fill), command.run),
                    Span(f" {command.hint}{ends[1]}", ink, command.run),
                ]
                for command in self.commands()
                if command.hint
            ],
            width,
        )

    def natural_height(self, width: int) -> int:
        inner = width - FRAME_WIDTH
        return len(self.body(inner)) + len(self.buttons(inner)) + 3

    def position(self, width: int, height: int) -> Box:
        box_width = min(width, self.preferred_width)
        box_height = min(height, self.natural_height(box_width))
        return Box((width - box_width) // 2, (height - box_height) // 2, box_width, box_height)

    def place(self, width: int, height: int) -> None:
        self.frame.place(self.position(width, height), self.palette.raised)

    def draw(self) -> None:
        self.place(*self.host.size)
        width, height = self.frame.box.width - FRAME_WIDTH, self.frame.box.height
        body, buttons = self.body(width), self.buttons(width)
        room = max(1, height - len(buttons) - 3)
        if (focused := self.focused_line()) is not None:
            self.first_line = max(focused - room + 1, min(self.first_line, focused))
        self.first_line = first = max(0, min(self.first_line, len(body) - room))
        more = [Span("↓ more", self.palette.accent, partial(self.wheel, 3))]
        shown = (body[first : first + room] + [[]] * room)[:room]
        lines = [*shown, more if first + room < len(body) else [], *buttons]
        edge = self.palette.muted
        title = fit([Span(f" {self.heading} ", self.palette.text.strong())], width)
        framed = [[Span("╭─", edge), *title, Span("─" * (width - width_of(title)) + "─╮", edge)]]
        for line in (fit(line, width) for line in lines):
            padding = Span(" " * (width - width_of(line)))
            framed.append([Span("│ ", edge), *line, padding, Span(" │", edge)])
        self.frame.show([*framed, [Span("╰" + "─" * (width + 2) + "╯", edge)]])

    def scroll_commands(self) -> list[Command]:
        steps = {("up", "k"): -1, ("down", "j"): 1, ("pageup",): -10, ("pagedown", " "): 10}
        return [Command(keys, partial(self.wheel, step)) for keys, step in steps.items()]

    def wheel(self, steps: int) -> None:
        self.first_line += steps
        self.redraw()

    def closing(self, action: Action | None) -> Action:
        """An action that first closes the dialog, and then runs on the screen beneath."""

        def run() -> None:
            host = self.host
            beneath = host.screens[host.screens.index(self) - 1]
            self.release()
            self.close()
            if action:
                beneath.perform(action)

        return run

    def withdraw(self) -> None:
        """Close now, or when whatever covers this dialog has closed."""
        self.obsolete = True
        if self.on_top:
            self.close()

    def uncovered(self) -> None:
        if self.obsolete:
            self.close()


class Notice(Dialog):
    def __init__(self, heading: str, text: str, width: int = 64) -> None:
        super().__init__()
        self.heading, self.text, self.preferred_width = heading, text, width

    def body(self, width: int) -> list[Line]:
        return wrap(self.text, width, self.palette.text)

    def commands(self) -> list[Command]:
        return [Command(("escape", "enter", "q"), self.close, "close"), *self.scroll_commands()]


class Question(Notice):
    """Only `y` agrees, so that a doubled Enter cannot."""

    def __init__(
        self,
        heading: str,
        text: str,
        answers: Sequence[str],
        on_yes: Action,
        on_no: Action | None = None,
    ) -> None:
        super().__init__(heading, text, 52)
        self.answers, self.on_yes, self.on_no = answers, on_yes, on_no

    def commands(self) -> list[Command]:
        return [
            Command(("y", "Y"), self.closing(self.on_yes), self.answers[0]),
            Command(("n", "N", "escape", "enter", "q"), self.closing(self.on_no), self.answers[1]),
        ]
