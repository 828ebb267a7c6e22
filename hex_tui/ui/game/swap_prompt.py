"""The question of the swap rule."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region
from textual.widgets import Static

from hex_tui.engine import Colour
from hex_tui.play.view import View
from hex_tui.ui.board.view import BoardView
from hex_tui.ui.common.dialog import Dialog
from hex_tui.ui.common.fields import button

# Other keys of the game that work from here, and their actions.
_PASSED_ON = {
    "u": "undo", "r": "redo", "x": "resign", "p": "pause", "slash": "name_cell", "i": "hint",
    "question_mark": "app.help", "q": "app.back", "w": "app.link",
}  # fmt: skip


class SwapPrompt(Dialog[str]):
    """Returns an action of the game's; None is to play on."""

    AUTO_FOCUS = "#no"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,Y", "close('swap')", "Swap"),
        Binding("n,N,escape", "close", "Play on", key_display="n"),
        Binding("left,right,up,down", "app.focus_next", show=False),
        *(Binding(key, f"close({action!r})", show=False) for key, action in _PASSED_ON.items()),
    ]

    def __init__(self, view: View, board: BoardView, advice: str) -> None:
        super().__init__("Swap?")
        self._view, self._board, self._advice = view, board, advice

    def body(self) -> ComposeResult:
        red, blue = self._view.name_of(Colour.RED), self._view.name_of(Colour.BLUE)
        stone = self._view.state.last_cell
        yield Static(
            Content.assemble((blue, "bold"), f", {red} opened at {stone}. You may take it.")
        )
        if self._advice:
            yield Static(Content.styled(self._advice, "$accent"))
        yield button(f"Take {stone} and become Red", "screen.close('swap')", "y")
        yield button("Stay Blue and play on", "screen.close", "n", id="no")

    def give_way(self, action: str) -> None:
        self.action_close(f"app.{action}")

    def clicked_outside(self) -> None:
        """The question has to be answered."""

    def on_resize(self) -> None:
        self.call_after_refresh(self._keep_clear_of_stone)

    def on_mount(self) -> None:
        self._keep_clear_of_stone()

    def _keep_clear_of_stone(self) -> None:
        """Take the corner that hides the fewest cells. The choice depends on seeing the stone."""
        board, stone = self._board, self._view.state.last_cell
        if board.drawing is None or stone is None:
            return
        screen = self.app.size
        width, height = self.frame.outer_size if self.frame.outer_size else (34, 7)
        cells = [board.position_of(cell) for cell in board.drawing.geometry.board.cells]
        around_stone = board.region_of(stone) + board.region.offset
        cards = [card.region for card in board.screen.query("PlayerCard")]

        def hidden(corner: tuple[str, str]) -> int:
            x = 0 if corner[0] == "left" else screen.width - width
            place = Region(
                x, 0 if corner[1] == "top" else screen.height - 1 - height, width, height
            )
            return (
                1000 * place.intersection(around_stone).area
                + 20 * sum(map(place.overlaps, cards))
                + sum(map(place.contains_point, cells))
            )

        corners = [(across, down) for down in ("bottom", "top") for across in ("left", "right")]
        self.styles.align = min(corners, key=hidden)  # type: ignore[assignment]
