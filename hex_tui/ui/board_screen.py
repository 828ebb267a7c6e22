"""What the screens with a board share: the stage, a place for messages, and typing a cell."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events, getters
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from hex_tui.engine import Cell, GameState, HexError, Move, OffBoard, parse_move
from hex_tui.text import sentence
from hex_tui.ui.board.layout import SMALLEST, Needs
from hex_tui.ui.board.stage import Stage
from hex_tui.ui.board.view import BoardView
from hex_tui.ui.display import DisplayApp
from hex_tui.ui.widgets.footer import KeyFooter
from hex_tui.ui.widgets.panels import MenuBar, Panel

if TYPE_CHECKING:
    from textual.widgets import Input

# From here on there is a menu bar; and from there, panels have borders.
WIDE, ROOMY = (100, 26), (100, 32)
TALL = 48

NAME_A_CELL = Binding("slash", "name_cell", show=False, tooltip="Place by name: / f6 Enter")
VIEW_BINDINGS = [
    Binding("t", "app.next_orientation", show=False, tooltip="Turn the board"),
    Binding("c", "app.next_theme", show=False, tooltip="Next theme"),
    Binding("z", "app.next_drawing", show=False, tooltip="Next drawing"),
]
HELP = Binding(
    "question_mark,f1", "app.help", "Help", key_display="?", tooltip="Keys, rules and tips"
)
BACK = [
    Binding("escape", "app.back_or_menu", "Back", tooltip="Back, or the menu"),
    Binding("q", "app.back", show=False, tooltip="Close"),
]


def set_size_classes(screen: Screen[Any]) -> None:
    """Textual's breakpoints look at width or height alone, and two of these need both."""
    width, height = screen.app.size
    screen.set_class(width >= WIDE[0] and height >= WIDE[1], "-wide")
    screen.set_class(width >= ROOMY[0] and height >= ROOMY[1], "-roomy")
    screen.set_class(height >= TALL, "-tall")
    screen.set_class(height < 16 or width < 50, "-tiny")


class BoardScreen(Screen[Any], inherit_bindings=False):
    """A subclass gives its `panels`, and `redraw`s them and the board from its own state."""

    app = getters.app(DisplayApp)
    AUTO_FOCUS = "BoardView"
    BINDINGS: ClassVar[list[BindingType]] = []

    def __init__(self, board: BoardView, needs: Needs) -> None:
        super().__init__()
        self.board, self.stage = board, Stage(board, needs)
        self.message_panel = Panel(id="message", classes="corner")
        self._message = ""

    def panels(self) -> ComposeResult:
        raise NotImplementedError

    def redraw(self) -> None:
        raise NotImplementedError

    def play(self, move: Move) -> None:
        """A click, Enter or a typed name chose this move. May raise a `HexError`."""

    def standing_message(self) -> Content | str:
        """What the message panel says when there is no news."""
        return ""

    @property
    def state(self) -> GameState:
        return self.board.scene.state

    @property
    def is_too_small(self) -> bool:
        return self.app.size.width < SMALLEST.width or self.app.size.height < SMALLEST.height

    def compose(self) -> ComposeResult:
        set_size_classes(self)
        yield MenuBar(self.app.menu_bar)
        with self.stage:
            yield self.board
            yield from self.panels()
            yield KeyFooter()
            needed = f"{SMALLEST.width}×{SMALLEST.height}"
            yield Static(f"Too small: Hex needs {needed}. Your game is kept.", classes="too-small")

    def on_mount(self) -> None:
        self.watch(self.app, "display_settings", self._follow_settings)
        self.watch(self.app, "save_warning", self.show_message, init=False)

    def _follow_settings(self) -> None:
        self.redraw()
        self.board.refresh(layout=True)

    def on_resize(self) -> None:
        set_size_classes(self)

    def on_key(self, event: events.Key) -> None:
        if self.is_too_small and event.key != "q":
            event.stop()

    def set_needs(self, needs: Needs, state: GameState) -> None:
        """Call before showing a state that may be on another board."""
        if (needs, state.board) != (self.stage.needs, self.state.board):
            self.stage.needs = needs
            self.board.refresh(layout=True)

    def say(self, message: str) -> None:
        """News, which stays until the next key or move."""
        self._message = message
        self.show_message()

    def show_message(self) -> None:
        warning = Content.styled(self.app.save_warning, "bold $warning")
        message = Content.assemble(self._message or self.standing_message())
        self.message_panel.show(Content("\n").join(filter(None, (warning, message))))

    @contextlib.contextmanager
    def reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except HexError as error:
            self.say(sentence(error))

    def on_board_view_chosen(self, event: BoardView.Chosen) -> None:
        event.stop()
        if not self.is_too_small:
            self.say("")
            with self.reporting_errors():
                self.play(event.cell)

    def on_board_view_pointed(self, event: BoardView.Pointed) -> None:
        if event.to_confirm or self._message:
            self.say(f"Again to place at {event.cell}." if event.to_confirm else "")

    async def action_name_cell(self) -> None:
        from hex_tui.ui.widgets.cell_entry import CellEntry

        if not self.query(CellEntry):
            await self.stage.mount(CellEntry())
        entry = self.query_one(CellEntry)
        entry.display = True
        self.set_focus(entry)

    def on_input_submitted(self, event: "Input.Submitted") -> None:
        self.set_focus(self.board)
        self.say("")
        if not event.value.strip():
            return
        with self.reporting_errors():
            move, board = parse_move(event.value), self.state.board
            if isinstance(move, Cell):
                if move not in board:
                    raise OffBoard(f"{move} is not on this board ({board.label})")
                self.board.cursor = move
            self.play(move)
        self.redraw()
