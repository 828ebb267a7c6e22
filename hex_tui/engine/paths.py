"""Connectivity over cell masks."""

from hex_tui.engine.board import Board
from hex_tui.engine.players import Colour


def flood(board: Board, start: int, within: int) -> int:
    """Every cell of `within` that a chain inside it joins to `start`."""
    reached = start & within
    while (grown := board.grow(reached) & within) != reached:
        reached = grown
    return reached


def joins(board: Board, colour: Colour, cells: int) -> bool:
    """Whether `cells` hold a chain between the colour's sides."""
    first, last = board.sides[colour]
    return bool(cells & last and flood(board, first, cells) & last)


def shortest_chain(board: Board, colour: Colour, cells: int) -> int:
    """A shortest chain in `cells` between the colour's sides, or 0 if there is none."""
    first, last = board.sides[colour]
    layers = [cells & first]
    seen = layers[0]
    while layers[-1] and not layers[-1] & last:
        layers.append(board.grow(layers[-1]) & cells & ~seen)
        seen |= layers[-1]
    chain, wanted = 0, last
    for layer in reversed(layers):
        options = layer & wanted
        step = options & -options
        chain |= step
        wanted = board.grow(step)
    return chain


def gaps_on_best_paths(board: Board, colour: Colour, stones: int, empty: int) -> tuple[int, int]:
    """The fewest stones that would join the colour's sides, and the cells on such a path.

    (0, 0) when the sides are joined already or never can be.
    """

    def rings(side: int) -> list[int]:
        """The empty cells that take one, two, three... new stones to reach."""
        found: list[int] = []
        reached, frontier = 0, side
        while True:
            reached |= flood(board, frontier, stones)
            ring = (frontier | board.grow(reached)) & empty & ~reached
            if not ring:
                return found
            found.append(ring)
            reached |= ring
            frontier = board.grow(ring)

    if joins(board, colour, stones):
        return 0, 0
    outward, back = map(rings, board.sides[colour])
    for length, ring in enumerate(outward, 1):
        if back and ring & back[0]:
            return length, sum(a & b for a, b in zip(outward, back[length - 1 :: -1]))
    return 0, 0
