"""Evaluations a second in a search: against the network alone, and on more cores than one.

python -m tests.benchmarks.search_speed --threads 2
"""

import argparse
import os
import time
from statistics import median

from hex_tui.ai import ONE_THREAD
from hex_tui.engine import new_game
from hex_tui.solver import never, within
from tests.helpers import played

OPENINGS = {11: "a2 d8 h4 f6 g7 e5", 13: "a3 d10 j4 f7 h7 g9", 19: "a4 e15 o5 j10 l8 h13"}
EVALUATIONS = 800


def compare(ours, baseline, label, rounds):
    """The two take turns. The first round only warms up."""
    for size, moves in OPENINGS.items():
        state = played(new_game(size, swap=False), moves)
        pairs = [(ours(state), baseline(state)) for _ in range(rounds + 1)][1:]
        rate, base = map(median, zip(*pairs))
        ratios = sorted(a / b for a, b in pairs)
        print(
            f"{size}x{size}: {rate:,.0f} a second, {base:,.0f} {label}; ratio {median(ratios):.2f}"
            f" ({ratios[0]:.2f} to {ratios[-1]:.2f} in {rounds} rounds)"
        )


def searching(threads, evaluations, seconds, clock):
    from hex_tui.ai.network import default_network
    from hex_tui.ai.search import Search

    search = Search(default_network(), threads=threads)

    def rate(state):
        search.clear()
        spent, started = search.evaluations, clock()
        search.run(state, evaluations, within(seconds) if seconds else never)
        return (search.evaluations - spent) / (clock() - started)

    return rate


def network_alone(state):
    """Full batches with no tree: the most that a search could reach."""
    from hex_tui.ai.evaluator import position_of
    from hex_tui.ai.network import default_network

    width = default_network().effort(state.board).batch
    batch = [position_of(state.play(move)) for move in state.legal_moves()[:width]]
    calls, started = EVALUATIONS // len(batch), time.process_time()
    for _ in range(calls):
        default_network().evaluate_positions(state.board, batch)
    return calls * len(batch) / (time.process_time() - started)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, help="by the clock, so the machine must be idle")
    parser.add_argument("--rounds", type=int, default=7)
    flags = parser.parse_args()
    os.environ.update(ONE_THREAD)
    one_core = searching(1, EVALUATIONS, None, time.process_time)
    compare(one_core, network_alone, "by the network alone", flags.rounds)
    if flags.threads:
        many, one = (searching(count, 1e9, 1, time.perf_counter) for count in (flags.threads, 1))
        compare(many, one, "on one core", flags.rounds)
