"""Cells to screen positions and back. Drawing and clicking both go through here."""

from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from hex_tui.engine import Board, Cell, Colour

Point = tuple[int, int]
# What gives a colour: a cell, a player's side, or the background.
Area = Cell | Colour | None

# Stands for the board between the cells of a slab.
SLAB = Cell(-1, -1)

EAST, SOUTH_EAST, SOUTH_WEST, WEST, NORTH_WEST, NORTH_EAST = range(6)


class Kind(Enum):
    FILLED = auto()
    SLAB = auto()
    HONEYCOMB = auto()
    ROWS = auto()
    THUMBNAIL = auto()


class Scale(NamedTuple):
    """`width` and `height` are the distances between the centres of cells."""

    kind: Kind
    width: int
    height: int
    # The coordinates share a line with the tips of the first and last rows.
    tight: bool = False


class Viewpoint(NamedTuple):
    """`turned` exchanges rows and columns on the screen, and `flipped` top and bottom."""

    turned: bool = False
    flipped: bool = False
    coordinates: bool = True


class Role(Enum):
    # Two areas of solid colour; and the column in which a cell meets its western neighbour.
    BLOCK = auto()
    WALL = auto()
    # A character on the background, in a side's colour if it has one.
    STROKE = auto()
    LABEL = auto()


class Slot(NamedTuple):
    """One character of the empty board. A click on it chooses `owner`.

    `line` is the piece of the honeycomb that is drawn there when both areas have one colour.
    """

    character: str = " "
    back: Area = None
    front: Area = None
    role: Role = Role.BLOCK
    owner: Cell | None = None
    line: str = " "


class Geometry:
    """One board at one scale. A subclass puts the slots in `draw`."""

    def __init__(self, board: Board, scale: Scale, viewpoint: Viewpoint) -> None:
        self.board, self.scale, self.viewpoint = board, scale, viewpoint
        self.origin = (0, 0)
        self.slots: dict[Point, Slot] = {}
        self.draw()
        xs, ys = zip(*self.slots)
        left, top = self.origin = (min(xs), min(ys))
        self.width, self.height = max(xs) - left + 1, max(ys) - top + 1
        self.lines: list[dict[int, Slot]] = [{} for _ in range(self.height)]
        for (x, y), slot in self.slots.items():
            self.lines[y - top][x - left] = slot
        self.slots.clear()
        self.cells_on_line = self.rows_of_cells()

    def draw(self) -> None:
        raise NotImplementedError

    def centre(self, cell: Cell) -> Point:
        across, down = self.as_shown(cell)
        x = across * self.scale.width + down * self.scale.width // 2
        y = (-down if self.viewpoint.flipped else down) * self.scale.height
        return x - self.origin[0], y - self.origin[1]

    def cell_at(self, x: int, y: int) -> Cell | None:
        slot = self.lines[y].get(x) if 0 <= y < self.height else None
        return slot.owner if slot else None

    def lines_of(self, cell: Cell) -> range:
        y, height = self.centre(cell)[1], self.scale.height
        return range(max(0, y - height + 1), min(self.height, y + height))

    def step(self, cell: Cell, across: int, down: int) -> Cell:
        """Where an arrow key leads. At a slanted side the cursor slides along it."""
        column, row = self.as_shown(cell)
        down = -down if self.viewpoint.flipped else down
        for slide in (0, -down):
            target = self.as_shown(Cell(column + across + slide, row + down))
            if target in self.board:
                return target
        return cell

    @cached_property
    def outline(self) -> list[tuple[int, int]]:
        """Where each line starts and ends, mirrored if need be so that the board leans right."""
        spans = [(min(line, default=0), max(line, default=0) + 1) for line in self.lines]
        if self.viewpoint.flipped:
            return [(self.width - end, self.width - start) for start, end in spans]
        return spans

    def as_shown(self, cell: Cell) -> Cell:
        return cell.mirrored() if self.viewpoint.turned else cell

    def rows_of_cells(self) -> dict[int, list[Cell]]:
        """By line from the top, each from the left."""
        rows: dict[int, list[Cell]] = {}
        for cell in sorted(self.board.cells, key=lambda cell: self.centre(cell)[::-1]):
            rows.setdefault(self.centre(cell)[1], []).append(cell)
        return rows

    def around(self, cell: Cell) -> list[Cell]:
        """Neighbours as shown, clockwise from the east."""
        near = [self.as_shown(each) for each in self.as_shown(cell).around()]
        return [near[-at] for at in range(6)] if self.viewpoint.flipped else near

    @property
    def column_ends(self) -> tuple[int, int]:
        """The directions in which a column of the screen leaves the board, up and down."""
        return (NORTH_EAST, SOUTH_WEST) if self.viewpoint.flipped else (NORTH_WEST, SOUTH_EAST)

    def label(self, cell: Cell, direction: int) -> str:
        """The name of the row or column that runs through the cell in this direction."""
        if not self.viewpoint.coordinates:
            return ""
        is_column = (direction not in (EAST, WEST)) != self.viewpoint.turned
        return str(cell)[0] if is_column else str(cell)[1:]

    def write(self, x: int, y: int, text: str, slot: Slot) -> None:
        for at, character in enumerate(text, x):
            self.slots[at, y] = Slot(character, *slot[1:])
