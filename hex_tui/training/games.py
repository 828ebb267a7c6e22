"""How one self-play game goes on after each evaluation. Every game always waits for exactly one,
so a batch is always full, whichever of its games are searching.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
import torch

from hex_tui.training.boards import copy_board, play_and_flip
from hex_tui.training.forest import ILLEGAL, Forest
from hex_tui.training.gumbel import (
    back_up,
    improved_policy,
    normalise,
    request_root,
    sample_root_moves,
    select_leaf,
    set_root,
)
from hex_tui.training.jit import Array, portable

RESIGN_THRESHOLD = 0.92
NO_RESIGN_SHARE = 0.12
# Many moves come straight from the policy, which gives more games for the value to learn from.
# Only the searched ones are kept, and doubtful moves are searched most.
SEARCHED_WHEN_SURE, SEARCHED_WHEN_IN_DOUBT = 0.15, 0.8
SEARCHED_LESS_WHEN_DECIDED = 0.4
# A long game has no more to teach the value than a short one. So on a board larger than this,
# the moves after the opening are searched less often, in proportion to its area.
FULLY_SEARCHED_SIZE = 11
POLICY_MOVE_TEMPERATURE = 0.4
# Each search sharpens the policy, until it knows one opening move among many equal ones and never
# tries the rest. This temperature resists that. Its excess over 1 halves with each row of stones.
OPENING_TEMPERATURE = 1.6
# A value target looks ahead by about one move for every so many cells.
CELLS_A_MOVE_AHEAD = 14
# The shares of games that start from no random stone, from at most one, and so on.
RANDOM_STONES = (0.03, 0.75, 0.9, 0.95)
# The swap makes real games start even, so only this share of the most lopsided starts is played.
LOPSIDED = 0.1
# People play moves that the network would not, and it must judge what follows. So this share of
# games starts from an unusual move in the game before.
FORK_SHARE = 0.25
FORK_TEMPERATURE = 2.5

# A game's stages. One that is over stays so until its positions have been collected.
COLLECTED, OPENING, PLAYING, OVER = range(4)

_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)


class Trajectories(NamedTuple):
    # By game.
    stages: Array
    lengths: Array
    no_resign: Array
    rng_states: Array
    # By game and turn. Values become targets when the game ends.
    searched: Array
    values: Array
    # By game, turn and cell.
    boards: Array
    policies: Array


def new_trajectories(games: int, size: int, rng: np.random.Generator, device: str) -> Trajectories:
    flags, whole, real = (
        partial(torch.zeros, dtype=kind, device=device)
        for kind in (torch.bool, torch.int32, torch.float32)
    )
    rng_states = torch.from_numpy(rng.integers(1 << 63, size=games)).to(device)
    turns, cells = (games, size * size + 1), (games, size * size + 1, size * size)
    boards = torch.zeros(cells, dtype=torch.int8, device=device)
    return Trajectories(
        whole(games), whole(games), flags(games), rng_states, flags(turns), real(turns), boards,
        real(cells),
    )  # fmt: skip


@portable
def _uniform(trajectories: Trajectories, game: int) -> float:
    """Between 0 and 1. Each game has its own generator (Knuth's MMIX), the same on any device."""
    state = np.uint64(trajectories.rng_states[game]) * _MULTIPLIER + _INCREMENT
    trajectories.rng_states[game] = np.int64(state)
    return (float(state >> np.uint64(32)) + 0.5) / 2.0**32


@portable
def _gumbel(trajectories: Trajectories, game: int) -> float:
    return -math.log(-math.log(_uniform(trajectories, game)))


@portable
def _sample_move(
    trajectories: Trajectories, game: int, board: Array, policy: Array, temperature: float
) -> int:
    """An empty cell sampled from the policy; at a temperature of 0, the likeliest."""
    best, best_score = 0, ILLEGAL
    for cell in range(len(board)):
        if not board[cell]:
            score = policy[cell]
            if temperature:
                score = math.log(score + 1e-9) + temperature * _gumbel(trajectories, game)
            if score > best_score:
                best, best_score = cell, score
    return best


@portable
def _stones(board: Array) -> int:
    count = 0
    for cell in range(len(board)):
        count += board[cell] != 0
    return count


@portable
def _fork(trajectories: Trajectories, forest: Forest, game: int) -> bool:
    """Set up an unusual move in the last game, and say whether that leaves a game to play."""
    board = forest.roots[game]
    turn = int(_uniform(trajectories, game) * (1 + trajectories.lengths[game] // 3))
    copy_board(trajectories.boards[game, turn], board)
    move = _sample_move(
        trajectories, game, board, trajectories.policies[game, turn], FORK_TEMPERATURE
    )
    return not play_and_flip(board, move, forest.size, forest.groups[game])


@portable
def _random_opening(trajectories: Trajectories, forest: Forest, game: int) -> None:
    board, draw, stones = forest.roots[game], _uniform(trajectories, game), 0
    for share in RANDOM_STONES:
        stones += draw > share
    for cell in range(len(board)):
        board[cell] = 0
    while _stones(board) < min(stones, forest.size - 1):
        move = int(_uniform(trajectories, game) * len(board))
        if not board[move]:
            play_and_flip(board, move, forest.size, forest.groups[game])


@portable
def _start(trajectories: Trajectories, forest: Forest, game: int) -> None:
    if (
        trajectories.lengths[game]
        and _uniform(trajectories, game) < FORK_SHARE
        and _fork(trajectories, forest, game)
    ):
        trajectories.stages[game] = PLAYING
    else:
        _random_opening(trajectories, forest, game)
        trajectories.stages[game] = OPENING
    trajectories.lengths[game], trajectories.no_resign[game] = (
        0,
        _uniform(trajectories, game) < NO_RESIGN_SHARE,
    )


@portable
def _should_resign(values: Array, length: int) -> bool:
    """The last four turns have named the same winner."""
    if length < 4:
        return False
    sign = 1 if values[length - 1] > 0 else -1
    for back in range(1, 5):
        if sign * values[length - back] <= RESIGN_THRESHOLD:
            return False
        sign = -sign
    return True


@portable
def _finish(trajectories: Trajectories, game: int, result: float) -> None:
    """`result` is for the player who moved last."""
    length, cells = trajectories.lengths[game], trajectories.policies.shape[2]
    own_share = min(0.12, CELLS_A_MOVE_AHEAD / cells)
    for turn in range(length - 1, -1, -1):
        result += own_share * (trajectories.values[game, turn] - result)
        trajectories.values[game, turn], result = result, -result
    # The last move has no reply.
    for cell in range(cells):
        trajectories.policies[game, length, cell] = 0
    trajectories.stages[game] = OVER


@portable
def _play(trajectories: Trajectories, forest: Forest, game: int, move: int, value: float) -> None:
    board, turn = forest.roots[game], trajectories.lengths[game]
    if _stones(board) > forest.size:
        # The games differ by now, and more randomness would only blur what the opening was worth.
        move = _sample_move(trajectories, game, board, trajectories.policies[game, turn], 0.0)
    copy_board(board, trajectories.boards[game, turn])
    trajectories.values[game, turn], trajectories.lengths[game] = value, turn + 1
    won = play_and_flip(board, move, forest.size, forest.groups[game])
    if won or (
        not trajectories.no_resign[game] and _should_resign(trajectories.values[game], turn + 1)
    ):
        # A game that was stopped is worth what the network last made of it.
        _finish(trajectories, game, 1.0 if won else value)


@portable
def _wants_search(trajectories: Trajectories, forest: Forest, game: int, policy: Array) -> bool:
    """Write the network's own policy, and decide at random whether to improve it."""
    for cell in range(len(policy)):
        policy[cell] = math.exp(max(-80.0, forest.root_logits[game, cell]))
    total = normalise(policy)
    # The largest logit is 0, so the likeliest move has 1 / total of the policy.
    odds = SEARCHED_WHEN_IN_DOUBT + (SEARCHED_WHEN_SURE - SEARCHED_WHEN_IN_DOUBT) / total
    if abs(forest.values[game, 0]) > RESIGN_THRESHOLD:
        odds *= SEARCHED_LESS_WHEN_DECIDED
    if _stones(forest.roots[game]) > forest.size:
        odds *= min(1.0, FULLY_SEARCHED_SIZE / forest.size) ** 2
    return _uniform(trajectories, game) < odds


@portable
def _open_search(trajectories: Trajectories, forest: Forest, game: int) -> None:
    for cell in range(forest.size * forest.size):
        forest.noise[game, cell] = _gumbel(trajectories, game)
    rows_of_stones = _stones(forest.roots[game]) / forest.size
    forest.temperatures[game] = 1 + (OPENING_TEMPERATURE - 1) * 0.5**rows_of_stones
    sample_root_moves(forest, game)


@portable
def advance(
    game: int, logits: Array, values: Array, trajectories: Trajectories, forest: Forest
) -> None:
    """Take the network's answer for this game's leaf, and set up the next."""
    if trajectories.stages[game] == OVER:
        return
    value, turn = float(values[game]), trajectories.lengths[game]
    if trajectories.stages[game] == OPENING:
        is_kept = _uniform(trajectories, game) < LOPSIDED + (1 - LOPSIDED) * (1 - abs(value)) ** 2
        trajectories.stages[game] = PLAYING if is_kept else COLLECTED
    if trajectories.stages[game] == COLLECTED:
        _start(trajectories, forest, game)
    else:
        policy = trajectories.policies[game, turn]
        if forest.newest[game]:
            back_up(forest, game, logits[game], value)
        else:
            set_root(forest, game, logits[game], value)
            trajectories.searched[game, turn] = _wants_search(trajectories, forest, game, policy)
            if trajectories.searched[game, turn]:
                _open_search(trajectories, forest, game)
        if not trajectories.searched[game, turn]:
            move = _sample_move(
                trajectories, game, forest.roots[game], policy, POLICY_MOVE_TEMPERATURE
            )
        elif forest.newest[game] < len(forest.schedule):
            select_leaf(forest, game)
            return
        else:
            move, value = improved_policy(forest, game, policy)
        _play(trajectories, forest, game, move, value)
    forest.starts_rotated[game] = _uniform(trajectories, game) < 0.5
    request_root(forest, game)
