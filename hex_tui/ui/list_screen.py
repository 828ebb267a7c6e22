"""What the screens with a list of games share: a table, and a picture of the chosen one."""

from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import DataTable, Static

from hex_tui.engine import GameState, new_game
from hex_tui.ui.board.view import BoardPreview
from hex_tui.ui.display import DisplayApp
from hex_tui.ui.widgets.footer import KeyFooter
from hex_tui.ui.widgets.panels import Panel

_LONGEST_TEXT = 30


class GameTable(DataTable[Text]):
    """Its cells are plain text."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "select_cursor", "Open"),
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
        Binding("home", "scroll_top", show=False),
        Binding("end", "scroll_bottom", show=False),
    ]

    def __init__(self, *columns: str) -> None:
        super().__init__(cursor_type="row")
        self._titles = columns

    def on_mount(self) -> None:
        self.add_columns(*self._titles)

    def add_texts(self, texts: Iterable[str]) -> None:
        cells = [Text(text, no_wrap=True) for text in texts]
        for cell in cells:
            cell.truncate(_LONGEST_TEXT, overflow="ellipsis")
        self.add_row(*cells)


class ListScreen(Screen[None]):
    app = getters.app(DisplayApp)
    AUTO_FOCUS = "GameTable"

    def __init__(self, *columns: str) -> None:
        super().__init__()
        self.heading, self.table = Static(markup=False, id="title"), GameTable(*columns)
        self._preview, self._caption = BoardPreview(new_game()), Panel(id="caption")
        self._message = Panel(id="message")

    def compose(self) -> ComposeResult:
        yield self.heading
        with Horizontal():
            yield self.table
            with Vertical(id="chosen"):
                yield self._preview
                yield self._caption
        yield self._message
        yield KeyFooter()

    def on_resize(self) -> None:
        self.query_one("#chosen").display = self.size.width >= 76 and self.size.height >= 14

    def say(self, message: str) -> None:
        self._message.show(message)

    def show_chosen(self, state: GameState | None, caption: str) -> None:
        self._preview.visible = state is not None
        if state:
            self._preview.show(state)
        self._caption.show(caption)
