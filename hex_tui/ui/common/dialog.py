"""The frame of every dialog, and the three plainest ones."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual import events, getters
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from hex_tui.engine import HexError
from hex_tui.text import sentence
from hex_tui.ui.common.display import DisplayApp
from hex_tui.ui.common.fields import Options, button
from hex_tui.ui.common.footer import KeyFooter
from hex_tui.ui.common.panels import Panel

Result = TypeVar("Result")


class Frame(VerticalScroll, can_focus=False, inherit_bindings=False):
    """Scrolls when the terminal is small, and leaves the arrows to the dialog."""


class Dialog(ModalScreen[Result | None]):
    app = getters.app(DisplayApp)
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "Close")]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.frame = Frame()
        self.frame.border_title = Content(title)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.body()
        yield KeyFooter()

    def action_close(self, result: Result | None = None) -> None:
        if self.is_active:
            self.dismiss(result)

    def give_way(self, action: str) -> None:
        """One of the app's priority keys was pressed. A dialog may close in its favour."""

    def action_scroll(self, lines: int) -> None:
        self.frame.scroll_relative(y=lines)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.clicked_outside()

    def clicked_outside(self) -> None:
        self.action_close()


class Form(Dialog[Result]):
    """Arrows walk through the fields, and Enter submits from any of them."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next", "Move", key_display="↑↓"),
        Binding("up", "app.focus_previous", show=False),
        Binding("enter", "submit", "OK"),
        Binding("escape", "close", "Cancel"),
    ]

    def result(self) -> Result:
        """Raise `HexError` or `ValueError` to keep the form open with that message."""
        raise NotImplementedError

    def buttons(self, label: str) -> ComposeResult:
        yield Panel(id="problem")
        yield HorizontalGroup(
            button(label, "screen.submit"), button("Cancel", "screen.close"), classes="buttons"
        )

    def action_submit(self) -> None:
        try:
            self.action_close(self.result())
        except (HexError, ValueError) as error:
            problem = self.query_one("#problem", Panel)
            problem.show(sentence(error))
            problem.call_after_refresh(problem.scroll_visible)

    def on_input_submitted(self) -> None:
        self.action_submit()

    def clicked_outside(self) -> None:
        """What was typed is not thrown away by a stray click."""


class Notice(Dialog[None]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space,q", "close", show=False),
        Binding("up,k", "scroll(-1)", show=False),
        Binding("down,j", "scroll(1)", show=False),
    ]

    def __init__(self, title: str, text: str) -> None:
        super().__init__(title)
        self.text = text

    def body(self) -> ComposeResult:
        yield Static(Content(self.text))
        yield HorizontalGroup(button("Close", "screen.close"), classes="buttons")


class Question(Dialog[bool]):
    """Enter takes the second, harmless answer unless the first has been focused."""

    AUTO_FOCUS = "#no"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,Y", "close(True)", "Yes"),
        Binding("n,N", "close(False)", "No"),
        Binding("left,right,up,down", "app.focus_next", show=False),
    ]

    def __init__(self, title: str, text: str, yes: str, no: str) -> None:
        super().__init__(title)
        self._text, self._yes, self._no = text, yes, no

    def body(self) -> ComposeResult:
        yield Static(Content(self._text))
        with HorizontalGroup(classes="buttons"):
            yield button(self._yes, "screen.close(True)", "y")
            yield button(self._no, "screen.close(False)", "n", id="no")


class Picker(Dialog[int]):
    """`keys` choose the first items at once. Each is written as in a `Binding`."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "close", show=False)]

    def __init__(
        self, title: str, items: Sequence[Content], index: int = 0, keys: Sequence[str] = ()
    ) -> None:
        super().__init__(title)
        self._by_key = {key: at for at, each in enumerate(keys) for key in each.split(",")}
        self.options = Options(*items, compact=True)
        self.options.highlighted = index

    def body(self) -> ComposeResult:
        yield self.options

    def on_mount(self) -> None:
        self.call_after_refresh(self.options.scroll_to_highlight)

    def on_key(self, event: events.Key) -> None:
        if event.key in self._by_key:
            event.stop()
            self.action_close(self._by_key[event.key])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_close(event.option_index)
