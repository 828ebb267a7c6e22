"""Finds edge templates with the solver, and prints hex_tui/tactics/edge_templates.txt.

    python -m hex_tui.solver.find_templates > edge_templates.txt

A shape is proved as a game of Hex. Its stones are joined to Red's top side, Blue holds every cell
outside it, and Red must reach the bottom although Blue moves first.
"""

import argparse
import sys
from collections.abc import Iterator

from hex_tui.engine import Cell, Colour
from hex_tui.engine.board import rhombus
from hex_tui.solver.search import Search
from hex_tui.tactics.stopping import Stopped
from hex_tui.tactics.templates import DEEPEST_ROW, Offset, Template

HEADER = """\
# Edge templates, found and proved by `python -m hex_tui.solver.find_templates`.
# The stones (S) reach the side below the last row, whoever moves first, if the dots are empty.
# Mirror images are left out."""
# How many cells a search may look at to each side of the stones, along the first row.
_REACH = 9
_COLUMNS = 2 * _REACH + 2
_CAPACITY = 200_000


class Prover:
    """For one row and one number of stones side by side. What it learns serves every shape."""

    def __init__(self, row: int, stones: int, most_nodes: int) -> None:
        self.row, self.stones = row, frozenset((across, 0) for across in range(stones))
        self._board, self._most_nodes = rhombus(_COLUMNS, row + 1), most_nodes
        self._search = Search(self._board, _CAPACITY, None)

    def _bit(self, offset: Offset) -> int:
        return self._board.bits[Cell(_REACH + offset[0], 1 + offset[1])]

    def prove(self, carrier: frozenset[Offset]) -> frozenset[Offset] | None:
        """The cells that the proof needs. None if Blue blocks, or the search takes too long."""
        # The stem touches no empty cell that the stones do not touch too.
        red = sum(map(self._bit, self.stones)) | self._bit((len(self.stones) - 1, -1))
        blue = self._board.everything & ~red & ~sum(map(self._bit, carrier))
        search = self._search
        limit = search.nodes + self._most_nodes
        try:
            node = search.decide((red, blue, Colour.BLUE), lambda: search.nodes > limit)
        except Stopped:
            return None
        if node.winner != Colour.RED:
            return None
        return frozenset(cell for cell in carrier if self._bit(cell) & node.win.region)

    def trapezium(self, left: int, right: int) -> frozenset[Offset]:
        """The shape that spreads down from this many cells on each side of the stones."""
        cells = (
            (across, down)
            for down in range(self.row)
            for across in range(-left - down, len(self.stones) + right)
        )
        return frozenset(cells) - self.stones

    def minimise(self, carrier: frozenset[Offset]) -> frozenset[Offset]:
        """Try to do without each cell, the highest and outermost first."""
        for cell in sorted(carrier, key=lambda at: (at[1], -abs(2 * at[0] + at[1]), at[0])):
            if cell in carrier:
                carrier = self.prove(carrier - {cell}) or carrier
        return carrier

    def templates(self, widest: int) -> Iterator[Template]:
        """Each trapezium is tried, and then each shape that one rival's stone leaves of it."""
        known: list[frozenset[Offset]] = []
        shapes = [
            self.trapezium(left, spare - left)
            for spare in range(widest + 1)
            for left in range(spare // 2 + 1)
        ]
        for shape in shapes:
            holes = [cell for cell in sorted(shape) if cell[1]]
            for trial in (shape, *(shape - {hole} for hole in holes)):
                if any(carrier <= trial for carrier in known):
                    continue
                if proved := self.prove(trial):
                    template = Template(self.stones, self.minimise(proved))
                    known += template.carrier, template.mirrored().carrier
                    yield template
                elif trial is shape:
                    break


def main() -> None:
    parser = argparse.ArgumentParser(description="Find edge templates, and print their file.")
    parser.add_argument("--rows", type=int, default=DEEPEST_ROW)
    parser.add_argument("--nodes", type=int, default=20_000, help="the most for one proof")
    flags = parser.parse_args()
    print(HEADER)
    for row in range(2, flags.rows + 1):
        alone: list[frozenset[Offset]] = []
        for stones in (1, 2):
            prover = Prover(row, stones, flags.nodes)
            for template in prover.templates(widest=row + 3 - 2 * stones):
                cells = template.carrier | template.stones
                if stones == 1:
                    alone += template.carrier, template.mirrored().carrier
                elif any({(x + s, y) for x, y in each} <= cells for each in alone for s in (0, 1)):
                    continue
                print(f"\n{template.diagram()}", flush=True)
        print(f"row {row} is done", file=sys.stderr)


if __name__ == "__main__":
    main()
