"""Gumbel tree search (Danihelka and others, ICLR 2022) over many games at once, in Numba.

Every node holds its board as its mover sees it, flattened, so a move also transposes the board.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hex_tui.ai.features import Boards, Floats
from hex_tui.training.compiling import compiled

Integers = NDArray[np.int32]
Evaluate = Callable[[Boards], tuple[Floats, Floats]]

_ILLEGAL = -1e4


class Forest(NamedTuple):
    """Indexed by game, then node, then cell. Simulation `n` creates node `n`."""

    boards: Boards
    logits: Floats
    values: Floats
    lost: NDArray[np.bool_]
    children: Integers
    visits: Integers
    totals: Floats
    parents: Integers
    moves: Integers


@compiled
def play_and_turn(board: Boards, move: int, size: int, result: Boards) -> bool:
    """Write the next mover's view into `result`, and say whether the move won."""
    for row in range(size):
        for column in range(size):
            result[column * size + row] = -board[row * size + column]
    result[move % size * size + move // size] = -1
    seen = np.zeros(size * size, np.bool_)
    seen[move] = True
    pending, top, bottom = [move], False, False
    while pending:
        row, column = divmod(pending.pop(), size)
        top, bottom = top or row == 0, bottom or row == size - 1
        for down, across in ((0, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1)):
            if 0 <= row + down < size and 0 <= column + across < size:
                near = (row + down) * size + column + across
                if board[near] == 1 and not seen[near]:
                    seen[near] = True
                    pending.append(near)
    return top and bottom


@compiled
def _improved(forest: Forest, game: int, node: int) -> tuple[Floats, Floats]:
    """Logits raised by what the search has found, and each move's completed value."""
    logits, visits = forest.logits[game, node], forest.visits[game, node]
    count, weight, weighted, best = 0, 1e-20, 0.0, logits.max()
    for cell in range(len(logits)):
        if visits[cell]:
            prior = math.exp(logits[cell] - best) + 1e-12
            count += visits[cell]
            weight += prior
            weighted += prior * forest.totals[game, node, cell] / visits[cell]
    unvisited = (forest.values[game, node] + count * weighted / weight) / (1 + count)
    values = np.full(len(logits), unvisited, np.float32)
    for cell in range(len(logits)):
        if visits[cell]:
            values[cell] = forest.totals[game, node, cell] / visits[cell]
    # Small differences count for more in a decided game, but noise is not blown up.
    scale = min(36.0, max(18.0, 9.0 / (values.max() - values.min() + 1e-6)))
    return logits + np.float32(scale) * values, values


@compiled
def _softmax(logits: Floats) -> Floats:
    powers = np.exp(np.maximum(logits - logits.max(), np.float32(-60)))
    shares: Floats = powers / powers.sum()
    return shares


@compiled
def _best_with_visits(forest: Forest, game: int, noise: Floats, wanted: int) -> int:
    scores = _improved(forest, game, 0)[0] + noise[game]
    for cell in range(len(scores)):
        if forest.visits[game, 0, cell] != wanted:
            scores[cell] -= 1000
    return int(scores.argmax())


@compiled
def _most_neglected(forest: Forest, game: int, node: int) -> int:
    """The move whose share of the visits lags furthest behind the improved policy."""
    visits = forest.visits[game, node]
    if not visits.any():
        return int(forest.logits[game, node].argmax())
    lag = _softmax(_improved(forest, game, node)[0]) - visits / (1 + visits.sum())
    return int((lag - 2 * (forest.boards[game, node] != 0)).argmax())


@compiled
def _descend(forest: Forest, noise: Floats, wanted: int, new: int, size: int) -> None:
    for game in range(len(noise)):
        node, move = 0, _best_with_visits(forest, game, noise, wanted)
        child = int(forest.children[game, node, move])
        while child and not forest.lost[game, child]:
            node, move = child, _most_neglected(forest, game, child)
            child = int(forest.children[game, node, move])
        forest.children[game, node, move] = new
        forest.parents[game, new], forest.moves[game, new] = node, move
        forest.lost[game, new] = play_and_turn(
            forest.boards[game, node], move, size, forest.boards[game, new]
        )


@compiled
def _back_up(forest: Forest, new: int, logits: Floats, values: Floats) -> None:
    for game in range(len(values)):
        for cell in range(logits.shape[1]):
            free = forest.boards[game, new, cell] == 0
            forest.logits[game, new, cell] = logits[game, cell] if free else _ILLEGAL
        value = -1.0 if forest.lost[game, new] else values[game]
        forest.values[game, new] = value
        node = new
        while node:
            value = -value
            node, move = forest.parents[game, node], forest.moves[game, node]
            forest.visits[game, node, move] += 1
            forest.totals[game, node, move] += value


@compiled
def _conclude(forest: Forest, noise: Floats) -> tuple[Integers, Floats, Floats]:
    moves = np.zeros(len(noise), np.int32)
    policies, values = np.zeros_like(noise), np.zeros(len(noise), np.float32)
    for game in range(len(noise)):
        moves[game] = _best_with_visits(forest, game, noise, forest.visits[game, 0].max())
        logits, completed = _improved(forest, game, 0)
        policies[game] = _softmax(logits)
        values[game] = (policies[game] * completed).sum()
    return moves, policies, values


def halving_schedule(simulations: int) -> list[int]:
    """For each simulation, how often the root move that it takes has been visited so far."""
    width = 4 if simulations < 16 else 6 if simulations < 32 else 8
    phases, visits = math.ceil(math.log2(width)), 0
    schedule: list[int] = []
    while len(schedule) < simulations:
        for _ in range(max(1, simulations // (phases * width))):
            schedule += [visits] * width
            visits += 1
        width = max(2, width // 2)
    return schedule[:simulations]


def _evened(logits: Floats, tried: NDArray[np.bool_], temperature: Floats | float) -> Floats:
    """Logits whose tried moves divide their joint share more evenly.

    The others keep theirs, or they would grow with no value to hold them back.
    """
    flatter = logits / temperature
    before, after = (
        np.logaddexp.reduce(each, 1, where=tried, initial=_ILLEGAL, keepdims=True)
        for each in (logits, flatter)
    )
    return np.where(tried, flatter + before - after, logits)


def search(
    boards: Boards,
    size: int,
    evaluate: Evaluate,
    simulations: int,
    noise: Floats,
    temperature: Floats | float = 1.0,
) -> tuple[Integers, Floats, Floats]:
    """For each flattened board: the move to play, the improved policy and the value.

    `temperature`, a number or a column of one for each board, flattens the policy at the root.
    """
    nodes = (len(boards), simulations + 1)
    edges = (*nodes, size * size)
    forest = Forest(
        np.zeros(edges, np.int8), np.zeros(edges, np.float32), np.zeros(nodes, np.float32),
        np.zeros(nodes, np.bool_), np.zeros(edges, np.int32), np.zeros(edges, np.int32),
        np.zeros(edges, np.float32), np.zeros(nodes, np.int32), np.zeros(nodes, np.int32),
    )  # fmt: skip
    forest.boards[:, 0] = boards

    def expand(new: int) -> None:
        leaves = forest.boards[:, new]
        # Half turns give the two sides of a search different errors, which then cancel.
        step = -1 if new % 2 else 1
        logits, values = evaluate(leaves[:, ::step].reshape(-1, size, size))
        _back_up(forest, new, np.ascontiguousarray(logits[:, ::step]), values)

    expand(0)
    roots = forest.logits[:, 0]
    flattening_noise = noise + (roots / temperature - roots)
    for new, wanted in enumerate(halving_schedule(simulations), 1):
        _descend(forest, flattening_noise, wanted, new, size)
        expand(new)
    roots[...] = _evened(roots, forest.visits[:, 0] > 0, temperature)
    return _conclude(forest, noise)
