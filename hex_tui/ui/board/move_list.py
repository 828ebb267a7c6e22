"""Moves in rows that can be clicked."""

from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from hex_tui.records.tree import Node, Special
from hex_tui.ui.common.themes import text_style

_ENTRY_WIDTH = 11

Row = list[tuple[Node, Content]]


def move_name(node: Node) -> str:
    if node.action is None:
        return "setup" if node.setup else "note"
    return "swap" if node.action is Special.SWAP_PIECES else str(node.action)


def colour_of(node: Node) -> str:
    return "$muted" if node.colour is None else text_style(node.colour)


class MoveRows(Widget):
    """A subclass gives its `visible_rows`."""

    @dataclass
    class Selected(Message):
        node: Node

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.border_title = "Moves"
        self._line: list[Node] = []
        self._current = 0
        self._rows: list[Row] = []

    def visible_rows(self, line: list[Node], current: Node) -> list[Row]:
        raise NotImplementedError

    def show(self, line: list[Node], current: int) -> None:
        """`line` starts at the root, and `current` is an index into it."""
        self._line, self._current = line, current
        self.refresh()

    def render(self) -> Content:
        line, width = self._line, self.size.width
        self._rows = self.visible_rows(line, line[self._current]) if line else []
        lines = (Content().join(text for _, text in row).truncate(width) for row in self._rows)
        return Content("\n").join(lines)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is None or at.y >= len(self._rows):
            return
        end = 0
        for node, text in self._rows[at.y]:
            end += text.cell_length
            if at.x < end:
                self.post_message(self.Selected(node))
                return


def _entry(before: Node, node: Node) -> tuple[Node, Content]:
    is_counted = node.state.moves_played > before.state.moves_played
    number = f"{node.state.moves_played if is_counted else '':>3} "
    text = Content.assemble((number, "$muted"), (move_name(node), colour_of(node)))
    return node, text.truncate(_ENTRY_WIDTH, pad=True)


class MoveList(MoveRows):
    """A game's moves, a turn to a row where there is room."""

    def visible_rows(self, line: list[Node], current: Node) -> list[Row]:
        width, height = self.size
        across = max(1, min((width + 2) // _ENTRY_WIDTH, len(line[0].state.seating)))
        wanted = max(0, self._current - 1) // across
        # Scroll in jumps, since scrolling rewrites every row.
        jump = max(1, height // 2)
        ahead = 0 if current is line[-1] else height // 4
        first = min(wanted, max(0, -(-(wanted + ahead - height + 1) // jump) * jump))
        starts = range(first * across + 1, len(line), across)[:height]
        return [
            list(map(_entry, line[at - 1 : at + across], line[at : at + across])) for at in starts
        ]
