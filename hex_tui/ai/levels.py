"""What each level may do. docs/dev/benchmarks.md has the measured ladder."""

import math
from dataclasses import dataclass

from hex_tui.play.options import KATAHEX_LEVEL

DEFAULT_SECONDS = 1.0
# The most that the search's graph may hold.
DEFAULT_MEGABYTES = 500


@dataclass(frozen=True, slots=True)
class Level:
    """With no `evaluations` to search, a level samples from the policy's `top_k` likeliest
    moves, more evenly at a higher `temperature`. That makes it loose throughout, where adding
    random moves to good ones would make it erratic.
    """

    evaluations: float
    top_k: int
    temperature: float
    # For the variants that the network does not know.
    playouts: float
    # It looks for a proved win once it is within this many stones of connecting.
    solver_distance: int
    # Like a beginner, it plays beside its own stones and overlooks its rival's threats.
    plays_adjacent: bool = False
    # For a move, unless a clock or a flag says otherwise.
    seconds: float = DEFAULT_SECONDS
    # A beginner opens in the centre, and would only be baffled to lose that stone.
    swaps: bool = True


LEVELS = {
    1: Level(0, 48, 7.0, 60, 1, plays_adjacent=True, swaps=False),
    2: Level(0, 26, 6.5, 150, 2, swaps=False),
    3: Level(0, 14, 3.6, 300, 3),
    4: Level(0, 9, 2.1, 450, 4),
    5: Level(0, 4, 0.7, 600, 6),
    6: Level(10, 0, 0.0, 800, 99),
    7: Level(120, 0, 0.0, 1100, 99),
    8: Level(math.inf, 0, 0.0, math.inf, 99),
    KATAHEX_LEVEL: Level(math.inf, 0, 0.0, math.inf, 99, seconds=3.0),
}
# The strongest level that needs nothing but the built-in network.
TOP_LEVEL = 8


def time_for_move(
    limit: float, seconds_left: float | None, increment: float, empty_cells: int
) -> float:
    if seconds_left is None:
        return limit
    share = seconds_left / max(8, empty_cells / 3) + 0.7 * increment
    # Keep something back for passing the move between processes.
    return max(0.0, min(limit, share, seconds_left / 4) - 0.03)
