"""What each level may do. docs/computer.md has the measured ladder."""

import math
from dataclasses import dataclass

DEFAULT_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class Level:
    """With no `evaluations` to search, a level draws lots among the network's `breadth` likeliest
    moves, more evenly at a higher `temperature`. That makes it loose throughout, where adding
    random moves to good ones would make it erratic.
    """

    evaluations: float
    breadth: int
    temperature: float
    # For the variants that the network does not know.
    playouts: float
    # It looks for a proved win once it is within this many stones of connecting.
    finishing_reach: int


STRENGTHS = {
    1: Level(0, 22, 6.0, 60, 2),
    2: Level(0, 12, 3.2, 150, 3),
    3: Level(0, 8, 2.0, 300, 4),
    4: Level(0, 6, 1.25, 450, 5),
    5: Level(0, 4, 0.6, 600, 6),
    6: Level(14, 0, 0.0, 800, 99),
    7: Level(140, 0, 0.0, 1100, 99),
    8: Level(math.inf, 0, 0.0, math.inf, 99),
}


def time_for_move(
    limit: float, seconds_left: float | None, increment: float, empty_cells: int
) -> float:
    if seconds_left is None:
        return limit
    share = seconds_left / max(8, empty_cells / 3) + 0.7 * increment
    # Keep something back for passing the move between processes.
    return max(0.0, min(limit, share, seconds_left / 4) - 0.03)
