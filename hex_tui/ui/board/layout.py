"""Chooses the largest drawing that fits, and says what room it leaves."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from textual.geometry import Region, Size

from hex_tui.engine import Board
from hex_tui.terminal.capabilities import Capabilities
from hex_tui.ui.board.geometry import Geometry, Kind, Scale, Viewpoint
from hex_tui.ui.board.outlined import HoneycombGeometry, RowsGeometry
from hex_tui.ui.board.solid import FilledGeometry, SlabGeometry, ThumbnailGeometry
from hex_tui.ui.common.display import DisplaySettings

SMALLEST = Size(24, 8)
# What a footer needs, if it has to squeeze in under the board's slant.
_SHORT_FOOTER = 20

FILLED = (
    *(Scale(Kind.FILLED, 2 * height, height) for height in (5, 4, 3, 2)),
    Scale(Kind.FILLED, 4, 2, tight=True),
)
HONEYCOMBS = tuple(Scale(Kind.HONEYCOMB, 2 * height, height) for height in (4, 3, 2))
_GEOMETRIES = {
    Kind.FILLED: FilledGeometry,
    Kind.SLAB: SlabGeometry,
    Kind.HONEYCOMB: HoneycombGeometry,
    Kind.ROWS: RowsGeometry,
    Kind.THUMBNAIL: ThumbnailGeometry,
}


class Needs(NamedTuple):
    """The least that a screen's panels can do with, and the width that they would like."""

    width: int = 19
    height: int = 9
    preferred_width: int = 34
    # Three characters must fit on a cell.
    wide_cells: bool = False
    # A column this wide, from top to bottom, is worth smaller hexagons.
    column: int = 0


class Plan(NamedTuple):
    """For a board that leans right. `board` is smaller than the geometry if it has to scroll.

    The panels lie within `panels`, less whatever the board takes of it.
    """

    geometry: Geometry
    board: Region
    panels: Region
    footer: Region

    def beside(self, top: int, height: int) -> Region:
        """The widest free place on these lines."""
        x = self.panels.x
        if self.board.overlaps(self.panels):
            spans = self._spans(top, height)
            gap = 2 if self.panels.right > 90 else 1
            x = max([x, *(self.board.x + end + gap for _, end in spans)])
        return Region(x, top, max(0, self.panels.right - x), height)

    @property
    def below(self) -> Region:
        """The free place between the board and the footer, if the panels are beside it."""
        # Beside a slab, panels have no frames to set them off from its side.
        left, top = self.board.x, self.board.bottom + (self.geometry.scale.height == 1)
        width, height = self.panels.x - 1 - left, self.panels.bottom - top
        return Region(left, top, width, height) if width >= 30 and height >= 3 else Region()

    def corner(self, bottom: int, height: int) -> Region:
        """The free place under the board's slant."""
        spans = self._spans(bottom - height, height)
        is_whole = self.board.size == (self.geometry.width, self.geometry.height)
        if not spans or not is_whole or self.panels.y >= self.board.bottom:
            return Region()
        right = self.board.x + min(start for start, _ in spans) - 1
        left = max(0, min(self.board.x, right - self.panels.width))
        return Region(left, bottom - height, max(0, right - left), height)

    def _spans(self, top: int, height: int) -> list[tuple[int, int]]:
        first = top - self.board.y
        return self.geometry.outline[max(0, first) : max(0, first + height)]


@lru_cache(maxsize=64)
def geometry_for(board: Board, scale: Scale, viewpoint: Viewpoint) -> Geometry:
    return _GEOMETRIES[scale.kind](board, scale, viewpoint)


def _scales(settings: DisplaySettings, terminal: Capabilities, wide_cells: bool) -> list[Scale]:
    is_solid = terminal.can_fill and settings.drawing != "lines"
    hexagons = () if settings.drawing == "compact" else FILLED if is_solid else HONEYCOMBS
    return [*hexagons, Scale(Kind.SLAB if is_solid else Kind.ROWS, 4 if wide_cells else 2, 1)]


