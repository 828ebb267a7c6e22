"""The moves of a line, with the variations that leave it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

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


def _continuation(node: Node) -> Iterator[Node]:
    yield node
    while node.children:
        yield (node := node.children[0])


class MoveList(Widget):
    """Draws only the rows around the current move, so that a large tree costs nothing."""

    @dataclass
    class Selected(Message):
        node: Node

    def __init__(self, is_tree: bool = False) -> None:
        super().__init__(classes="panel")
        self.border_title = "Moves"
        self._is_tree = is_tree
        self._line: list[Node] = []
        self._current = 0
        self._sign_of: Callable[[Node], str] | None = None
        self._rows: list[Row] = []

    def show(
        self, line: list[Node], current: int, sign_of: Callable[[Node], str] | None = None
    ) -> None:
        """`line` starts at the root, and `current` is an index into it."""
        self._line, self._current, self._sign_of = line, current, sign_of
        self.refresh()

    def _entry(self, at: int) -> Content:
        node = self._line[at]
        is_counted = node.state.moves_played > self._line[at - 1].state.moves_played
        style = "$muted" if node.colour is None else text_style(node.colour)
        is_current = self._is_tree and at == self._current
        mark = self._sign_of(node) if self._sign_of else ""
        mark += '"' if self._is_tree and node.comment else ""
        return Content.assemble(
            (f"{node.state.moves_played if is_counted else '':>3} ", "$muted"),
            (move_name(node), f"bold reverse {style}" if is_current else style),
            (mark, "bold $accent"),
        ).truncate(_ENTRY_WIDTH, pad=True)

    def _rows_from(self, first: int, across: int) -> Iterator[Row]:
        for start in range(first * across + 1, len(self._line), across):
            span = range(start, min(start + across, len(self._line)))
            yield [(self._line[at], self._entry(at)) for at in span]
            for at in span if self._is_tree else ():
                for other in self._line[at - 1].children:
                    if other is not self._line[at]:
                        moves = islice(_continuation(other), self.size.width // 3 - 1)
                        branch = f"  ├ {other.state.moves_played}"
                        yield [
                            (other, Content.styled(branch, "$faint")),
                            *(
                                (node, Content.styled(f" {move_name(node)}", "$muted"))
                                for node in moves
                            ),
                        ]

    def render(self) -> Content:
        width, height = self.size
        if not self._line:
            return Content()
        across = max(1, min((width + 2) // _ENTRY_WIDTH, len(self._line[0].state.seating)))
        wanted = max(0, self._current - 1) // across
        # Scroll in jumps, since scrolling rewrites every row.
        jump = max(1, height // 2)
        ahead = height // 4 if self._current < len(self._line) - 1 else 0
        first = min(wanted, max(0, -(-(wanted + ahead - height + 1) // jump) * jump))
        for top in range(first, wanted + 1):
            self._rows = list(islice(self._rows_from(top, across), height))
            if any(node is self._line[self._current] for row in self._rows for node, _ in row):
                break
            if not self._current:
                break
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
