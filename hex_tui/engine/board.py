"""Cells, neighbours and sides. A set of cells is an integer with one bit a cell."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from types import MappingProxyType
from typing import NamedTuple

from hex_tui.engine.errors import NotAMove
from hex_tui.engine.players import Colour

MIN_SIZE = 2
MAX_SIZE = 26

# Clockwise from the east, so that consecutive directions touch each other.
DIRECTIONS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))

_CELL_NAME = re.compile(r"([a-zA-Z])([1-9][0-9]?)")


class Cell(NamedTuple):
    """A position counted from zero: `Cell(0, 0)` is a1, at the top left."""

    column: int
    row: int

    @classmethod
    def parse(cls, text: str) -> "Cell":
        """Read a name such as `f6`, in either case, or raise `NotAMove`."""
        found = _CELL_NAME.fullmatch(text.strip())
        if found is None:
            raise NotAMove(f"{text[:20]!r} is not a cell; name one like f6")
        return cls(ord(found[1].lower()) - ord("a"), int(found[2]) - 1)

    def mirrored(self) -> "Cell":
        """The reflection in the long diagonal: c2 becomes b3."""
        return Cell(self.row, self.column)

    def around(self) -> list["Cell"]:
        """The six touching positions, clockwise from the east, on a board or not."""
        return [Cell(self.column + across, self.row + down) for across, down in DIRECTIONS]

    def __str__(self) -> str:
        if 0 <= self.column < MAX_SIZE and self.row >= 0:
            return f"{chr(ord('a') + self.column)}{self.row + 1}"
        return f"({self.column}, {self.row})"


class Board:
    """A shape: a rhombus, or a hexagon made by cutting `cut` diagonals off its acute corners.

    Get one from `rhombus` or `hexagon`, which share one instance for each shape.
    """

    def __init__(self, columns: int, rows: int, cut: int = 0) -> None:
        self.columns = columns
        self.rows = rows
        self.cut = cut
        # One unused bit ends each row, so that a shift never wraps round the board.
        self.stride = columns + 1
        grid = (Cell(column, row) for row in range(rows) for column in range(columns))
        self.cells = tuple(cell for cell in grid if self.side_beyond(cell) is None)
        self.bits = MappingProxyType(
            {cell: 1 << cell.row * self.stride + cell.column for cell in self.cells}
        )
        self._cell_by_length = {bit.bit_length(): cell for cell, bit in self.bits.items()}
        self.everything = self.mask(self.cells)
        self.sides = tuple(self._side_masks())

    def _side_masks(self) -> Iterator[tuple[int, int]]:
        lines = [[c.row for c in self.cells], [c.column for c in self.cells]]
        if self.cut:
            lines.append([c.row + c.column for c in self.cells])
        for line in lines:
            first, last = (
                self.mask(cell for cell, at in zip(self.cells, line) if at == end)
                for end in (min(line), max(line))
            )
            yield first, last

    def __reduce__(self) -> tuple[object, tuple[int, ...]]:
        return _shared, (self.columns, self.rows, self.cut)

    def __contains__(self, cell: object) -> bool:
        return cell in self.bits

    def __repr__(self) -> str:
        return f"<Board {self.label}>"

    @property
    def size(self) -> int:
        """Cells along the top side."""
        return self.columns - self.cut

    @property
    def label(self) -> str:
        return f"side {self.size}" if self.cut else f"{self.columns}x{self.rows}"

    @property
    def centre(self) -> Cell:
        return Cell(self.columns // 2, self.rows // 2)

    def side_beyond(self, position: Cell) -> Colour | None:
        """Whose side lies between the board and this position; None on the board."""
        if not 0 <= position.row < self.rows:
            return Colour.RED
        if not 0 <= position.column < self.columns:
            return Colour.BLUE
        if not self.cut <= sum(position) <= self.columns + self.rows - 2 - self.cut:
            return Colour.GREEN
        return None

    def course(self, colour: Colour) -> str:
        """Where a colour's sides lie, in words."""
        if self.cut:
            return ("top to bottom", "SW to NE", "NW to SE")[colour]
        return ("top to bottom", "left to right")[colour]

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [near for near in cell.around() if near in self.bits]

    def mask(self, cells: Iterable[Cell]) -> int:
        mask = 0
        for cell in cells:
            mask |= self.bits[cell]
        return mask

    def cells_in(self, mask: int) -> list[Cell]:
        """The cells of a mask, in reading order."""
        cells = []
        while mask:
            lowest = mask & -mask
            cells.append(self._cell_by_length[lowest.bit_length()])
            mask ^= lowest
        return cells

    def grow(self, mask: int) -> int:
        """The mask with all its neighbours."""
        stride = self.stride
        with_east = mask | mask << 1
        with_west = mask | mask >> 1
        grown = with_east | with_west | with_east >> stride | with_west << stride
        return grown & self.everything


@cache
def _shared(columns: int, rows: int, cut: int) -> Board:
    return Board(columns, rows, cut)


def rhombus(columns: int, rows: int) -> Board:
    return _shared(columns, rows, 0)


def hexagon(side: int) -> Board:
    return _shared(2 * side - 1, 2 * side - 1, side - 1)