def geometries(
    board: Board, settings: DisplaySettings, terminal: Capabilities, wide_cells: bool, size: Size
) -> Iterator[Geometry]:
    """Those that fit, largest first, and then the smallest whether it fits or not."""
    viewpoint = Viewpoint(settings.turned, settings.flipped, settings.coordinates)
    across, down = (board.rows, board.columns) if settings.turned else (board.columns, board.rows)
    *scales, smallest = _scales(settings, terminal, wide_cells)
    for scale in scales:
        # Estimated first, since making a geometry takes a few milliseconds.
        margin = 3 if scale.kind is Kind.FILLED and not scale.tight else 1
        least_width = (across + (down - 1) // 2 - board.cut) * scale.width
        if down * scale.height + margin <= size.height and least_width < size.width:
            geometry = geometry_for(board, scale, viewpoint)
            if geometry.width <= size.width and geometry.height <= size.height:
                yield geometry
    yield geometry_for(board, smallest, viewpoint)


def preview_geometry(
    board: Board, settings: DisplaySettings, terminal: Capabilities, size: Size
) -> Geometry:
    """A preview gives up its coordinates, and then its detail, before it gives up its edges."""
    for each in (settings, settings._replace(coordinates=False)):
        geometry = next(geometries(board, each, terminal, False, size))
        if geometry.width <= size.width and geometry.height <= size.height:
            return geometry
    if terminal.can_fill:
        return geometry_for(board, Scale(Kind.THUMBNAIL, 1, 1), geometry.viewpoint)
    return geometry


@lru_cache(maxsize=64)
def plan_for(
    board: Board, settings: DisplaySettings, terminal: Capabilities, needs: Needs, size: Size
) -> Plan:
    fitting = partial(geometries, board, settings, terminal, needs.wide_cells, size)
    for geometry in fitting() if needs.column else ():
        if geometry.scale.height > 1 and (plan := _with_column(geometry, needs, size)):
            return plan
    for geometry in fitting():
        if plan := _beside(geometry, needs, size) or _below(geometry, needs, size):
            return plan
    return _scrolling(geometry, needs, size)


def _with_column(geometry: Geometry, needs: Needs, size: Size) -> Plan | None:
    """The panels have a column of their own, clear of the board."""
    room, spare = size.height - 1, size.width - geometry.width - 3
    if spare < needs.column or geometry.height > room or geometry.scale.tight:
        return None
    width = min(spare, 2 * needs.column)
    left = 1 + (spare - width) // 2
    board = Region(left, int(geometry.height < room), geometry.width, geometry.height)
    panels = Region(board.right + 1, 0, width, room)
    return Plan(geometry, board, panels, Region(0, room, size.width, 1))


def _beside(geometry: Geometry, needs: Needs, size: Size) -> Plan | None:
    """The panels go at the top right, tucked into the corner that the slant leaves if need be."""
    room, footer = size.height - 1, Region(0, size.height - 1, size.width, 1)
    if (
        geometry.height == size.height
        and (geometry.scale.tight or geometry.scale.kind is not Kind.FILLED)
        and geometry.scale.width <= 4
    ):
        room, footer = size.height, footer.crop_size((geometry.outline[-1][0] - 1, 1))
    taken = max(end for _, end in geometry.outline[: needs.height])
    if (
        max(geometry.height, needs.height) > room
        or max(geometry.width, taken + 1 + needs.width) > size.width
        or footer.width < _SHORT_FOOTER
    ):
        return None
    margin = 1 if size.width > 90 and geometry.width + 2 <= size.width else 0
    total = min(size.width - 2 * margin, geometry.width + 3 + needs.preferred_width)
    tall = min(room, max(geometry.height, 2 * needs.height, 30))
    left, top = (size.width - total) // 2, (room - tall) // 2
    width = min(needs.preferred_width, total)
    # Where lines are few, those to spare are kept together for a message below the board.
    drop = min(2 if room > 23 else geometry.scale.height - 1, (tall - geometry.height) // 2)
    board = Region(left, top + drop, geometry.width, geometry.height)
    return Plan(geometry, board, Region(left + total - width, top, width, tall), footer)


def _below(geometry: Geometry, needs: Needs, size: Size) -> Plan | None:
    spare = size.height - 1 - geometry.height
    least = min(needs.height, 4) if geometry.scale.height == 1 else needs.height
    if geometry.width > size.width or spare < least:
        return None
    board = Region((size.width - geometry.width) // 2, 0, geometry.width, geometry.height)
    width = min(size.width, max(44, geometry.width))
    panels = Region((size.width - width) // 2, geometry.height, width, spare)
    return Plan(geometry, board, panels, Region(0, size.height - 1, size.width, 1))


def _scrolling(geometry: Geometry, needs: Needs, size: Size) -> Plan:
    width, room = size.width, size.height - 1
    if width >= needs.width + 32:
        view = Size(width - needs.width - 3, room)
        panels = Region(view.width + 1, 0, needs.width + 2, room)
    else:
        view = Size(width, room - min(needs.height, room // 2 if needs.width > 24 else room // 3))
        panels = Region(0, view.height, width, room - view.height)
    board = Region(0, 0, min(view.width, geometry.width), min(view.height, geometry.height))
    return Plan(geometry, board, panels, Region(0, room, width, 1))
