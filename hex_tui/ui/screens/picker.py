"""A dialog that offers a list."""

from collections.abc import Callable, Sequence
from functools import partial

from hex_tui.ui.commands import Command
from hex_tui.ui.screens.dialog import Dialog
from hex_tui.ui.spans import Line, Span, column


class Picker(Dialog):
    def __init__(
        self, heading: str, items: Sequence[str], index: int, on_pick: Callable[[int], object]
    ) -> None:
        super().__init__()
        self.heading, self.items, self.index, self.on_pick = heading, items, index, on_pick

    def commands(self) -> list[Command]:
        steps = {("up", "k"): -1, ("down", "j"): 1, ("pageup",): -10, ("pagedown",): 10}
        pick = [Command(("enter", " "), self.closing(partial(self.on_pick, self.index)), "go")]
        return [
            *pick * bool(self.items),
            Command(("escape", "q"), self.close, "close"),
            *(Command(keys, partial(self.wheel, step)) for keys, step in steps.items()),
        ]

    def wheel(self, steps: int) -> None:
        self.index = max(0, min(len(self.items) - 1, self.index + steps))
        self.redraw()

    def focused_line(self) -> int:
        return self.index

    def body(self, width: int) -> list[Line]:
        return [
            [
                Span(
                    column(("▶ " if at == self.index else "  ") + item, width),
                    self.palette.selected if at == self.index else self.palette.text,
                    self.closing(partial(self.on_pick, at)),
                )
            ]
            for at, item in enumerate(self.items)
        ]
