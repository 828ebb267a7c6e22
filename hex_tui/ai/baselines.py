"""Two simple players that the levels are measured against."""

import random

from hex_tui.engine import Cell, GameState
from hex_tui.engine.paths import gaps_on_best_paths
from hex_tui.tactics.patterns import intrusions


def random_move(state: GameState, rng: random.Random) -> Cell:
    return rng.choice(state.board.cells_in(state.empty_mask))


def path_move(state: GameState, rng: random.Random) -> Cell:
    """Save a bridge that was just entered, or else play on a shortest path."""
    mover, board = state.to_move, state.board
    assert mover is not None
    length, gaps = gaps_on_best_paths(board, mover, state.masks[mover], state.empty_mask)
    for link in intrusions(state):
        if link.colour is mover and len(link.gaps) == 1 and length > 1:
            return link.gaps[0]
    return rng.choice(board.cells_in(gaps or state.empty_mask))
