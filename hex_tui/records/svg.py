"""A position as an SVG picture."""

import math
from collections.abc import Iterator
from html import escape

from hex_tui.engine import Board, Cell, Colour, GameState
from hex_tui.records.single_line import stone_numbers
from hex_tui.records.tree import Record
from hex_tui.text import printable

Point = tuple[float, float]

# From a cell's centre to its corners.
_RADIUS = 22.0
_MARGIN = 2.5 * _RADIUS
# Red is the lighter by enough to tell them apart in grey.
_INKS = {Colour.RED: "#dc4437", Colour.BLUE: "#1b3f94", Colour.GREEN: "#1d7f4e"}
_PAPER, _CELL, _GRID, _LABEL = "#ffffff", "#f6f1e7", "#b9b1a1", "#5d584e"


def _centre(cell: Cell) -> Point:
    return _RADIUS * math.sqrt(3) * (cell.column + cell.row / 2), _RADIUS * 1.5 * cell.row


def _corner(cell: Cell, index: int) -> str:
    """Corners `index` and `index + 1` bound the side that faces `cell.around()[index]`."""
    (x, y), angle = _centre(cell), math.radians(60 * index - 30)
    return f"{x + _RADIUS * math.cos(angle):.1f},{y + _RADIUS * math.sin(angle):.1f}"


def _text(point: Point, text: object, ink: str, size: int) -> str:
    x, y = point[0], point[1] + 0.35 * size
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{ink}" font-size="{size}">{text}</text>'


def _disc(point: Point, radius: float, ink: str) -> str:
    return f'<circle cx="{point[0]:.1f}" cy="{point[1]:.1f}" r="{radius:.1f}" fill="{ink}"/>'


def _grid(board: Board) -> Iterator[str]:
    yield f'<g fill="{_CELL}" stroke="{_GRID}">'
    for cell in board.cells:
        yield f'<polygon points="{" ".join(_corner(cell, index) for index in range(6))}"/>'
    yield "</g>"


def _edges(board: Board) -> Iterator[str]:
    strokes: dict[Colour, list[str]] = {}
    for cell in board.cells:
        for index, beyond in enumerate(cell.around()):
            if (owner := board.side_beyond(beyond)) is not None:
                stroke = f"M{_corner(cell, index)}L{_corner(cell, index + 1)}"
                strokes.setdefault(owner, []).append(stroke)
    for owner, parts in strokes.items():
        style = f'fill="none" stroke="{_INKS[owner]}" stroke-width="5" stroke-linecap="round"'
        yield f'<path d="{"".join(parts)}" {style}/>'


def _coordinates(board: Board) -> Iterator[str]:
    for cell in board.cells:
        above, left = Cell(cell.column, cell.row - 1), Cell(cell.column - 1, cell.row)
        if above not in board:
            x, y = _centre(above)
            # On a hexagon the same spot lies left of the row above.
            yield _text((x + 7, y + 5) if cell.row else (x, y), str(cell)[0], _LABEL, 13)
        if left not in board:
            x, y = _centre(left)
            is_shared = Cell(left.column, left.row + 1) in board
            yield _text((x, y - 9) if is_shared else (x, y), cell.row + 1, _LABEL, 13)


def _contents(state: GameState, numbers: dict[Cell, int]) -> Iterator[str]:
    for cell in state.board.cells:
        x, y = centre = _centre(cell)
        if (stone := state.stone_at(cell)) is not None:
            yield _disc(centre, 0.72 * _RADIUS, _INKS[stone])
            if cell in numbers:
                yield _text(centre, numbers[cell], _PAPER, 15 if numbers[cell] < 100 else 12)
            elif cell == state.last_cell:
                yield _disc(centre, 3.5, _PAPER)
        elif weight := state.rules.weights.get(cell):
            yield _text(centre, weight, _LABEL, 15)
            for colour, side in ((Colour.RED, -11), (Colour.BLUE, 11)):
                for mark in range(state.marks_at(cell, colour)):
                    yield _disc((x + side, y - 4 + 8 * mark), 3, _INKS[colour])


def write_svg(record: Record, numbered: bool = False) -> str:
    state = record.current.state
    across, down = zip(*map(_centre, state.board.cells))
    left, top = min(across) - _MARGIN, min(down) - _MARGIN
    width, height = max(across) + 0.6 * _MARGIN - left, max(down) + 0.6 * _MARGIN - top
    box = f'width="{width:.0f}" height="{height:.0f}"'
    players = " v ".join(printable(name) for name in record.names if name)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {box}'
        f' viewBox="{left:.0f} {top:.0f} {width:.0f} {height:.0f}"'
        ' font-family="Helvetica, Arial, sans-serif" text-anchor="middle">',
        f"<title>{escape(players or 'Hex')}</title>",
        f'<rect x="{left:.0f}" y="{top:.0f}" {box} fill="{_PAPER}"/>',
        *_grid(state.board),
        *_edges(state.board),
        *_coordinates(state.board),
        *_contents(state, stone_numbers(record.current) if numbered else {}),
        "</svg>",
    ]
    return "\n".join(parts)
