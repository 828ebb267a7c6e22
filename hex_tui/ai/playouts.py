"""A search that knows only the rules: random games, shared among moves by RAVE."""

import math
import random
from collections import Counter
from collections.abc import Callable

from hex_tui.ai.reports import Candidate
from hex_tui.engine import Cell, Colour, GameState

_RAVE_FADE = 0.002
_VISITS_TO_GROW = 4


class _Node:
    """Wins are counted for the mover. `seen` counts games in which they took a cell at any time."""

    def __init__(self, state: GameState) -> None:
        self.state = state
        self.cells = [] if state.outcome else state.board.cells_in(state.empty_mask)
        self.children: dict[Cell, _Node] = {}
        self.tried: Counter[Cell] = Counter()
        self.won: Counter[Cell] = Counter()
        self.seen: Counter[Cell] = Counter()
        self.seen_won: Counter[Cell] = Counter()

    def worth(self, cell: Cell) -> float:
        seen, tried = self.seen[cell] + 4, self.tried[cell]
        shared = (self.seen_won[cell] + 2) / seen
        if not tried:
            return shared
        trust = seen / (seen + tried + _RAVE_FADE * seen * tried * 4)
        return trust * shared + (1 - trust) * self.won[cell] / tried


def _finish_at_random(
    state: GameState, taken: dict[Colour, set[Cell]], chance: random.Random
) -> Colour:
    cells = state.board.cells_in(state.empty_mask)
    while state.to_move is not None:
        at = int(chance.random() * len(cells))
        cell = cells[at]
        taken[state.to_move].add(cell)
        before, state = state, state.play(cell)
        if state.masks is not before.masks:
            cells[at] = cells[-1]
            cells.pop()
    assert state.winner is not None
    return state.winner


def _sensible(state: GameState) -> list[Cell]:
    """Win at once if possible; else avoid losing at once, by this move or by the reply."""
    results = {cell: state.play(cell) for cell in state.board.cells_in(state.empty_mask)}
    if wins := [cell for cell, after in results.items() if after.winner is state.to_move]:
        return wins
    alive = [cell for cell, after in results.items() if after.outcome is None]
    threats: set[Cell] = set()
    # A threat that survives either of two different moves is there before the move.
    for after in (results[cell] for cell in alive[:2]):
        replies = after.board.cells_in(after.empty_mask)
        threats.update(cell for cell in replies if after.play(cell).winner is after.to_move)

    def is_safe(after: GameState) -> bool:
        open_threats = (cell for cell in threats if after.stone_at(cell) is None)
        return all(after.play(cell).winner is not after.to_move for cell in open_threats)

    return [cell for cell in alive if is_safe(results[cell])] or alive or list(results)


def rank_moves(
    state: GameState, playouts: float, stop: Callable[[], bool], chance: random.Random
) -> list[Candidate]:
    """The sensible moves, best first."""
    root, played = _Node(state), 0
    root.cells = _sensible(state)
    chance.shuffle(root.cells)
    while played < playouts and not (played and stop()):
        played += 1
        node, path = root, []
        while True:
            cell = max(node.cells, key=node.worth)
            path.append((node, cell))
            if cell not in node.children and node.tried[cell] >= _VISITS_TO_GROW:
                node.children[cell] = _Node(node.state.play(cell))
            if cell not in node.children or not node.children[cell].cells:
                break
            node = node.children[cell]
        taken: dict[Colour, set[Cell]] = {colour: set() for colour in Colour}
        winner = _finish_at_random(node.state.play(cell), taken, chance)
        for node, cell in reversed(path):
            mover = node.state.to_move
            assert mover is not None
            taken[mover].add(cell)
            node.tried[cell] += 1
            node.seen.update(taken[mover])
            if winner is mover:
                node.won[cell] += 1
                node.seen_won.update(taken[mover])
    ranked = sorted(root.cells, key=lambda c: -root.worth(c) - 0.02 * math.log1p(root.tried[c]))
    return [Candidate(cell, root.worth(cell), (cell,)) for cell in ranked]
