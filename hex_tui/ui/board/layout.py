"""Chooses the largest drawing that fits, and finds room for the panel and the messages."""

from collections.abc import Iterator
from typing import NamedTuple

from hex_tui.engine import Board
from hex_tui.ui.board.geometry import Geometry, Kind, Scale, geometry_for
from hex_tui.ui.look import Look

MIN_WIDTH, MIN_HEIGHT = 24, 8
BRIEF_PANEL_LINES = 2

FILLED = tuple(
    Scale(Kind.FILLED, *pitch) for pitch in ((14, 6), (10, 4), (8, 3), (6, 3), (6, 2), (4, 2))
)
LATTICES = tuple(Scale(Kind.LATTICE, 2 * height, height) for height in (4, 3, 2))
WIDE_ROWS, ROWS = Scale(Kind.ROWS, 4, 1), Scale(Kind.ROWS, 2, 1)


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Needs(NamedTuple):
    """The least that a screen's panel can do with. `wide_cells` asks for three columns a cell."""

    width: int
    height: int
    wide_cells: bool = False


class Layout(NamedTuple):
    """`board` is smaller than the geometry when the view has to follow the cursor."""

    geometry: Geometry
    board: Box
    panel: Box
    messages: Box


def _scales(look: Look, needs: Needs) -> Iterator[Scale]:
    if look.drawing == "filled" and look.can_fill:
        yield from FILLED
    if look.drawing != "compact":
        yield from LATTICES
    yield WIDE_ROWS if needs.wide_cells else ROWS


def lay_out(board: Board, look: Look, needs: Needs, width: int, height: int) -> Layout | None:
    """None when the terminal is too small to play in."""
    if width < MIN_WIDTH or height < MIN_HEIGHT:
        return None
    for scale in _scales(look, needs):
        across, down = (board.rows, board.columns) if look.turned else (board.columns, board.rows)
        least_width = (across + (down - 1) // 2 - board.cut) * scale.width
        border = 3 if scale.kind is Kind.FILLED else 0
        if down * scale.height + border < height and least_width < width:
            layout = _fit(geometry_for(board, scale, look.turned), needs, width, height)
            if layout:
                return layout
    return _follow_cursor(geometry_for(board, scale, look.turned), needs, width, height)


def _fit(geometry: Geometry, needs: Needs, width: int, height: int) -> Layout | None:
    if geometry.width > width or geometry.height > height:
        return None
    footer = min(2, height - max(geometry.height, needs.height))
    room = height - footer
    if footer < (1 if geometry.scale.kind is Kind.FILLED else 0):
        return None
    placed = _beside(geometry, needs, width, room) or _below(geometry, needs, width, room)
    if placed is None:
        return None
    board, panel = placed
    messages = Box(0, room, width, footer) if footer else _lower_corner(geometry, board)
    return Layout(geometry, board, panel, messages) if messages else None


def _beside(geometry: Geometry, needs: Needs, width: int, room: int) -> tuple[Box, Box] | None:
    """The panel goes at the top right, tucked into the corner that the skew leaves if need be."""
    ends = [max(line, default=0) + 1 for line in geometry.lines]
    tall = min(room, max(geometry.height, needs.height, 18))
    for lines in (tall, min(tall, needs.height + 6), needs.height):
        for extra, gap, margin in ((9, 4, 2), (4, 3, 2), (1, 2, 2), (0, 2, 0), (0, 1, 0)):
            panel_width = needs.width + extra
            total = max(geometry.width, max(ends[:lines]) + gap + panel_width)
            if total + margin <= width:
                x = total - panel_width
                free = next((y for y, end in enumerate(ends) if end >= x), tall)
                left, top = (width - total) // 2, (room - tall) // 2
                drop = (tall - geometry.height) // 2 if x > geometry.width else 0
                board = Box(left, top + drop, geometry.width, geometry.height)
                return board, Box(left + x, top, panel_width, free)
    return None


def _below(geometry: Geometry, needs: Needs, width: int, room: int) -> tuple[Box, Box] | None:
    spare = room - geometry.height
    last_resort = geometry.scale.kind is Kind.ROWS and needs.width < MIN_WIDTH
    if spare < (BRIEF_PANEL_LINES if last_resort else needs.height):
        return None
    gap, panel_width = int(spare > needs.height), min(width - 2, max(44, geometry.width))
    board = Box((width - geometry.width) // 2, 0, geometry.width, geometry.height)
    return board, Box((width - panel_width) // 2, geometry.height + gap, panel_width, spare - gap)


def _lower_corner(geometry: Geometry, board: Box) -> Box | None:
    """With no line to spare for a footer, messages go under the skew."""
    lines = 6
    width = board.x + min(min(line) for line in geometry.lines[-lines:]) - 1
    return Box(0, board.y + geometry.height - lines, width, lines) if width >= 14 else None


def _follow_cursor(geometry: Geometry, needs: Needs, width: int, height: int) -> Layout:
    room = height - 1
    if width >= needs.width + 30 and room >= needs.height:
        view = (width - needs.width - 1, room)
        panel = Box(view[0] + 1, 0, needs.width, room)
    else:
        lines = BRIEF_PANEL_LINES if needs.width < MIN_WIDTH else room // 2
        view = (width, room - lines)
        panel = Box(1, view[1], width - 1, lines)
    board = Box(0, 0, min(view[0], geometry.width), min(view[1], geometry.height))
    return Layout(geometry, board, panel, Box(0, room, width, 1))
