"""An exact solver for standard Hex, on the standard library alone. See docs/dev/solver.md.

>>> from hex_tui.engine import new_game
>>> [str(cell) for cell in Solver().solve(new_game(size=2)).winning_moves]
['b1', 'a2']
"""

from hex_tui.solver.solver import Findings, Priors, Proof, Solution, Solver
from hex_tui.tactics.stopping import Stop, never, within

__all__ = ["Findings", "Priors", "Proof", "Solution", "Solver", "Stop", "never", "within"]
