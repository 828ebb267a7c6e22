"""Small questions, whose answers the club may refuse."""

from collections.abc import Callable

from textual.content import Content

from hex_tui.engine import HexError
from hex_tui.text import sentence
from hex_tui.ui.common.dialog import Picker, Question
from hex_tui.ui.common.display import DisplayApp

Choices = dict[str, Callable[[], object]]


def attempt(app: DisplayApp, act: Callable[[], object]) -> None:
    try:
        act()
    except HexError as refusal:
        app.say(sentence(refusal))


def choose(app: DisplayApp, title: str, choices: Choices) -> None:
    def chosen(at: int | None) -> None:
        if at is not None:
            attempt(app, list(choices.values())[at])

    app.push_screen(Picker(title, [Content(f" {words}") for words in choices]), chosen)


def confirm(app: DisplayApp, verb: str, text: str, act: Callable[[], object]) -> None:
    def answered(agreed: bool | None) -> None:
        if agreed:
            attempt(app, act)

    app.push_screen(Question(f"{verb}?", text, verb, "Go back"), answered)
