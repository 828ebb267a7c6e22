"""Bridges and edge templates: the links that a player sees at a glance, in any variant."""

from collections.abc import Iterator
from dataclasses import dataclass

from hex_tui.engine import Cell, Colour, GameState
from hex_tui.engine.board import DIRECTIONS
from hex_tui.engine.paths import flood
from hex_tui.tactics.templates import placements

# Templates from higher rows cover too much of the board to be taken in at a glance.
_HIGHEST_ROW = 3


@dataclass(frozen=True, slots=True)
class Pattern:
    """`stone` is safely joined to `other`, or if that is None to `side`, through `gaps`.

    `side` is 0 for the colour's first side, and 1 for its last.
    """

    colour: Colour
    stone: Cell
    other: Cell | None
    gaps: tuple[Cell, ...]
    side: int = 0


def _patterns_at(state: GameState, colour: Colour, stone: Cell, empty: int) -> Iterator[Pattern]:
    board, stones = state.board, state.masks[colour]
    group, around = flood(board, board.bits[stone], stones), stone.around()
    for turn in range(len(DIRECTIONS)):
        gaps = around[turn - 1], around[turn]
        far = Cell(*(a + b - at for a, b, at in zip(*gaps, stone)))
        is_open = all(board.bits.get(gap, 0) & empty for gap in gaps)
        if is_open and stone < far and board.bits.get(far, 0) & stones & ~group:
            yield Pattern(colour, stone, far, gaps)
    linked = {side for side, edge in enumerate(board.sides[colour]) if edge & group}
    for side, row, needed, carrier in placements(board, colour, stone):
        fits = needed == board.bits[stone] and not carrier & ~empty
        if fits and row <= _HIGHEST_ROW and side not in linked:
            linked.add(side)
            yield Pattern(colour, stone, None, tuple(board.cells_in(carrier)), side)


def _patterns(state: GameState, colour: Colour, empty: int) -> Iterator[Pattern]:
    for stone in state.stones(colour):
        yield from _patterns_at(state, colour, stone, empty)


def patterns(state: GameState) -> list[Pattern]:
    return [each for c in state.rules.colours for each in _patterns(state, c, state.empty_mask)]


def intrusions(state: GameState) -> list[Pattern]:
    """The patterns that the last stone has just entered, with the gaps that are left."""
    cell = state.last_cell
    if cell is None or state.outcome or state.stone_at(cell) is None:
        return []
    found = []
    for colour in state.rules.colours:
        if colour is not state.stone_at(cell):
            intact = {
                (each.stone, each.other) for each in _patterns(state, colour, state.empty_mask)
            }
            for each in _patterns(state, colour, state.empty_mask | state.board.bits[cell]):
                if cell in each.gaps and (len(each.gaps) == 2 or (each.stone, None) not in intact):
                    left = tuple(gap for gap in each.gaps if gap != cell)
                    found.append(Pattern(colour, each.stone, each.other, left, each.side))
    return found
