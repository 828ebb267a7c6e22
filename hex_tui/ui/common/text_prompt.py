"""Asks for one line of text."""

from collections.abc import Callable
from typing import TypeVar

from textual.app import ComposeResult

from hex_tui.ui.common.dialog import Form
from hex_tui.ui.common.fields import text_field

Result = TypeVar("Result")


class TextPrompt(Form[Result]):
    """`read` turns the text into the result, or raises a `HexError` that says what is wrong."""

    def __init__(
        self, title: str, placeholder: str, read: Callable[[str], Result], value: str = ""
    ) -> None:
        super().__init__(title)
        self._field, self._read = text_field(value, placeholder, 100_000), read

    def body(self) -> ComposeResult:
        yield self._field
        yield from self.buttons("OK")

    def result(self) -> Result:
        return self._read(self._field.value)
