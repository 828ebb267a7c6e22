"""The swap-rule prompt."""

from functools import partial
from typing import TYPE_CHECKING

from textual.geometry import Region

from hex_tui.engine import SWAP, Colour
from hex_tui.ui.board.layout import Box
from hex_tui.ui.commands import Command
from hex_tui.ui.screens.dialog import Dialog
from hex_tui.ui.spans import Line, Span, wrap

if TYPE_CHECKING:
    from hex_tui.ui.screens.game import GameScreen


class SwapPrompt(Dialog):
    heading = "Swap?"

    def __init__(self, game: "GameScreen") -> None:
        super().__init__()
        self.game = game
        self.view = game.table.view

    def body(self, width: int) -> list[Line]:
        red, blue = self.view.name_of(Colour.RED), self.view.name_of(Colour.BLUE)
        stone, text, muted = self.view.state.last_cell, self.palette.text, self.palette.muted
        return [
            *wrap(f"{blue}, do you want {stone} for yourself?", width, text.strong()),
            *wrap(f"Take it: you become Red, and {red} moves next as Blue.", width, muted),
            *wrap("Play on: you stay Blue and move now.", width, muted),
        ]

    def commands(self) -> list[Command]:
        game = self.game
        return [
            Command(("y", "Y"), self.closing(partial(game.play, SWAP)), "take it"),
            Command(("n", "N", "escape", "enter"), self.closing(None), "play on"),
            Command(("u",), self.closing(game.table.undo)),
            Command(("/",), self.closing(partial(game.press, "/"))),
            *[Command(("r",), self.closing(game.table.redo))] * bool(self.view.node.children),
            Command(("x",), partial(game.press, "x")),
            Command(("p",), partial(game.press, "p")),
            Command(("?",), game.show_help),
            Command(("q",), partial(game.press, "q")),
        ]

    def position(self, width: int, height: int) -> Box:
        """The corner that hides the fewest cells, and never the stone: the choice depends on it."""
        game, stone = self.game, self.view.state.last_cell
        game.fit_to(width, height)
        if game.arrangement is None or stone is None:
            return super().position(width, height)
        x, y = game.board.position_of(stone)
        _, across, down = game.arrangement.geometry.scale
        around_stone = Region(x - across // 2 - 1, y - down + 1, across + 3, 2 * down - 1)
        bottom = height - 1 if height > 12 else height
        boxes = [
            Box(left, top, box_width, box_height)
            for box_width in (min(width, 42), min(width, 32))
            if (box_height := self.natural_height(box_width)) <= bottom
            for top in (bottom - box_height, 0)
            for left in (0, width - box_width)
            if not Region(left, top, box_width, box_height).overlaps(around_stone)
        ]

        def hidden(box: Box) -> int:
            hides_status = Region(*box).overlaps(Region(*game.panel.box[:3], 9))
            return game.cells_under(box) + 40 * hides_status

        return min(boxes, key=hidden, default=Box(0, height - 2, width, 2))

    def draw(self) -> None:
        self.place(*self.host.size)
        if self.frame.box.height > 2:
            super().draw()
        else:
            question = Span(f"Swap: take {self.view.state.last_cell} as Red?", self.palette.accent)
            self.frame.show([[question], *self.buttons(self.frame.box.width)])
