"""How far the built-in network is to be believed. It belongs with the shipped weights.

The network learns from quick, loose games, in which a lead often slips. Level 8 seldom lets one
go, so its results are more lopsided than the values. tests/benchmarks/calibration.py measures this.
"""

import numpy as np

from hex_tui.engine import Board, GameState

# The factor on the log odds, by board size. Other sizes lie between these, or take the nearest.
SLOPES = {11: 2.8, 13: 2.5, 19: 2.3}
# The doubt, in the log odds of the search's values, is this number over the empty cells.
_DOUBT_CELLS, _DOUBT_RANGE = 100, (0.3, 1.1)
# Its judgement is rough on longer sides than this.
LARGEST_TRUSTED_SIZE = 13


def slope_for(board: Board) -> float:
    return float(np.interp((board.rows + board.columns) / 2, [*SLOPES], [*SLOPES.values()]))


def shown_chance(value: float, board: Board) -> float:
    """The chance at level 8 of a player whose expected result is `value`, from -1 to 1."""
    slope = slope_for(board)
    wins, losses = (max(0.0, side) ** slope for side in (1 + value, 1 - value))
    return float(wins / (wins + losses))


def doubt_for(state: GameState) -> float:
    """How much a good move may seem to lose, in the log odds of the shown chance.

    A stone counts for less the more cells are empty, and so do the network's errors about it.
    tests/benchmarks/blame.py measures this.
    """
    least, most = _DOUBT_RANGE
    return slope_for(state.board) * min(
        most, max(least, _DOUBT_CELLS / state.empty_mask.bit_count())
    )


def caveat_for(state: GameState) -> str:
    board = state.board
    if board.rows != board.columns:
        return "Rough: the network has learnt on square boards only"
    if board.rows > LARGEST_TRUSTED_SIZE:
        return f"Rough: the network is weak above size {LARGEST_TRUSTED_SIZE}"
    return ""
