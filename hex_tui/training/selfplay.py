"""Games of the network against itself, turned into training positions."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hex_tui.ai.features import Boards, Floats
from hex_tui.ai.network import softmax
from hex_tui.training.evaluator import Evaluator
from hex_tui.training.gumbel import Evaluate, play_and_turn, search
from hex_tui.training.model import Model

Positions = NDArray[np.void]

DECIDED = 0.92
PLAYED_OUT = 0.12
# Many moves come straight from the policy, which gives more games for the value to learn from.
# Only the searched ones are kept, and doubtful moves are searched most.
SEARCHED_WHEN_SURE, SEARCHED_WHEN_IN_DOUBT = 0.15, 0.8
SEARCHED_LESS_WHEN_DECIDED = 0.4
# A long game has no more to teach the value than a short one. So on a board larger than this,
# the moves after the opening are searched less often, in proportion to its area.
FULLY_SEARCHED_SIZE = 11
QUICK_TEMPERATURE = 0.4
# Each search sharpens the policy, until it knows one opening move among many equal ones and never
# tries the rest. This temperature resists that. Its excess over 1 halves with each row of stones.
OPENING_TEMPERATURE = 1.6
# A value target looks ahead by about one move for every so many cells.
CELLS_A_MOVE_AHEAD = 14
# The share of games that start from an unusual move in an earlier game.
BRANCHED = 0.25
BRANCH_TEMPERATURE = 2.5

# From this many positions on, the share of self-play turns that each board size gets.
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
        {6: 0.01, 8: 0.03, 9: 0.05, 11: 0.32, 13: 0.28, 14: 0.07, 15: 0.06, 17: 0.1, 19: 0.08},
    ),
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
    searched: list[bool] = field(default_factory=list)

    @property
    def agreed(self) -> bool:
        """The last four turns have named the same winner."""
        recent = self.values[:-5:-1]
        return len(recent) == 4 and all(
            value * sign * np.sign(recent[0]) > DECIDED
            for value, sign in zip(recent, (1, -1, 1, -1))
        )


class Games:
    """A batch of games of one size, each replaced as it ends."""

    def __init__(self, size: int, count: int, chance: np.random.Generator) -> None:
        self.size, self._chance = size, chance
        self._games = [self._open() for _ in range(count)]
        self._to_search: set[int] = set()
        self._finished: list[Positions] = []

    def advance(self, evaluate: Evaluate, simulations: int) -> Positions:
        """Play until most games wait for a search, and search those together.

        Returns the positions of the games that ended.
        """
        self._finished = [np.zeros(0, position_type(self.size))]
        while 4 * len(self._to_search) < 3 * len(self._games):
            self._play_quick_moves(evaluate)
        waiting, self._to_search = sorted(self._to_search), set()
        boards = np.stack([self._games[index].board for index in waiting])
        noise = self._chance.gumbel(size=boards.shape).astype(np.float32)
        rows_of_stones = (boards != 0).sum(1, np.float32, keepdims=True) / self.size
        temperature = 1 + (OPENING_TEMPERATURE - 1) * 0.5**rows_of_stones
        found = search(boards, self.size, evaluate, simulations, noise, temperature)
        for index, move, policy, value in zip(waiting, *found):
            self._play(index, move, policy, value, searched=True)
        return np.concatenate(self._finished)

    def _is_past_opening(self, boards: Boards) -> Any:
        return np.count_nonzero(boards, axis=-1) > self.size

    def _play_quick_moves(self, evaluate: Evaluate) -> None:
        indices = [index for index in range(len(self._games)) if index not in self._to_search]
        boards = np.stack([self._games[index].board for index in indices])
        step = self._chance.choice((1, -1))
        logits, values = evaluate(boards[:, ::step].reshape(-1, self.size, self.size))
        logits = np.where(boards == 0, logits[:, ::step], np.float32(-1e4))
        policies = softmax(logits)
        moves = (logits + QUICK_TEMPERATURE * self._chance.gumbel(size=logits.shape)).argmax(1)
        odds = np.interp(policies.max(1), (0, 1), (SEARCHED_WHEN_IN_DOUBT, SEARCHED_WHEN_SURE))
        odds[np.abs(values) > DECIDED] *= SEARCHED_LESS_WHEN_DECIDED
        odds[self._is_past_opening(boards)] *= min(1, FULLY_SEARCHED_SIZE / self.size) ** 2
        for at, index in enumerate(indices):
            if self._chance.random() < odds[at]:
                self._to_search.add(index)
            else:
                self._play(index, moves[at], policies[at], values[at], searched=False)

    def _play(self, index: int, move: int, policy: Floats, value: float, searched: bool) -> None:
        game = self._games[index]
        if self._is_past_opening(game.board):
            # The games differ by now, and more luck would only blur what the opening was worth.
            move = int(policy.argmax())
        game.boards.append(game.board.copy())
        game.policies.append(policy)
        game.values.append(float(value))
        game.searched.append(searched)
        won = play_and_turn(game.boards[-1], int(move), self.size, game.board)
        if won or (game.agreed and not game.played_out):
            # A game that was stopped is worth what the network last made of it.
            self._finished.append(self._positions(game, 1.0 if won else game.values[-1]))
            branches = self._chance.random() < BRANCHED
            self._games[index] = self._branch(game) if branches else self._open()

    def _open(self) -> _Game:
        board = np.zeros(self.size**2, np.int8)
        stones = self._chance.choice(5, p=(0.03, 0.72, 0.15, 0.05, 0.05))
        for _ in range(min(stones, self.size - 1)):
            move = int(self._chance.choice(np.flatnonzero(board == 0)))
            play_and_turn(board.copy(), move, self.size, board)
        return _Game(board, self._chance.random() < PLAYED_OUT)

    def _branch(self, game: _Game) -> _Game:
        """People play moves that the network would not, and it must judge what follows."""
        turn = self._chance.integers(1 + len(game.boards) // 3)
        before, board = game.boards[turn], np.empty_like(game.board)
        noise = BRANCH_TEMPERATURE * self._chance.gumbel(size=len(before))
        scores = np.where(before == 0, np.log(game.policies[turn] + 1e-9) + noise, -np.inf)
        if play_and_turn(before, int(scores.argmax()), self.size, board):
            return self._open()
        return _Game(board, self._chance.random() < PLAYED_OUT)

    def _positions(self, game: _Game, result: float) -> Positions:
        positions = np.zeros(len(game.values), position_type(self.size))
        positions["board"], positions["policy"] = game.boards, game.policies
        replies = positions["policy"][1:].reshape(-1, self.size, self.size).transpose(0, 2, 1)
        positions["reply"][:-1] = replies.reshape(-1, self.size**2)
        own_share = min(0.12, CELLS_A_MOVE_AHEAD / self.size**2)
        for turn in reversed(range(len(positions))):
            result += own_share * (game.values[turn] - result)
            positions["value"][turn], result = result, -result
        kept: Positions = positions[np.array(game.searched)]
        return kept


class SelfPlay:
    def __init__(
        self, sizes: tuple[int, ...], games: int, simulations: int, seed: list[int]
    ) -> None:
        self._sizes, self._count, self._simulations = sizes, games, simulations
        self._chance = np.random.default_rng(seed)
        self._games: dict[int, Games] = {}

    def play(self, model: Model, positions_so_far: int, turns: int = 8) -> tuple[int, Positions]:
        """A few turns on one board size: that size, and the positions of finished games."""
        shares = [stage for start, stage in CURRICULUM if start <= positions_so_far][-1]
        if self._sizes:
            shares = {size: self._sizes.count(size) / len(self._sizes) for size in self._sizes}
        size = int(self._chance.choice(list(shares), p=list(shares.values())))
        if size not in self._games:
            self._games[size] = Games(size, self._count, self._chance)
        games = self._games[size]
        evaluate = Evaluator(model)
        return size, np.concatenate(
            [games.advance(evaluate, self._simulations) for _ in range(turns)]
        )
