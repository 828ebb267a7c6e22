"""Hundreds of quick games between two networks, to tell a small gain from luck.

python -m tests.benchmarks.duel runs/b/weights.npz --sizes 11 13 19 --games 400

Both use the trainer's search, with the same number of simulations, so a larger network does not pay
for its size here. Each opening is played with both colours. It needs the train extra.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from hex_tui.ai.network import SHIPPED
from hex_tui.htp.series import wilson_interval
from hex_tui.training.backends.choice import find_backend
from hex_tui.training.boards import play_and_flip
from hex_tui.training.evaluator import Evaluator
from hex_tui.training.gumbel import search
from hex_tui.training.run import read_weights

OPENING_STONES = 3
# Openings are the most even of this many times as many random ones.
SURPLUS = 4
# A game ends once both players have been this sure of its winner for two turns each.
SURE = 0.95


def even_openings(size, count, evaluators, rng):
    boards = np.zeros((SURPLUS * count, size * size), np.int8)
    group = np.zeros(size * size, np.int32)
    for board in boards:
        for _ in range(min(OPENING_STONES, size - 1)):
            play_and_flip(board, rng.choice(np.flatnonzero(board == 0)), size, group)
    leads = sum(evaluate(torch.from_numpy(boards))[1].numpy() for evaluate in evaluators)
    return boards[np.abs(leads).argsort()[:count]]


def first_movers_wins(openings, size, evaluators, simulations):
    boards, wins, turn = openings.copy(), 0, 0
    # The latest values of each game, for its first mover.
    recent_values, group = np.zeros((len(boards), 4)), np.zeros(size * size, np.int32)
    while len(boards):
        sign = -1 if turn % 2 else 1
        moves, _, values = search(torch.from_numpy(boards), evaluators[turn % 2], simulations)
        recent_values[:, turn % 4] = sign * values.numpy()
        for at, (board, move) in enumerate(zip(boards, moves)):
            if play_and_flip(board, int(move), size, group):
                recent_values[at] = sign
        won, lost = (recent_values > SURE).all(1), (recent_values < -SURE).all(1)
        wins, turn = wins + int(won.sum()), turn + 1
        boards, recent_values = boards[~(won | lost)], recent_values[~(won | lost)]
    return wins


def duel(challenger, holder, backend, size, pairs, simulations, seed):
    """The challenger's wins in twice `pairs` games."""
    evaluators = [Evaluator(model, backend) for model in (challenger, holder)]
    openings = even_openings(size, pairs, evaluators, np.random.default_rng([seed, size]))
    as_first = first_movers_wins(openings, size, evaluators, simulations)
    return as_first + pairs - first_movers_wins(openings, size, evaluators[::-1], simulations)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("challenger", type=Path)
    parser.add_argument("holder", type=Path, nargs="?", default=SHIPPED, help="(the shipped ones)")
    parser.add_argument("--sizes", type=int, nargs="+", default=[11, 13, 19])
    parser.add_argument("--games", type=int, default=400, help="a size (400)")
    parser.add_argument("--simulations", type=int, default=16, help="a move (16)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--device", help="as for the trainer")
    flags = parser.parse_args()
    backend, pairs = find_backend(flags.device), max(1, flags.games // 2)
    backend.prepare()
    models = [read_weights(path)[0] for path in (flags.challenger, flags.holder)]
    for size in flags.sizes:
        wins = duel(*models, backend, size, pairs, flags.simulations, flags.seed)
        low, high = wilson_interval(wins, 2 * pairs)
        print(f"{size}x{size}: {wins} of {2 * pairs} ({low:.0%} to {high:.0%})", flush=True)
