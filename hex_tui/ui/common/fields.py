"""Stock fields and buttons, one line tall, for forms that arrows can walk through."""

from collections.abc import Mapping
from typing import ClassVar, Generic, TypeVar, cast

from textual import events
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Button, Input, Label, OptionList, Select

Value = TypeVar("Value")

ON_OFF = {True: "On", False: "Off"}


def button(label: str, action: str, key: str = "", id: str | None = None) -> Button:
    text = Content.assemble((f"{key} ", "bold") if key else "", label)
    made = Button(text, action=action, id=id, compact=True)
    # While it showed as pressed it would ignore the next press.
    made.active_effect_duration = 0
    return made


def text_field(
    value: str = "", placeholder: str = "", limit: int = 40, id: str | None = None
) -> Input:
    return Input(value, placeholder, max_length=limit, compact=True, id=id)


def row(label: str, *fields: Widget, id: str | None = None) -> HorizontalGroup:
    return HorizontalGroup(Label(label, markup=False), *fields, id=id, classes="row")


class Options(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "select", "Choose"),
        Binding("down,j", "cursor_down", "Move", key_display="↑↓"),
        Binding("k", "cursor_up", show=False),
    ]


class Choice(Select[Value], Generic[Value], inherit_bindings=False):
    """Left and right step through the options, and a digit finds one. Enter is the form's."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "step(-1)", show=False),
        Binding("right,l", "step(1)", "Change", key_display="←→"),
        Binding("space", "show_overlay", "List"),
    ]

    def __init__(self, options: Mapping[Value, str], value: Value, id: str | None = None) -> None:
        self._labels, self._digits = dict(options), ""
        value = value if value in options else next(iter(options))
        pairs = [(label, each) for each, label in options.items()]
        super().__init__(pairs, value=value, allow_blank=False, compact=True, id=id)
        self._at_first = value

    @property
    def chosen(self) -> Value:
        """A `Select` has no value until it is mounted."""
        return self._at_first if self.is_blank() else cast(Value, self.value)

    def offer(self, options: Mapping[Value, str], value: Value) -> None:
        if options != self._labels:
            self._labels = dict(options)
            self.set_options((label, each) for each, label in options.items())
            self.value = value if value in options else next(iter(options))
            self.mutate_reactive(Select.value)  # type: ignore[misc]

    def action_step(self, by: int) -> None:
        values = list(self._labels)
        self.value = values[(values.index(self.chosen) + by) % len(values)]

    def on_key(self, event: events.Key) -> None:
        if event.character and event.character.isdecimal():
            self._digits = self._digits[-1:] + event.character
            for digits in (self._digits, event.character):
                for value, label in self._labels.items():
                    if digits in label.replace("×", " ").split():
                        self.value = value
                        return
