"""Cells to screen positions and back. Drawing and clicking both go through here."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from hex_tui.engine import Board, Cell, Colour

Point = tuple[int, int]

_LOWER_EIGHTHS = " ▁▂▃▄▅▆▇"


class Kind(Enum):
    FILLED = auto()
    LATTICE = auto()
    ROWS = auto()


class Scale(NamedTuple):
    """`width` and `height` are the distances between the centres of cells."""

    kind: Kind
    width: int
    height: int


class Slot(NamedTuple):
    """One character of the empty board.

    `area` is the hexagon that it lies in, on the board or in the border around it. A block
    character is partly in a second one, `other`. `side` marks a line or label as a player's.
    """

    character: str = " "
    area: Cell | None = None
    other: Cell | None = None
    side: Colour | None = None
    is_block: bool = False
    is_label: bool = False


class Geometry:
    """One board at one scale. When `turned`, rows and columns change places on the screen."""

    def __init__(self, board: Board, scale: Scale, turned: bool) -> None:
        self.board, self.scale, self.turned = board, scale, turned
        self._slots: dict[Point, Slot] = {}
        self._origin = (0, 0)
        draw = {Kind.FILLED: self._fill, Kind.LATTICE: self._rule, Kind.ROWS: self._list}
        draw[scale.kind]()
        if scale.kind is not Kind.FILLED:
            self._name_sides()
        xs, ys = zip(*self._slots)
        left, top = min(xs), min(ys)
        self._origin = (left, top)
        self.width, self.height = max(xs) - left + 1, max(ys) - top + 1
        self.lines: list[dict[int, Slot]] = [{} for _ in range(self.height)]
        for (x, y), slot in self._slots.items():
            self.lines[y - top][x - left] = slot
        del self._slots
        self.cells_on_line: dict[int, list[Cell]] = {}
        for cell in board.cells:
            self.cells_on_line.setdefault(self.centre(cell)[1], []).append(cell)

    def on_screen(self, cell: Cell) -> Cell:
        """The cell's column and row as shown. Its own inverse."""
        return cell.mirrored() if self.turned else cell

    def centre(self, cell: Cell) -> Point:
        across, down = self.on_screen(cell)
        x = across * self.scale.width + down * self.scale.width // 2
        return x - self._origin[0], down * self.scale.height - self._origin[1]

    def cell_at(self, x: int, y: int) -> Cell | None:
        slot = self.lines[y].get(x) if 0 <= y < self.height else None
        if slot is None:
            return None
        mostly_other = slot.is_block and slot.character in "▄▅▆▇"
        areas = (slot.other, slot.area) if mostly_other else (slot.area, slot.other)
        return next((area for area in areas if area in self.board), None)

    def lines_of(self, cell: Cell) -> range:
        y, height = self.centre(cell)[1], self.scale.height
        return range(max(0, y - height + 1), min(self.height, y + height))

    def step(self, cell: Cell, across: int, down: int) -> Cell:
        """Where an arrow key leads. At a slanted side the cursor slides along it."""
        column, row = self.on_screen(cell)
        for slide in (0, -down):
            target = self.on_screen(Cell(column + across + slide, row + down))
            if target in self.board:
                return target
        return cell

    def _around(self, cell: Cell) -> list[Cell]:
        """Neighbours as shown, clockwise from the east."""
        return [self.on_screen(near) for near in self.on_screen(cell).around()]

    def _write(self, x: int, y: int, text: str, slot: Slot) -> None:
        for at, character in enumerate(text, x):
            self._slots[at, y] = Slot(character, *slot[1:])

    def _labels(self) -> Iterator[tuple[int, Cell, Cell, str, Slot]]:
        """(direction, end cell, the position beyond it, text, slot) for both ends of every line.

        On a hexagon a row and a column can want one position; the later of them keeps it.
        """
        sides = reduce(or_, (mask for pair in self.board.sides for mask in pair))
        rim = [(cell, self._around(cell)) for cell in self.board.cells_in(sides)]
        for direction in (4, 3, 0, 1):
            is_column = (direction in (1, 4)) != self.turned
            for cell, around in rim:
                beyond = around[direction]
                if (side := self.board.side_beyond(beyond)) is not None:
                    text = str(cell)[0] if is_column else str(cell)[1:]
                    yield direction, cell, beyond, text, Slot(side=side, is_label=True)

    def _fill(self) -> None:
        """Hexagons of solid colour, whose slopes are cut from eighth blocks."""
        _, width, height = self.scale
        half = width // 2
        drawn = {near for cell in self.board.cells for near in cell.around()}
        above = (height - 2) // 2
        rows = sorted(self.centre(cell)[1] for cell in self.board.cells)
        # The border is cut flat, one line beyond the slopes of the first and last rows.
        top, bottom = min(rows) - above - 2, max(rows) - above + height

        def put(x: int, y: int, block: str, area: Cell, other: Cell) -> None:
            inside = [part if part in drawn else None for part in (area, other)]
            if top <= y <= bottom and inside != [None, None]:
                self._slots[x, y] = Slot(block, inside[0], inside[1], is_block=block != " ")

        for cell in {near for position in drawn for near in position.around()}:
            x, y = self.centre(cell)
            _, _, _, west, north_west, north_east = self._around(cell)
            for offset in range(-half, half):
                eighths = round(8 * (1 - abs(offset) / half))
                upper = cell if eighths == 8 else north_west if offset < 0 else north_east
                lower = cell if eighths else upper
                put(x + offset, y - above - 1, _LOWER_EIGHTHS[eighths % 8], upper, lower)
                for line in range(y - above, y - above + height - 1):
                    wall = offset == -half
                    put(x + offset, line, "▌" if wall else " ", cell, west if wall else cell)
        for _, cell, beyond, text, slot in self._labels():
            x, y = self.centre(beyond)
            if not rows[0] <= y <= rows[-1]:
                x = self.centre(cell)[0]
            self._write(x - 1, min(bottom, max(top, y)), f"{text:>2}", slot._replace(area=beyond))

    def _rule(self) -> None:
        """A honeycomb of slashes and bars."""
        half = self.scale.height
        for cell in self.board.cells:
            x, y = self.centre(cell)
            east, south_east, south_west, west, north_west, north_east = (
                Slot(other=cell, side=self.board.side_beyond(near)) for near in self._around(cell)
            )
            for rise in range(half):
                reach = half - rise
                for line, left, right, strokes in (
                    (y - rise, north_west, north_east, "/\\"),
                    (y + rise, south_west, south_east, "\\/"),
                ):
                    if rise == 0:
                        left, right, strokes = west, east, "||"
                    self._write(x - reach, line, strokes[0], left)
                    self._write(x + reach, line, strokes[1], right)
                    # The tips take clicks but no colour, or a small stone would be a cross.
                    inside = Slot(area=cell) if reach > 1 else Slot(other=cell)
                    self._write(x - reach + 1, line, " " * (2 * reach - 1), inside)
        for direction, cell, _, text, slot in self._labels():
            x, y = self.centre(cell)
            if direction in (0, 3):
                start = x + half + 2 if direction == 0 else x - half - 1 - len(text)
                self._write(start, y, text, slot)
                continue
            line = y + (half - 1) * (1 if direction == 1 else -1)
            if len(text) > 1:
                # A second digit pushes the slash along, if no neighbour's line is there.
                self._slots.setdefault((x + 2, line), self._slots[x + 1, line])
            self._write(x, line, text, slot._replace(other=cell))

    def _list(self) -> None:
        """One line a row."""
        width = self.scale.width
        for cell in self.board.cells:
            x, y = self.centre(cell)
            self._write(x - width // 2, y, " " * (width + 1), Slot(other=cell))
        for cell in self.board.cells:
            x, y = self.centre(cell)
            self._write(x - (width - 2) // 2, y, " " * (width - 1), Slot(area=cell))
        labels = {label[2]: label for label in self._labels()}
        for direction, cell, beyond, text, slot in labels.values():
            x, y = self.centre(cell)
            if direction in (0, 3):
                outward = 1 if direction == 0 else -1
                edge = x + outward * (width // 2 + 1)
                stroke = "/" if slot.side is Colour.GREEN else "\\"
                self._write(edge, y, stroke, Slot(side=slot.side))
                self._write(edge + 1 if outward > 0 else edge - len(text), y, text, slot)
            elif width > 2 or len(text) == 1:
                self._write(*self.centre(beyond), text, slot)
            else:
                x, y = self.centre(beyond)
                for digit, shift in zip(text, (0, 1) if direction == 1 else (-1, 0)):
                    self._write(x, y + shift, digit, slot)

    def _name_sides(self) -> None:
        """Say in words whose each side is, for terminals without colour."""
        extents: dict[int, list[int]] = {}
        for x, y in self._slots:
            extents.setdefault(y, []).append(x)
        for colour, masks in zip(Colour, self.board.sides):
            sides = [sorted(map(self.centre, self.board.cells_in(mask))) for mask in masks]
            for side, opposite in (sides, sides[::-1]):
                ys = sorted(y for _, y in side)
                if ys[0] == ys[-1]:
                    y, on_left = min(extents) if ys[0] < opposite[0][1] else max(extents), False
                else:
                    on_left = side[0][0] < opposite[0][0]
                    low = not on_left and not self.board.cut
                    y = ys[len(ys) * 3 // 4 if low else len(ys) // 2]
                text = f"{colour.label} ▶ " if on_left else f" ◀ {colour.label}"
                x = min(extents[y]) - len(text) if on_left else max(extents[y]) + 1
                self._write(x, y, text, Slot(side=colour))


@lru_cache(maxsize=32)
def geometry_for(board: Board, scale: Scale, turned: bool) -> Geometry:
    return Geometry(board, scale, turned)
