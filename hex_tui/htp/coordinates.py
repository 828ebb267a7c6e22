"""How an engine names cells: plainly, or on the doubled Go grid of KataGo's Hex branches."""

import re
from typing import NamedTuple

from hex_tui.engine import Board, Cell, NotAMove

_GO_LETTERS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
_GO_POINT = re.compile(r"([A-HJ-Z]{1,2})([0-9]{1,2})")
_PAIR = re.compile(r"\(([0-9]{1,3}), ?([0-9]{1,3})\)")


class Coordinates(NamedTuple):
    board: Board
    doubled: bool

    def name(self, cell: Cell) -> str:
        if not self.doubled:
            return str(cell)
        laps, letter = divmod(2 * cell.column + cell.row + 1, len(_GO_LETTERS))
        prefix = _GO_LETTERS[laps - 1] if laps else ""
        return f"{prefix}{_GO_LETTERS[letter]}{2 * (self.board.rows - cell.row)}"

    def cell(self, name: str) -> Cell:
        """Raises `NotAMove`."""
        if not self.doubled:
            return Cell.parse(name)
        across = down = 0
        if pair := _PAIR.fullmatch(name):
            across, down = int(pair[1]), int(pair[2])
        elif point := _GO_POINT.fullmatch(name.upper()):
            for letter in point[1]:
                across = across * len(_GO_LETTERS) + _GO_LETTERS.index(letter) + 1
            across, down = across - 1, 2 * self.board.rows + 1 - int(point[2])
        row = down // 2
        if down % 2 == 0 or (across - row) % 2 == 0:
            raise NotAMove(f"{name[:20]!r} is not a cell of the doubled grid")
        return Cell((across - row) // 2, row)
