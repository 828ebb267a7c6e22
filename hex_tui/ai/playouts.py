"""A search that knows only the rules: random games, shared among moves by RAVE."""

import math
import random
from collections import Counter
from dataclasses import replace

from hex_tui.ai.reports import Analysis, Candidate, is_opening
from hex_tui.engine import SWAP, Cell, Colour, GameState
from hex_tui.solver import Stop, never

_RAVE_BIAS = 0.002
_EXPAND_THRESHOLD = 4


class _Node:
    """Wins are counted for the mover. AMAF (all moves as first) counts a cell taken at any time."""

    def __init__(self, state: GameState) -> None:
        self.state = state
        self.cells = [] if state.outcome else state.board.cells_in(state.empty_mask)
        self.children: dict[Cell, _Node] = {}
        self.visits: Counter[Cell] = Counter()
        self.wins: Counter[Cell] = Counter()
        self.amaf_visits: Counter[Cell] = Counter()
        self.amaf_wins: Counter[Cell] = Counter()

    def rave_value(self, cell: Cell) -> float:
        amaf_visits, visits = self.amaf_visits[cell] + 4, self.visits[cell]
        amaf_value = (self.amaf_wins[cell] + 2) / amaf_visits
        if not visits:
            return amaf_value
        beta = amaf_visits / (amaf_visits + visits + _RAVE_BIAS * amaf_visits * visits * 4)
        return beta * amaf_value + (1 - beta) * self.wins[cell] / visits


def _rollout(state: GameState, taken: dict[Colour, set[Cell]], rng: random.Random) -> Colour:
    cells = state.board.cells_in(state.empty_mask)
    while state.to_move is not None:
        at = int(rng.random() * len(cells))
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


def _search(
    root: _Node, playouts: float, stop: Stop, rng: random.Random
) -> tuple[list[Candidate], Counter[Colour]]:
    """The root's moves, best first, and how many games each colour won."""
    played, wins = 0, Counter[Colour]()
    rng.shuffle(root.cells)
    while played < playouts and not (played and stop()):
        played += 1
        node, path = root, []
        while True:
            cell = max(node.cells, key=node.rave_value)
            path.append((node, cell))
            if cell not in node.children and node.visits[cell] >= _EXPAND_THRESHOLD:
                node.children[cell] = _Node(node.state.play(cell))
            if cell not in node.children or not node.children[cell].cells:
                break
            node = node.children[cell]
        taken: dict[Colour, set[Cell]] = {colour: set() for colour in Colour}
        winner = _rollout(node.state.play(cell), taken, rng)
        wins[winner] += 1
        for node, cell in reversed(path):
            mover = node.state.to_move
            assert mover is not None
            taken[mover].add(cell)
            node.visits[cell] += 1
            node.amaf_visits.update(taken[mover])
            if winner is mover:
                node.wins[cell] += 1
                node.amaf_wins.update(taken[mover])
    ranked = sorted(
        root.cells, key=lambda c: -root.rave_value(c) - 0.02 * math.log1p(root.visits[c])
    )
    return [Candidate(cell, root.rave_value(cell), (cell,)) for cell in ranked], wins


def rate_cells(state: GameState, stop: Stop, rng: random.Random) -> dict[Cell, Candidate]:
    """The mover's chance after each empty cell."""
    if state.outcome:
        return {}
    ranked, _ = _search(_Node(state), math.inf, stop, rng)
    return {each.cell: each for each in ranked if each.cell}


def caveat_for(state: GameState) -> str:
    return f"Rough: the network does not know the {state.rules.variant.name} variant"


def analyse(state: GameState, playouts: float, stop: Stop, rng: random.Random) -> Analysis:
    """Every sensible move of an unfinished game is a candidate."""
    assert state.to_move is not None
    root = _Node(state)
    root.cells = _sensible(state)
    ranked, wins = _search(root, playouts, stop, rng)
    # The best move's own score is the luckiest of many, and would make the graph zigzag.
    shares = tuple(wins[colour] / wins.total() for colour in state.rules.colours)
    outlook = shares[state.to_move]
    luck = ranked[0].chance - outlook
    ranked = [replace(c, chance=min(outlook, max(0.0, c.chance - luck))) for c in ranked]
    if is_opening(state):
        middling = ranked[len(ranked) // 2 :][:5]
        ranked = [each.under_swap() for each in rng.sample(middling, len(middling))]
        outlook = ranked[0].chance
    elif state.can_swap:
        swap = Candidate(SWAP, 1 - outlook, (SWAP,))
        ranked.insert(0 if _is_worth_taking(state, rng) else 1, swap)
        outlook = ranked[0].chance
    shares = shares if len(shares) > 2 else ()
    return Analysis(state.to_move, outlook, tuple(ranked), None, caveat_for(state), shares)


def _is_worth_taking(state: GameState, rng: random.Random) -> bool:
    """Noise hides who is ahead after one stone, so compare it with what else was open."""
    empty = replace(state, masks=(0, 0), marks=(), moves_played=0, to_move=Colour.RED)
    openings, _ = _search(_Node(empty), 150, never, rng)
    return state.last_cell in [each.move for each in openings[: len(openings) // 2]]
