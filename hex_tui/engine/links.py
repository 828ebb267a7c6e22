"""Bridges and edge templates: links that hold as long as each intrusion is answered."""

from collections.abc import Iterator
from dataclasses import dataclass

from hex_tui.engine.board import DIRECTIONS, Cell
from hex_tui.engine.paths import flood
from hex_tui.engine.players import Colour
from hex_tui.engine.state import GameState

# In steps along two neighbouring directions. The last four lie on the side.
_ZIGGURAT = ((-1, 1), (1, 0), (0, 1), (-1, 2), (2, 0), (1, 1), (0, 2), (-1, 3))


@dataclass(frozen=True, slots=True)
class Link:
    """`stone` is safely joined to `other`, or to its side if that is None, through `gaps`."""

    colour: Colour
    stone: Cell
    other: Cell | None
    gaps: tuple[Cell, ...]


def _link(state: GameState, colour: Colour, stone: Cell, direction: int, empty: int) -> Link | None:
    board, stones = state.board, state.masks[colour]
    first, second = DIRECTIONS[direction - 1], DIRECTIONS[direction]

    def step(a: int, b: int) -> Cell:
        return Cell(*(at + a * x + b * y for at, x, y in zip(stone, first, second)))

    def free(cells: tuple[Cell, ...]) -> bool:
        return all(board.bits.get(cell, 0) & empty for cell in cells)

    def on_new_side(cells: tuple[Cell, ...]) -> bool:
        mask = board.mask(cells)
        return any(mask & side == mask and not group & side for side in board.sides[colour])

    gaps, far = (step(1, 0), step(0, 1)), step(1, 1)
    if not free(gaps):
        return None
    group = flood(board, board.bits[stone], stones)
    if board.bits.get(far, 0) & stones:
        return (
            Link(colour, stone, far, gaps) if stone < far and not board.bits[far] & group else None
        )
    if on_new_side(gaps):
        return Link(colour, stone, None, gaps)
    for way in (1, -1):
        shape = tuple(step(*pair[::way]) for pair in _ZIGGURAT)
        if free(shape) and on_new_side(shape[4:]):
            return Link(colour, stone, None, shape)
    return None


def _links(state: GameState, colour: Colour, empty: int) -> Iterator[Link]:
    for stone in state.stones(colour):
        for direction in range(len(DIRECTIONS)):
            if link := _link(state, colour, stone, direction, empty):
                yield link


def links(state: GameState) -> list[Link]:
    return [link for c in state.rules.colours for link in _links(state, c, state.empty_mask)]


def intrusions(state: GameState) -> list[Link]:
    """The links that the last stone has just entered, with the gaps that are left."""
    cell = state.last_cell
    if cell is None or state.outcome or state.stone_at(cell) is None:
        return []
    found = []
    for colour in state.rules.colours:
        if colour is not state.stone_at(cell):
            intact = {(link.stone, link.other) for link in _links(state, colour, state.empty_mask)}
            for link in _links(state, colour, state.empty_mask | state.board.bits[cell]):
                if cell in link.gaps and (len(link.gaps) == 2 or (link.stone, None) not in intact):
                    left = tuple(gap for gap in link.gaps if gap != cell)
                    found.append(Link(colour, link.stone, link.other, left))
    return found
