"""Turns the search's values into the chances that are shown. It belongs with the shipped weights.

The network learns from quick, loose games, in which a lead often slips. Level 8 seldom lets one
go, so its results are more lopsided than the values. tests/benchmarks/calibration.py measures this.
"""

import numpy as np

from hex_tui.engine import Board

# The factor on the log odds, by board size. Other sizes lie between these, or take the nearest.
SLOPES = {11: 2.8, 13: 2.5, 19: 2.3}


def slope_for(board: Board) -> float:
    return float(np.interp((board.rows + board.columns) / 2, [*SLOPES], [*SLOPES.values()]))


def shown_chance(value: float, board: Board) -> float:
    """The chance at level 8 of a player whose expected result is `value`, from -1 to 1."""
    slope = slope_for(board)
    wins, losses = (max(0.0, side) ** slope for side in (1 + value, 1 - value))
    return float(wins / (wins + losses))
