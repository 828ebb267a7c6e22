"""Games of the network against itself, turned into training positions."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hex_tui.ai.features import Boards, Floats
from hex_tui.training.evaluator import Evaluator
from hex_tui.training.gumbel import Evaluate, play_and_turn, search
from hex_tui.training.model import Model

Positions = NDArray[np.void]

DECIDED = 0.92
PLAYED_OUT = 0.12
KEPT_WHEN_DECIDED = 0.3
# How much of a value target comes from later in the game rather than from this search.
LOOK_AHEAD = 0.88

# From this many positions on, the share of self-play turns that each board size gets.
CURRICULUM = (
    (0, {5: 0.4, 6: 0.3, 7: 0.3}),
    (50_000, {7: 0.6, 8: 0.1, 9: 0.3}),
    (170_000, {7: 0.1, 9: 0.6, 11: 0.3}),
    (400_000, {6: 0.02, 7: 0.04, 9: 0.2, 11: 0.66, 13: 0.08}),
    (1_000_000, {6: 0.02, 7: 0.03, 9: 0.11, 11: 0.65, 13: 0.18, 15: 0.01}),
)


def position_type(size: int) -> np.dtype[Any]:
    cells = (size * size,)
    return np.dtype(
        [("board", "i1", cells), ("policy", "f2", cells), ("reply", "f2", cells), ("value", "f4")]
    )


@dataclass
class _Game:
    board: Boards
    played_out: bool
    boards: list[Boards] = field(default_factory=list)
    policies: list[Floats] = field(default_factory=list)
    values: list[float] = field(default_factory=list)

    @property
    def agreed(self) -> bool:
        """Three searches in a row have named the same winner."""
        recent = self.values[-3:]
        return len(recent) == 3 and all(
            value * sign * np.sign(recent[-1]) > DECIDED for value, sign in zip(recent, (1, -1, 1))
        )


class Games:
    """A batch of games of one size, each replaced as it ends."""

    def __init__(self, size: int, count: int, chance: np.random.Generator) -> None:
        self.size, self._chance = size, chance
        self._games = [self._open() for _ in range(count)]

    @property
    def boards(self) -> Boards:
        return np.stack([game.board for game in self._games])

    def _open(self) -> _Game:
        board = np.zeros(self.size**2, np.int8)
        stones = self._chance.choice(5, p=(0.03, 0.57, 0.2, 0.1, 0.1))
        for _ in range(min(stones, self.size - 1)):
            move = int(self._chance.choice(np.flatnonzero(board == 0)))
            play_and_turn(board.copy(), move, self.size, board)
        return _Game(board, self._chance.random() < PLAYED_OUT)

    def advance(self, evaluate: Evaluate, simulations: int) -> Positions:
        """One move in every game. Returns the positions of the games that ended."""
        boards = self.boards
        noise = self._chance.gumbel(size=boards.shape).astype(np.float32)
        moves, policies, values = search(boards, self.size, evaluate, simulations, noise)
        finished = [np.zeros(0, position_type(self.size))]
        for index, game in enumerate(self._games):
            game.boards.append(boards[index].copy())
            game.policies.append(policies[index].copy())
            game.values.append(float(values[index]))
            won = play_and_turn(boards[index], int(moves[index]), self.size, game.board)
            if won or (game.agreed and not game.played_out):
                finished.append(self._positions(game, 1.0 if won else np.sign(game.values[-1])))
                self._games[index] = self._open()
        return np.concatenate(finished)

    def _positions(self, game: _Game, result: float) -> Positions:
        positions = np.zeros(len(game.values), position_type(self.size))
        positions["board"], positions["policy"] = game.boards, game.policies
        replies = positions["policy"][1:].reshape(-1, self.size, self.size).transpose(0, 2, 1)
        positions["reply"][:-1] = replies.reshape(-1, self.size**2)
        for turn in reversed(range(len(positions))):
            result = LOOK_AHEAD * result + (1 - LOOK_AHEAD) * game.values[turn]
            positions["value"][turn], result = result, -result
        open_question = np.minimum(np.abs(game.values), np.abs(positions["value"])) < 0.97
        kept: Positions = positions[
            open_question | (self._chance.random(len(positions)) < KEPT_WHEN_DECIDED)
        ]
        return kept


class SelfPlay:
    def __init__(
        self, sizes: tuple[int, ...], games: int, simulations: int, seed: list[int]
    ) -> None:
        self._sizes, self._count, self._simulations = sizes, games, simulations
        self._chance = np.random.default_rng(seed)
        self._games: dict[int, Games] = {}

    def play(self, model: Model, positions_so_far: int, turns: int = 6) -> tuple[int, Positions]:
        """A few turns on one board size: that size, and the positions of finished games."""
        shares = [stage for start, stage in CURRICULUM if start <= positions_so_far][-1]
        if self._sizes:
            shares = {size: self._sizes.count(size) / len(self._sizes) for size in self._sizes}
        size = int(self._chance.choice(list(shares), p=list(shares.values())))
        if size not in self._games:
            self._games[size] = Games(size, self._count, self._chance)
        games = self._games[size]
        evaluate = Evaluator(model, size)
        return size, np.concatenate(
            [games.advance(evaluate, self._simulations) for _ in range(turns)]
        )
