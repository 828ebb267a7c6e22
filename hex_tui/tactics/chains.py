"""Wins that a player can see at a glance: chains of stones, bridges and edge templates."""

from collections import defaultdict

from hex_tui.engine import Colour, GameState
from hex_tui.engine.paths import flood
from hex_tui.tactics.patterns import patterns


def linked_gaps(state: GameState, colour: Colour) -> int | None:
    """The gaps of a chain of links between the colour's sides, or None if there is none.

    No two of the links share a gap, so the chain holds even if the rival moves first.
    """
    board, stones = state.board, state.masks[colour]
    first, last = board.sides[colour]
    # A point is a group of stones, or a side together with the stones that touch it.
    start, goal = (side | flood(board, side, stones) for side in (first, last))
    if start & goal & stones:
        return 0

    def point(cells: int) -> int:
        return next((end for end in (start, goal) if end & cells), flood(board, cells, stones))

    ways: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for link in patterns(state):
        if link.colour is colour:
            gaps, near = board.mask(link.gaps), point(board.bits[link.stone])
            far = point(board.bits[link.other]) if link.other else (start, goal)[link.side]
            ways[near].append((far, gaps))
            ways[far].append((near, gaps))

    def extend(at: int, visited: frozenset[int], used: int) -> int | None:
        if at == goal:
            return used
        for far, gaps in ways[at]:
            if far not in visited and not gaps & used:
                found = extend(far, visited | {far}, used | gaps)
                if found is not None:
                    return found
        return None

    return extend(start, frozenset({start}), 0)


def is_linked(state: GameState, colour: Colour) -> bool:
    return linked_gaps(state, colour) is not None
