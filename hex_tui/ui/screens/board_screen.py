"""A board with a cursor, a panel and a message bar: the frame of game, review and lesson."""

from collections.abc import Mapping
from functools import partial

from hex_tui.engine import Cell, GameState, HexError, OffBoard
from hex_tui.text import sentence
from hex_tui.ui.board.faces import Note, Scene
from hex_tui.ui.board.layout import MIN_HEIGHT, MIN_WIDTH, Box, Layout, Needs, lay_out
from hex_tui.ui.commands import Command
from hex_tui.ui.look import DRAWINGS, PALETTES
from hex_tui.ui.screens.base import BaseScreen
from hex_tui.ui.spans import Action, wrap
from hex_tui.ui.widgets.board import BoardWidget
from hex_tui.ui.widgets.canvas import Canvas
from hex_tui.ui.widgets.message_bar import MessageBar

_ARROWS = {
    "left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1),
    "h": (-1, 0), "l": (1, 0), "k": (0, -1), "j": (0, 1),
}  # fmt: skip
_NOWHERE = Box(0, 0, 0, 0)


def _after(options: tuple[str, ...], current: str) -> str:
    return options[(options.index(current) + 1) % len(options)]


class BoardScreen(BaseScreen):
    arrows_move_cursor = True

    def __init__(self, panel: Canvas, cursor: Cell) -> None:
        self.board, self.panel, self.bar = BoardWidget(), panel, MessageBar()
        super().__init__([self.board, self.panel, self.bar])
        self.cursor = cursor
        self.hovered: Cell | None = None
        self.message = ""
        self.typed: str | None = None
        self.arrangement: Layout | None = None
        self.arranged_size = (0, 0)
        self._arranged_for: object = None

    @property
    def state(self) -> GameState:
        raise NotImplementedError

    def needs(self) -> Needs:
        raise NotImplementedError

    def choose(self, cell: Cell) -> None:
        """Enter, a click or a typed name picked this cell."""
        raise NotImplementedError

    def draw_panel(self) -> None:
        raise NotImplementedError

    def notes(self) -> Mapping[Cell, Note]:
        return {}

    def standing_message(self) -> str:
        """What the bar says when there is no news."""
        return ""

    def say(self, message: str) -> None:
        self.message = message
        if self._arranged_for:
            self.redraw()

    def place(self, width: int, height: int) -> None:
        board, needs, paper = self.state.board, self.needs(), self.palette.background
        self._arranged_for, self.arranged_size = (board, needs), (width, height)
        self.arrangement = layout = lay_out(board, self.host.look, needs, width, height)
        self.hovered = None
        if layout:
            self.board.use(layout, self.palette)
        else:
            self.board.place(_NOWHERE, paper)
        self.panel.place(layout.panel if layout else Box(0, 0, width, height), paper)
        self.bar.place(layout.messages if layout else _NOWHERE, paper)

    def fit_to(self, width: int, height: int) -> None:
        """For a dialog above, which hears of a resize before this screen does."""
        if self.arranged_size != (width, height):
            self.rearrange()

    def cells_under(self, box: Box) -> int:
        cells = self.state.board.cells if self.arrangement else ()
        return sum(
            0 <= x - box.x < box.width and 0 <= y - box.y < box.height
            for x, y in map(self.board.position_of, cells)
        )

    def draw(self) -> None:
        state = self.state
        if self._arranged_for != (state.board, self.needs()):
            self.place(*self.host.size)
        if self.cursor not in state.board:
            self.cursor = state.board.centre
        if self.arrangement is None:
            notice = f"Too small: Hex needs {MIN_WIDTH}×{MIN_HEIGHT}. Your game is kept."
            self.panel.show(wrap(notice, self.panel.box.width, self.palette.accent))
            return
        self.board.show_scene(self.scene(), self.cursor)
        self.draw_panel()
        if self.typed is None:
            message, commands = self.message or self.standing_message(), self.commands()
        else:
            message = f"Cell: {self.typed}_"
            commands = [Command(("enter",), None, "place"), Command(("escape",), None, "cancel")]
        self.bar.show_message(message, commands, self.palette)

    def scene(self) -> Scene:
        return Scene(self.state, self.cursor, self.hovered, self.notes())

    def cursor_commands(self, shown: bool = True) -> list[Command]:
        place, cell = ("place", "cell") if shown else ("", "")
        keys, also = ("arrows", " (or h j k l)") if self.arrows_move_cursor else ("hjkl", "")
        return [
            Command((), None, "move" * shown, f"move the cursor{also}", keys),
            Command(("enter", " "), self._choose_cursor, place, "place (or Space, or a click)"),
            Command(("/",), self._start_typing, cell, "place by name: / f6 Enter"),
        ]

    def view_commands(self) -> list[Command]:
        return [
            Command(("t",), self._turn_view, help="turn the view"),
            Command(("c",), self._next_palette, help="dark, light or colour-blind"),
            Command(("z",), self._next_drawing, help="filled, line or compact board"),
        ]

    def show_help(self) -> None:
        from hex_tui.ui.screens.help import HelpDialog

        self.host.open(HelpDialog(self.state.rules, self.commands()))

    def perform(self, action: Action) -> None:
        self.message, self.hovered = "", None
        try:
            action()
        except HexError as error:
            self.message = sentence(error)
        self.redraw()

    def press(self, key: str) -> None:
        if self.typed is not None:
            self.perform(partial(self._type, key))
        elif self.arrangement is None and key != "q":
            return
        elif key in _ARROWS and (self.arrows_move_cursor or len(key) == 1):
            self.perform(partial(self._move_cursor, *_ARROWS[key]))
        else:
            super().press(key)

    def click(self, x: int, y: int) -> None:
        self.typed = None
        if cell := self._cell_at(x, y):
            self.cursor = cell
            self.perform(self._choose_cursor)
        else:
            super().click(x, y)

    def hover(self, x: int, y: int) -> None:
        if (cell := self._cell_at(x, y)) != self.hovered:
            self.hovered = cell
            self.redraw()

    def _cell_at(self, x: int, y: int) -> Cell | None:
        return self.board.cell_at(x, y) if self.arrangement else None

    def _move_cursor(self, across: int, down: int) -> None:
        self.cursor = self.board.drawing.geometry.step(self.cursor, across, down)

    def _choose_cursor(self) -> None:
        self.choose(self.cursor)

    def _start_typing(self) -> None:
        self.typed = ""

    def _type(self, key: str) -> None:
        typed = self.typed or ""
        if key == "escape" or (key == "backspace" and not typed):
            self.typed = None
        elif key == "backspace":
            self.typed = typed[:-1]
        elif key == "enter":
            self.typed = None
            if typed.strip():
                self.enter_name(typed)
        elif len(key) == 1 and key != "/":
            self.typed = (typed + key)[:12]

    def enter_name(self, name: str) -> None:
        cell, board = Cell.parse(name), self.state.board
        if cell not in board:
            raise OffBoard(f"{cell} is not on this board ({board.label})")
        self.cursor = cell
        self.choose(cell)

    def _turn_view(self) -> None:
        self.host.set_look(self.host.look._replace(turned=not self.host.look.turned))

    def _next_palette(self) -> None:
        palette = _after(PALETTES, self.host.look.palette)
        self.message = f"Palette: {palette}."
        self.host.set_look(self.host.look._replace(palette=palette))

    def _next_drawing(self) -> None:
        drawing = _after(DRAWINGS, self.host.look.drawing)
        self.message = f"Board: {drawing}, where it fits."
        self.host.set_look(self.host.look._replace(drawing=drawing))
