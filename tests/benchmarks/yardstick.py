"""How far our judgement agrees with a stronger program's published analysis.

python -m tests.benchmarks.yardstick FILE --evaluations 400

A line of FILE has `size`, the opening `moves` (Red first, no swap) and `replies`: the mover's
winning chance after each reply that the program considered. HEX_TUI_WEIGHTS tries other weights.
"""

import argparse
import json
import math
import os
from collections import defaultdict
from pathlib import Path
from statistics import correlation, geometric_mean, mean

from hex_tui.ai import ONE_THREAD
from hex_tui.engine import new_game
from hex_tui.solver import never, within
from tests.helpers import played

# A choice is good when it is listed, and this close to the best.
MARGIN = 0.05


def measure(positions, evaluations, seconds):
    from hex_tui.ai.network import default_network, move_priors
    from hex_tui.ai.search import Search

    listed, good, shares, ours, theirs = [], [], [], [], []
    for position in positions:
        state = played(new_game(position["size"], swap=False), " ".join(position["moves"]))
        search, replies = Search(default_network()), position["replies"]
        budget = (math.inf, within(seconds)) if seconds else (evaluations, never)
        choice = search.move_infos(state, search.run(state, *budget))[0]
        best = max(replies.values())
        listed.append(str(choice.cell) in replies)
        good_moves = {move for move, chance in replies.items() if chance >= best - MARGIN}
        good.append(str(choice.cell) in good_moves)
        shares.append(sum(p for cell, p in move_priors(state).items() if str(cell) in good_moves))
        ours.append(choice.value)
        theirs.append(best)
    return mean(listed), mean(good), geometric_mean(shares), correlation(ours, theirs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--evaluations", type=int, default=400, help="a position (400)")
    parser.add_argument("--seconds", type=float, help="a position, in place of --evaluations")
    parser.add_argument("--first", type=int, metavar="N", help="only so many of each size")
    flags = parser.parse_args()
    os.environ.update(ONE_THREAD)
    by_size = defaultdict(list)
    for line in flags.file.read_text().splitlines():
        entry = json.loads(line)
        by_size[entry["size"]].append(entry)
    for size, entries in sorted(by_size.items()):
        chosen = entries[: flags.first]
        listed, good, share, agreement = measure(chosen, flags.evaluations, flags.seconds)
        print(
            f"{size}x{size}, {len(chosen)} positions: {listed:.0%} listed, {good:.0%} good, "
            f"{share:.1%} of the policy on good moves, correlation {agreement:.2f}",
            flush=True,
        )
