"""What choosing moves and analysing share: one search and one solver, with all they have learnt."""

import random
from collections.abc import Sequence

from hex_tui.ai.evaluator import Evaluator, position_of
from hex_tui.ai.levels import DEFAULT_MEGABYTES
from hex_tui.ai.network import default_network, move_priors
from hex_tui.ai.search import Search
from hex_tui.engine import Cell, Colour, GameOver, GameState
from hex_tui.solver import Solver

# Beyond this expected result the solver is worth a try, and short cuts are safe.
PROMISING, DECIDED = 0.8, 0.97
# Solver tables are sized to keep the worker's memory small.
SOLVER_CAPACITY = 12_000
# Up to 7x7 the solver has a chance in any position, and is quicker without the network's order.
SMALL_BOARD_CELLS = 49


class Searchers:
    def __init__(
        self,
        seed: int | None = None,
        threads: int = 1,
        megabytes: float = DEFAULT_MEGABYTES,
        network: Evaluator | None = None,
    ) -> None:
        self.rng = random.Random(seed)
        self.search = Search(network or default_network(), threads=threads, megabytes=megabytes)
        # Only the order of its moves comes from a network, so the quickest one serves best.
        self.solver = Solver(move_priors, SOLVER_CAPACITY)


def solver_for(state: GameState) -> Solver:
    """A new solver with a full-sized table, for finding every winning move."""
    return Solver(move_priors if len(state.board.cells) > SMALL_BOARD_CELLS else None)


def fairest_first(state: GameState, cells: Sequence[Cell]) -> list[Cell]:
    """First moves in the built-in network's order, for a network too slow to look at them all."""
    positions = [position_of(state.play(cell)) for cell in cells]
    values = default_network().evaluate_positions(state.board, positions)[1].tolist()
    return [cell for _, cell in sorted(zip(map(abs, values), cells))]


def mover_of(state: GameState) -> Colour:
    if state.to_move is None:
        raise GameOver("the game is over")
    return state.to_move
