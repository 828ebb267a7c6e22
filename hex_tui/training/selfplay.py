"""Batches of games of the network against itself, turned into training positions."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from hex_tui.training.backends.base import Backend
from hex_tui.training.evaluator import Evaluator
from hex_tui.training.forest import new_forest
from hex_tui.training.games import COLLECTED, OVER, advance, new_trajectories
from hex_tui.training.gumbel import Evaluate
from hex_tui.training.jit import for_each
from hex_tui.training.model import Model

Positions = NDArray[np.void]

# Games that have ended stand idle until the end of a round.
EVALUATIONS_A_ROUND = 32

# From this many positions on, the share of self-play's evaluations that each board size gets.
CURRICULUM = (
    (0, {5: 0.4, 6: 0.3, 7: 0.3}),
    (50_000, {7: 0.6, 8: 0.1, 9: 0.3}),
    (170_000, {7: 0.1, 9: 0.6, 11: 0.3}),
    (400_000, {6: 0.02, 7: 0.04, 9: 0.2, 11: 0.66, 13: 0.08}),
    (1_000_000, {6: 0.02, 7: 0.03, 9: 0.11, 11: 0.65, 13: 0.18, 15: 0.01}),
    (
        3_500_000,
        {6: 0.02, 8: 0.03, 9: 0.04, 11: 0.2, 13: 0.27, 14: 0.06, 15: 0.1, 17: 0.14, 19: 0.14},
    ),
    (
        5_000_000,
        {6: 0.01, 8: 0.02, 9: 0.04, 11: 0.29, 13: 0.28, 14: 0.08, 15: 0.07, 17: 0.11, 19: 0.1},
    ),
)


def position_type(size: int) -> np.dtype[Any]:
    cells = (size * size,)
    return np.dtype(
        [("board", "i1", cells), ("policy", "f2", cells), ("reply", "f2", cells), ("value", "f4")]
    )


class Games:
    """A batch of games of one size, each replaced once it has ended."""

    def __init__(
        self,
        size: int,
        count: int,
        simulations: int,
        evaluate: Evaluate,
        rng: np.random.Generator,
        backend: Backend,
    ) -> None:
        device = backend.search_device
        forest = new_forest(count, size, simulations, device)
        self._size, self._trajectories = size, new_trajectories(count, size, rng, device)
        self._advance = backend.capture(
            lambda: for_each(advance, count, *evaluate(forest.leaves), self._trajectories, forest)
        )

    def play_round(self) -> Positions:
        """Returns the searched positions of the games that ended."""
        for _ in range(EVALUATIONS_A_ROUND):
            self._advance()
        trajectories, size = self._trajectories, self._size
        is_over = trajectories.stages == OVER
        was_played = (
            torch.arange(size * size + 1, device=is_over.device) < trajectories.lengths[:, None]
        )
        games, turns = (is_over[:, None] & was_played & trajectories.searched).nonzero(
            as_tuple=True
        )
        replies = trajectories.policies[games, turns + 1].view(-1, size, size).mT.flatten(1)
        positions = np.zeros(len(games), position_type(size))
        positions["board"] = trajectories.boards[games, turns].cpu().numpy()
        positions["policy"] = trajectories.policies[games, turns].half().cpu().numpy()
        positions["reply"] = replies.half().cpu().numpy()
        positions["value"] = trajectories.values[games, turns].cpu().numpy()
        trajectories.stages.masked_fill_(is_over, COLLECTED)
        return positions


class SelfPlay:
    """It follows changes to the model's weights."""

    def __init__(
        self,
        model: Model,
        backend: Backend,
        sizes: tuple[int, ...],
        games: int,
        simulations: int,
        seed: list[int],
    ) -> None:
        self._sizes, self._count, self._simulations = sizes, games, simulations
        self._evaluate, self._backend = Evaluator(model, backend), backend
        self._rng = np.random.default_rng(seed)
        self._games: dict[int, Games] = {}

    def play(self, positions_so_far: int, rounds: int = 4) -> tuple[int, Positions]:
        """A few rounds on one board size: that size, and the positions of finished games."""
        shares = [stage for start, stage in CURRICULUM if start <= positions_so_far][-1]
        if self._sizes:
            shares = {size: self._sizes.count(size) / len(self._sizes) for size in self._sizes}
        size = int(self._rng.choice(list(shares), p=list(shares.values())))
        if size not in self._games:
            self._games[size] = Games(
                size, self._count, self._simulations, self._evaluate, self._rng, self._backend
            )
        self._evaluate.refresh()
        return size, np.concatenate([self._games[size].play_round() for _ in range(rounds)])
