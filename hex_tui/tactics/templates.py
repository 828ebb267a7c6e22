"""Edge templates: shapes in which stones reach their side even if the rival moves first.

edge_templates.txt holds them, as `python -m hex_tui.solver.find_templates` prints them.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple, cast

from hex_tui.engine import Board, Cell
from hex_tui.engine.board import DIRECTIONS

DEEPEST_ROW = 5

# Cells to the right and cells down, from the template's first stone. The side is below.
Offset = tuple[int, int]


class Template(NamedTuple):
    stones: frozenset[Offset]
    carrier: frozenset[Offset]

    @property
    def row(self) -> int:
        """That of its stones, counted from the side."""
        return 1 + max(down for _, down in self.carrier)

    @classmethod
    def parse(cls, diagram: str) -> "Template":
        signs = {
            (across, down): sign
            for down, line in enumerate(diagram.splitlines())
            for across, sign in enumerate(line.split())
        }
        left = min(across for (across, _), sign in signs.items() if sign == "S")
        stones, carrier = (
            frozenset((across - left, down) for (across, down), s in signs.items() if s == sign)
            for sign in "S."
        )
        return cls(stones, carrier)

    def diagram(self) -> str:
        columns = [across for across, _ in self.stones | self.carrier]
        signs = dict.fromkeys(self.stones, "S") | dict.fromkeys(self.carrier, ".")
        width = range(min(columns), max(columns) + 1)
        return "\n".join(
            " " * down + " ".join(signs.get((across, down), "-") for across in width)
            for down in range(self.row)
        )

    def mirrored(self) -> "Template":
        last = len(self.stones) - 1
        carrier = frozenset((last - across - down, down) for across, down in self.carrier)
        return Template(self.stones, carrier)


class Placement(NamedTuple):
    """A template laid on a board. `side` is 0 for a colour's first side, and 1 for its last."""

    side: int
    row: int
    stones: int
    carrier: int


@cache
def edge_templates() -> tuple[Template, ...]:
    """With their mirror images, smallest first."""
    text = (files("hex_tui.tactics") / "edge_templates.txt").read_text("utf-8")
    blocks = (block for block in text.split("\n\n") if not block.startswith("#"))
    both = (each for t in map(Template.parse, blocks) for each in (t, t.mirrored()))
    return tuple(sorted(dict.fromkeys(both), key=lambda template: len(template.carrier)))


@cache
def _on_row(row: int) -> list[Template]:
    return [template for template in edge_templates() if template.row == row]


@cache
def placements(board: Board, colour: int, cell: Cell) -> tuple[Placement, ...]:
    """The templates that fit on the empty board with a stone on `cell`, smallest first."""
    ways_down = zip(DIRECTIONS[-1:] + DIRECTIONS, DIRECTIONS)
    found = (each for ways in ways_down for each in _facing(board, colour, cell, *ways))
    return tuple(sorted(found, key=lambda placement: placement.carrier.bit_count()))


def _facing(
    board: Board, colour: int, cell: Cell, right: Offset, left: Offset
) -> Iterator[Placement]:
    """Those for a side, if there is one, that lies in these two neighbouring directions."""

    (column, row), (right_x, right_y), (left_x, left_y) = cell, right, left
    bits = cast("Mapping[Offset, int]", board.bits)

    def bit(across: int, down: int) -> int:
        x = column + (across + down) * right_x - across * left_x
        return bits.get((x, row + (across + down) * right_y - across * left_y), 0)

    for side, edge in enumerate(board.sides[colour]):
        rows = range(2, DEEPEST_ROW + 1)
        depth = next((r for r in rows if bit(0, r - 1) & edge and bit(-1, r - 1) & edge), 0)
        for template in _on_row(depth):
            for shift in range(len(template.stones)):
                stones, carrier = ([bit(x - shift, y) for x, y in part] for part in template)
                if all(stones) and all(carrier):
                    yield Placement(side, depth, sum(stones), sum(carrier))
