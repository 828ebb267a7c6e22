"""How often the side that level 8 shows at a given chance goes on to win, against itself.

python -m tests.benchmarks.calibration --sizes 11 13 19 --games 100 --seconds 1

Prints rows of a Markdown table. The positions of one game share its result, so the number of
games behind a figure says how far to trust it. The last column is the slope that would have fitted
these games best, for hex_tui/ai/calibration.py. HEX_TUI_WEIGHTS tries other weights.
"""

import argparse
import math
import os
from bisect import bisect
from itertools import pairwise
from statistics import mean
from typing import NamedTuple

from hex_tui.ai import ONE_THREAD
from hex_tui.ai.levels import TOP_LEVEL
from hex_tui.ai.resigning import Resigner
from hex_tui.engine import new_game

BOUNDS = (50, 65, 75, 85, 95, 100)
# Loose first moves make the games differ, and give some of them an early leader.
LOOSE_MOVES, LOOSE_LEVEL = 4, 4


class Forecast(NamedTuple):
    """The favourite's chance as shown, and whether the favourite won."""

    chance: float
    won: bool
    game: int


def forecasts_of(game, size, seconds, seed):
    from hex_tui.ai.calibration import shown_chance
    from hex_tui.ai.chooser import Chooser
    from hex_tui.ai.searchers import Searchers

    chooser, state = Chooser(Searchers(seed * 1_000_003 + game)), new_game(size, swap=False)
    state = state.play(chooser.rng.choice(chooser.fair_openings(state)[: 2 * size]))
    for _ in range(LOOSE_MOVES - 1):
        state = state.play(chooser.choose(state, LOOSE_LEVEL, seconds))
    resigners, shown = {colour: Resigner(TOP_LEVEL) for colour in state.rules.colours}, []
    while (mover := state.to_move) is not None:
        decision = chooser.decide(state, TOP_LEVEL, seconds, prove_loss=True)
        # A proof is not shown as a percentage.
        if 0 < decision.chance < 1 and not decision.lost:
            chance = shown_chance(2 * decision.chance - 1, state.board)
            shown.append((chance, mover) if chance >= 0.5 else (1 - chance, mover.rival))
        state = state.play(resigners[mover].move_for(state, decision))
    return [Forecast(chance, favourite is state.winner, game) for chance, favourite in shown]


def best_factor(forecasts):
    """What to multiply the shown log odds by to fit the results: below 1, they are too sure."""
    odds = [(1 if f.won else -1) * math.log(f.chance / (1 - f.chance + 1e-9)) for f in forecasts]
    factors = (step / 25 for step in range(101))
    return min(factors, key=lambda factor: sum(math.log1p(math.exp(-factor * x)) for x in odds))


def summary(forecasts):
    if not forecasts:
        return ""
    return f"{mean(f.won for f in forecasts):.0%} ({len({f.game for f in forecasts})})"


def row(size, games, forecasts):
    from hex_tui.ai.calibration import slope_for

    slope = slope_for(new_game(size).board) * best_factor(forecasts)
    bands = [
        summary([f for f in forecasts if bisect(BOUNDS[:-1], 100 * f.chance) == band])
        for band in range(1, len(BOUNDS))
    ]
    return [f"{size}×{size}", str(games), *bands, f"{slope:.1f}"]


def print_row(cells):
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[11, 13, 19])
    parser.add_argument("--games", type=int, default=100, help="a size (100)")
    parser.add_argument("--seconds", type=float, default=1.0, help="a move (1)")
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    os.environ.update(ONE_THREAD)
    titles = [f"{low}–{high}%" for low, high in pairwise(BOUNDS)]
    print_row(["Board", "Games", *titles, "Best slope"])
    print("|---" * (len(titles) + 3) + "|")
    for size in flags.sizes:
        games = (forecasts_of(game, size, flags.seconds, flags.seed) for game in range(flags.games))
        print_row(row(size, flags.games, [forecast for game in games for forecast in game]))
