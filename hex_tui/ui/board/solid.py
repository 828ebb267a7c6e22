"""The boards of solid colour, cut from block characters and framed by the players' sides."""

import math
from functools import cache
from itertools import pairwise

from hex_tui.engine import Cell, Colour
from hex_tui.ui.board.geometry import EAST, SLAB, WEST, Area, Geometry, Point, Role, Slot

_LOWER_EIGHTHS = " ▁▂▃▄▅▆▇"
# The part of a character that lies right of an edge, by the edge's columns a line.
_RIGHT_OF_EDGE = {-2: "▄", -1: "▟", 0: "▐", 1: "▜", 2: "▀"}
# The dots of a Braille pattern, by column and from the top.
_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
_WALL = "⡇"


@cache
def _roof(offset: int, half: int) -> str:
    """One character of a hexagon's two upper edges, in Braille dots."""
    drops = (abs(offset + across) / half for across in (0.25, 0.75))
    # A long edge looks straightest in even steps, and a short one with a point at each end.
    rows = (int(4 * drop) if half > 3 else round(3 * drop) for drop in drops)
    return chr(0x2800 + sum(dots[row] for dots, row in zip(_DOTS, rows)))


class _Framed(Geometry):
    rows: dict[int, list[Cell]]

    def side(self, cell: Cell, direction: int) -> Colour | None:
        return self.board.side_beyond(self.around(cell)[direction])

    def reach(self, y: float, end: int) -> float:
        """The x of the line through the first (0) or last (-1) cells of the rows."""
        pairs = self._ends[end]
        (x0, y0), (x1, y1) = next((pair for pair in pairs if y <= pair[1][1]), pairs[-1])
        return x0 + (x1 - x0) * (y - y0) / (y1 - y0)

    def frame(self, lines: range, margins: tuple[int, int], shift: float = 0) -> None:
        """Fill all these lines with the sides' colours. The cells are then drawn over them."""
        self.rows = self.rows_of_cells()
        self._ends = {
            end: list(pairwise(self.centre(row[end]) for row in self.rows.values()))
            for end in (0, -1)
        }
        first, last = min(self.rows), max(self.rows)
        for y in lines:
            row = self.rows[min(self.rows, key=lambda line: abs(line + shift - y))]
            sides = [self.side(row[0], WEST), self.side(row[-1], EAST)]
            body = (self.scale.height - 1) / 2
            if not first + shift - body <= y <= last + shift + body:
                sides = [self.side(row[len(row) // 2], self.column_ends[y > first])] * 2
            left = math.floor(self.reach(y - shift, 0)) - margins[0]
            right = math.ceil(self.reach(y - shift, -1)) + margins[1]
            for x in range(left + 1, right):
                self.slots[x, y] = Slot(back=sides[2 * x > left + right])
            self.edge(left, y, y - shift, 0, None, sides[0])
            self.edge(right, y, y - shift, -1, sides[1], None)

    def edge(self, x: int, y: int, at: float, end: int, left: Area, right: Area) -> None:
        slope = round(self.reach(at + 0.5, end) - self.reach(at - 0.5, end))
        self.slots[x, y] = Slot(_RIGHT_OF_EDGE[slope], left, right)

    def name(self, x: int, y: int, text: str, side: Colour | None) -> None:
        self.write(x, y, text, Slot(back=side, role=Role.LABEL))


class FilledGeometry(_Framed):
    """A cell is some lines of body, and a seam of eighth blocks that it shares with the next."""

    def draw(self) -> None:
        _, width, height, tight = self.scale
        half, above = width // 2, (height - 2) // 2
        ys = [self.centre(cell)[1] for cell in self.board.cells]
        margin = 0 if tight else 1
        top, bottom = min(ys) - above - 1 - margin, max(ys) - above + height - 1 + margin
        band = half + min(5, half + 1)
        self.frame(range(top, bottom + 1), (band, band - int(half == 2)), height % 2 / 2)
        for cell in self.board.cells:
            self._hexagon(cell, above)
        for y, row in self.rows.items():
            left, right = self.centre(row[0])[0] - half, self.centre(row[-1])[0] + half
            text, gap = self.label(row[0], WEST), int(half > 2)
            self.name(left - len(text) - gap, y, text, self.side(row[0], WEST))
            self.name(right + gap, y, text, self.side(row[-1], EAST))
        for y, line, direction in zip((top, bottom), (min(ys), max(ys)), self.column_ends):
            for cell in self.rows[line]:
                self._name_column(cell, y, direction)

    def _hexagon(self, cell: Cell, above: int) -> None:
        (x, y), half, height = self.centre(cell), self.scale.width // 2, self.scale.height
        top, west = y - above - 1, self.around(cell)[WEST]
        for offset in range(-half, half):
            eighths = round(8 - 8 * abs(offset + 0.5) / half)
            for line in range(top + 1, top + height):
                self.slots[x + offset, line] = Slot(back=cell, owner=cell)
                if offset == -half and west in self.board:
                    self.slots[x + offset, line] = Slot(" ", cell, west, Role.WALL, cell, _WALL)
            self._seam(x + offset, top, eighths, cell, _roof(offset, half))
            self._seam(x + offset, top + height, 8 - eighths, cell)

    def _seam(self, x: int, y: int, eighths: int, cell: Cell, roof: str = "") -> None:
        """With a `roof`, this is the seam above the cell."""
        old = self.slots[x, y]
        is_shared = old.character != " "
        upper = old.back if roof else cell
        lower = cell if roof else old.front if is_shared else old.back
        owners = (lower, upper) if eighths > 4 else (upper, lower)
        owner = next(area for area in owners if isinstance(area, Cell))
        block = _LOWER_EIGHTHS[eighths]
        self.slots[x, y] = Slot(block, upper, lower, owner=owner, line=roof or old.line)

    def _name_column(self, cell: Cell, y: int, direction: int) -> None:
        text, x = self.label(cell, direction), self.centre(self.around(cell)[direction])[0]
        is_left = x < self.centre(cell)[0]
        if text and self.scale.tight:
            # It stands in the notch between two hexagons, towards its own.
            text = text.rjust(2) if is_left else text.ljust(2)
            self.name(x - 1, y, text, self.side(cell, direction))
        else:
            self.name(x if is_left else x - len(text), y, text, self.side(cell, direction))


class SlabGeometry(_Framed):
    """One line a row: stones are dots on a slab."""

    def draw(self) -> None:
        width = self.scale.width
        ys = [self.centre(cell)[1] for cell in self.board.cells]
        inner = width // 2 + 1
        band = inner + (3 if self.viewpoint.coordinates else 1)
        self.frame(range(min(ys) - 1, max(ys) + 2), (band, band))
        for y, row in self.rows.items():
            for reach in (width // 2, (width - 1) // 2):
                for cell in row:
                    x = self.centre(cell)[0]
                    is_own = reach < width // 2
                    slot = Slot(back=cell if is_own else SLAB, owner=cell)
                    self.write(x - reach, y, " " * (2 * reach + 1), slot)
            left, right = self.centre(row[0])[0] - inner, self.centre(row[-1])[0] + inner
            west, east, text = (
                self.side(row[0], WEST),
                self.side(row[-1], EAST),
                self.label(row[0], WEST),
            )
            self.edge(left, y, y, 0, west, SLAB)
            self.edge(right, y, y, -1, SLAB, east)
            self.name(left - len(text), y, text, west)
            self.name(right + 1, y, text, east)
        for line, direction in zip((min(ys), max(ys)), self.column_ends):
            for cell in self.rows[line]:
                text = self.label(cell, direction)
                # Two digits fill a narrow column, so only every other number is written.
                if width > 2 or len(text) < 2 or int(text) % 2:
                    x, y = self.centre(self.around(cell)[direction])
                    self.name(x, y, text, self.side(cell, direction))


class ThumbnailGeometry(Geometry):
    """Half a character a cell, for a preview that has no room for more."""

    def _pixel(self, cell: Cell) -> Point:
        across, down = self.as_shown(cell)
        return across + down // 2, -down if self.viewpoint.flipped else down

    def centre(self, cell: Cell) -> Point:
        x, y = self._pixel(cell)
        return x - self.origin[0], y // 2 - self.origin[1]

    def draw(self) -> None:
        pixels: dict[Point, Area] = {}
        for cell in self.board.cells:
            for near in (cell, *cell.around()):
                area = near if near in self.board else self.board.side_beyond(near)
                pixels[self._pixel(near)] = area
        for x, y in {(x, y // 2) for x, y in pixels}:
            self.slots[x, y] = Slot("▄", pixels.get((x, 2 * y)), pixels.get((x, 2 * y + 1)))
