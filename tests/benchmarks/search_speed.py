"""Evaluations a second: beside another checkout's code, and on more cores than one.

python -m tests.benchmarks.search_speed --against ../other-checkout --threads 2
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from hex_tui.ai import ONE_THREAD

HERE = Path(__file__).parents[2]
OPENINGS = {11: "a2 d8 h4 f6 g7 e5", 13: "a3 d10 j4 f7 h7 g9", 19: "a4 e15 o5 j10 l8 h13"}
# Run in either checkout, so it uses only what both have. A line in gives a line out.
TIMER = """
import sys, time
from hex_tui.ai.network import default_network
from hex_tui.ai.search import Search
from hex_tui.engine import Cell, new_game
for line in sys.stdin:
    size, *moves = line.split()
    state, search = new_game(int(size), swap=False), Search(default_network())
    for move in moves:
        state = state.play(Cell.parse(move))
    started = time.process_time()
    search.run(state, 800, lambda: False)
    print(search.evaluations / (time.process_time() - started), flush=True)
"""


def report(size, label, pairs):
    ours, theirs = map(median, zip(*pairs))
    ratios = sorted(a / b for a, b in pairs)
    print(
        f"{size}x{size}: {ours:,.0f} a second, {theirs:,.0f} {label}; ratio {median(ratios):.2f}"
        f" ({ratios[0]:.2f} to {ratios[-1]:.2f} in {len(pairs)} rounds)"
    )


def against(checkout, rounds):
    """By processor time, taking turns, with our weights for both."""
    weights = {"HEX_TUI_WEIGHTS": str(HERE / "hex_tui" / "ai" / "weights.npz")}
    timers = [
        subprocess.Popen(
            [sys.executable, "-c", TIMER],
            cwd=folder,
            env=os.environ | weights,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        for folder in (HERE, checkout)
    ]

    def rate(timer, size):
        print(size, OPENINGS[size], file=timer.stdin, flush=True)
        return float(timer.stdout.readline())

    for size in OPENINGS:
        pairs = [[rate(timer, size) for timer in timers] for _ in range(rounds + 1)]
        report(size, "there", pairs[1:])
    for timer in timers:
        timer.communicate()


def cores(threads, rounds):
    """By the clock, in searches of one second, so the machine must be idle."""
    from hex_tui.ai.network import default_network
    from hex_tui.ai.search import Search
    from hex_tui.engine import new_game
    from hex_tui.solver import within
    from tests.helpers import played

    searches = [Search(default_network(), threads=count) for count in (threads, 1)]

    def rate(search, size):
        search.clear()
        spent, started = search.evaluations, time.perf_counter()
        search.run(played(new_game(size, swap=False), OPENINGS[size]), 1e9, within(1))
        return (search.evaluations - spent) / (time.perf_counter() - started)

    for size in OPENINGS:
        pairs = [[rate(search, size) for search in searches] for _ in range(rounds + 1)]
        report(size, "on one core", pairs[1:])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--rounds", type=int, default=7)
    flags = parser.parse_args()
    if not (flags.against or flags.threads):
        parser.error("give --against, --threads or both")
    os.environ.update(ONE_THREAD)
    if flags.against:
        against(flags.against, flags.rounds)
    if flags.threads:
        cores(flags.threads, flags.rounds)
