"""A dialog of labelled fields, worked by arrows, typing or clicks."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Generic, TypeVar

from hex_tui.engine import HexError
from hex_tui.text import printable, sentence
from hex_tui.ui.commands import Command
from hex_tui.ui.palettes import Palette
from hex_tui.ui.screens.dialog import Dialog
from hex_tui.ui.spans import Action, Line, Span, column, flow, wrap

Value = TypeVar("Value")

_LABEL_WIDTH = 12


class Field:
    def __init__(self, label: str) -> None:
        self.label = label

    def press(self, key: str) -> None:
        raise NotImplementedError

    def items(self, focused: bool, palette: Palette) -> list[Line]:
        raise NotImplementedError


class Choice(Field, Generic[Value]):
    def __init__(self, label: str, options: Mapping[Value, str], value: Value) -> None:
        super().__init__(label)
        self.options, self.value = options, value

    def select(self, value: Value) -> None:
        self.value = value

    def press(self, key: str) -> None:
        values = list(self.options)
        if step := {"left": -1, "h": -1, "right": 1, "l": 1, " ": 1}.get(key):
            at = values.index(self.value) if self.value in values else -(step > 0)
            self.select(values[(at + step) % len(values)])

    def items(self, focused: bool, palette: Palette) -> list[Line]:
        chosen = palette.selected if focused else palette.text.strong()
        return [
            [Span(f"[{name}]", chosen, partial(self.select, value))]
            if value == self.value
            else [Span(f" {name} ", palette.muted, partial(self.select, value))]
            for value, name in self.options.items()
        ]


class Number(Choice[int]):
    """The usual values to pick from, and any other by typing it."""

    _typed = ""

    def select(self, value: int) -> None:
        self.value, self._typed = value, ""

    def press(self, key: str) -> None:
        if key in tuple("0123456789"):
            self._typed = (self._typed if len(self._typed) == 1 else "") + key
            self.value = int(self._typed)
        elif key in ("+", "-"):
            self.select(self.value + int(key + "1"))
        else:
            self._typed = ""
            super().press(key)

    def items(self, focused: bool, palette: Palette) -> list[Line]:
        items = super().items(focused, palette)
        if self.value not in self.options:
            items.append([Span(f"[{self.value}]", palette.selected if focused else palette.text)])
        steps = [Span(f" {sign} ", palette.text, partial(self.press, sign)) for sign in "-+"]
        return [*items, steps, [Span(" or type one", palette.muted)]]


class Text(Field):
    def __init__(self, label: str, value: str, placeholder: str, limit: int = 40) -> None:
        super().__init__(label)
        self.value, self.placeholder, self.limit = printable(value), placeholder, limit

    def press(self, key: str) -> None:
        if key == "backspace":
            self.value = self.value[:-1]
        elif key == "ctrl+u":
            self.value = ""
        elif len(key) == 1:
            self.value = printable(self.value + key)[: self.limit]

    def items(self, focused: bool, palette: Palette) -> list[Line]:
        shown = self.value if len(self.value) <= 44 else "…" + self.value[-43:]
        caret = Span("_" if focused else " ", palette.accent.strong())
        hint = Span("" if self.value else self.placeholder, palette.muted)
        return [[Span(" "), Span(shown, palette.text.strong()), caret, hint]]


class Form(Dialog):
    preferred_width = 70
    submit_hint = "ok"

    def __init__(self, focus: Field) -> None:
        super().__init__()
        self.active = focus
        self.problem = ""
        self._active_line = 0

    def fields(self) -> list[Field]:
        raise NotImplementedError

    def submit(self) -> Action:
        """What to do once closed. A `HexError` or `ValueError` keeps the form open."""
        raise NotImplementedError

    def commands(self) -> list[Command]:
        return [
            Command(("enter",), self._try_submit, self.submit_hint),
            Command(("escape",), self.close, "cancel"),
            Command(("down", "tab"), partial(self._step, 1)),
            Command(("up", "shift+tab"), partial(self._step, -1)),
        ]

    def press(self, key: str) -> None:
        self.problem = ""
        if not isinstance(self.active, Text):
            key = {"j": "down", "k": "up", "q": "escape"}.get(key, key)
        if any(key in command.keys for command in self.commands()):
            super().press(key)
        else:
            self.perform(partial(self.active.press, key))

    def paste(self, text: str) -> None:
        if isinstance(self.active, Text):
            for character in text.strip()[: self.active.limit]:
                self.active.press(character)
            self.redraw()

    def focused_line(self) -> int:
        return self._active_line

    def body(self, width: int) -> list[Line]:
        palette = self.palette
        lines: list[Line] = []
        for field in self.fields():
            focused = field is self.active
            if focused:
                self._active_line = len(lines)
            label = column(("▶ " if focused else "  ") + field.label, _LABEL_WIDTH)
            for row in flow(field.items(focused, palette), width - _LABEL_WIDTH, gap=0):
                spans = [Span(label, palette.accent if focused else palette.text), *row]
                lines.append(
                    [s._replace(on_click=self._focusing(field, s.on_click)) for s in spans]
                )
                label = " " * _LABEL_WIDTH
        if self.problem:
            self._active_line = len(lines)
            lines += wrap(self.problem, width, palette.accent.strong())
        return lines

    def _focusing(self, field: Field, action: Action | None) -> Callable[[], None]:
        def run() -> None:
            self.active, self.problem = field, ""
            if action:
                action()

        return run

    def _step(self, step: int) -> None:
        fields = self.fields()
        self.active = fields[(fields.index(self.active) + step) % len(fields)]

    def _try_submit(self) -> None:
        try:
            action = self.submit()
        except (HexError, ValueError) as error:
            self.problem = sentence(error)
        else:
            self.closing(action)()
