"""The panel that shows the record's moves and variations."""

from collections.abc import Callable

from textual.content import Content

from hex_tui.records.tree import Node
from hex_tui.ui.board.move_list import MoveRows, Row, colour_of
from hex_tui.ui.study.tree import TreeRow, tree_rows


class MoveTree(MoveRows):
    def __init__(self, sign_of: Callable[[Node], str]) -> None:
        super().__init__()
        self._sign_of, self._top = sign_of, 0
        self._rows_by_width: dict[int, list[TreeRow]] = {}

    def forget_rows(self) -> None:
        """After anything but a step along the line."""
        self._rows_by_width.clear()

    def visible_rows(self, line: list[Node], current: Node) -> list[Row]:
        width, height = self.size
        if (rows := self._rows_by_width.get(width)) is None:
            rows = list(tree_rows(line[0], set(line), width, self._sign_of))
            self._rows_by_width[width] = rows
        holding = (at for at, row in enumerate(rows) for e in row.entries if e.node is current)
        here, margin = next(holding, 0), height // 5
        # Scroll in jumps, since scrolling rewrites every row.
        if not self._top + margin <= here < self._top + height - margin:
            self._top = here - height // 2
        self._top = max(0, min(self._top, len(rows) - height))
        return [self._inked(row, current) for row in rows[self._top : self._top + height]]

    @staticmethod
    def _inked(row: TreeRow, current: Node) -> Row:
        parts = [(row.entries[0].node, Content.styled(row.stem, "$faint"))]
        for node, number, name, sign, padding in row.entries:
            weight = "bold reverse" if node is current else "" if row.stem else "bold"
            text = Content.assemble(
                (number, "$muted"), (name, f"{weight} {colour_of(node)}"), (sign, "bold $accent")
            )
            parts.append((node, text.pad_right(padding)))
        return [*parts, (parts[-1][0], Content.styled("…" * row.is_cut_short, "$muted"))]
