"""The boards of plain ASCII, which need no colour."""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from hex_tui.engine import Cell, Colour
from hex_tui.ui.board.geometry import EAST, SOUTH_EAST, SOUTH_WEST, WEST, Geometry, Role, Slot


class _Outlined(Geometry):
    def labels(self) -> Iterator[tuple[int, Cell, Cell, str, Slot]]:
        """(direction, end cell, the position beyond it, text, slot) for both ends of every line.

        On a hexagon a row and a column can want one position; the later of them keeps it.
        """
        sides = reduce(or_, (mask for pair in self.board.sides for mask in pair))
        rim = [(cell, self.around(cell)) for cell in self.board.cells_in(sides)]
        up, down = self.column_ends
        for direction in (up, WEST, EAST, down):
            for cell, around in rim:
                beyond = around[direction]
                if (side := self.board.side_beyond(beyond)) is not None:
                    slot = Slot(front=side, role=Role.LABEL)
                    yield direction, cell, beyond, self.label(cell, direction), slot

    def name_sides(self) -> None:
        """Say in words whose each side is."""
        if not self.viewpoint.coordinates:
            return
        extents: dict[int, list[int]] = {}
        for x, y in self.slots:
            extents.setdefault(y, []).append(x)
        for colour, masks in zip(Colour, self.board.sides):
            sides = [sorted(map(self.centre, self.board.cells_in(mask))) for mask in masks]
            for side, opposite in (sides, sides[::-1]):
                ys = sorted(y for _, y in side)
                if ys[0] == ys[-1]:
                    y = min(extents) if ys[0] < opposite[0][1] else max(extents)
                    on_left = self.viewpoint.flipped
                else:
                    on_left = side[0][0] < opposite[0][0]
                    # Clear of the panels, which lie beside the upper rows.
                    low = on_left == self.viewpoint.flipped and not self.board.cut
                    y = ys[len(ys) * 3 // 4 if low else len(ys) // 2]
                text = f"{colour.label} ▶ " if on_left else f" ◀ {colour.label}"
                x = min(extents[y]) - len(text) if on_left else max(extents[y]) + 1
                self.write(x, y, text, Slot(front=colour, role=Role.STROKE))


class HoneycombGeometry(_Outlined):
    """Slashes and bars."""

    def draw(self) -> None:
        half = self.scale.height
        for cell in self.board.cells:
            self._hexagon(cell, half)
        for direction, cell, _, text, slot in self.labels():
            x, y = self.centre(cell)
            if direction in (EAST, WEST):
                self.write(
                    x + half + 2 if direction == EAST else x - half - 1 - len(text), y, text, slot
                )
                continue
            line = y + (half - 1) * (1 if direction in (SOUTH_EAST, SOUTH_WEST) else -1)
            if len(text) > 1:
                # A second digit pushes the slash along, if no neighbour's line is there.
                self.slots.setdefault((x + 2, line), self.slots[x + 1, line])
            self.write(x, line, text, slot._replace(owner=cell))
        self.name_sides()

    def _hexagon(self, cell: Cell, half: int) -> None:
        x, y = self.centre(cell)
        east, south_east, south_west, west, north_west, north_east = (
            Slot(front=self.board.side_beyond(near), role=Role.STROKE, owner=cell)
            for near in self.around(cell)
        )
        for rise in range(half):
            reach = half - rise
            for line, left, right, strokes in (
                (y - rise, north_west, north_east, "/\\"),
                (y + rise, south_west, south_east, "\\/"),
            ):
                if rise == 0:
                    left, right, strokes = west, east, "||"
                self.write(x - reach, line, strokes[0], left)
                self.write(x + reach, line, strokes[1], right)
                # The tips take clicks but no colour, or a small stone would be a cross.
                inside = Slot(back=cell if reach > 1 else None, role=Role.STROKE, owner=cell)
                self.write(x - reach + 1, line, " " * (2 * reach - 1), inside)


class RowsGeometry(_Outlined):
    """One line a row."""

    def draw(self) -> None:
        width = self.scale.width
        for reach in (width // 2, (width - 1) // 2):
            for cell in self.board.cells:
                x, y = self.centre(cell)
                back = cell if reach < width // 2 else None
                self.write(
                    x - reach, y, " " * (2 * reach + 1), Slot(" ", back, None, Role.STROKE, cell)
                )
        for direction, cell, beyond, text, slot in {
            each[2]: each for each in self.labels()
        }.values():
            x, y = self.centre(cell)
            if direction in (EAST, WEST):
                edge = x + (width // 2 + 1) * (1 if direction == EAST else -1)
                stroke = "/" if (slot.front is Colour.GREEN) != self.viewpoint.flipped else "\\"
                self.write(edge, y, stroke, slot._replace(role=Role.STROKE))
                self.write(edge + 1 if direction == EAST else edge - len(text), y, text, slot)
            elif width > 2 or len(text) < 2:
                self.write(*self.centre(beyond), text or "-", slot)
            else:
                x, line = self.centre(beyond)
                for digit, shift in zip(text, (0, 1) if line > y else (-1, 0)):
                    self.write(x, line + shift, digit, slot)
        self.name_sides()
