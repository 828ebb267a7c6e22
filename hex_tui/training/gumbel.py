"""Gumbel tree search (Danihelka and others, ICLR 2022), one evaluation at a time.

A search is `request_root`, `set_root` and `sample_root_moves`; then `select_leaf` and `back_up`
for each simulation; then `improved_policy`. Logits are stored less the largest of their position.
"""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from hex_tui.training.boards import (
    copy_board,
    flip_perspective,
    play_and_flip,
    rotate_180,
    transposed,
)
from hex_tui.training.forest import (
    EDGES,
    ILLEGAL,
    Forest,
    edge_value,
    insert_top_k,
    mixed_value,
    new_forest,
)
from hex_tui.training.jit import Array, for_each, portable

# From flattened boards to move logits, and each mover's expected result from -1 to 1.
Evaluate = Callable[[Tensor], tuple[Tensor, Tensor]]


@portable
def _is_rotated(forest: Forest, game: int) -> bool:
    """Half turns give the two sides of a search different errors, which then cancel."""
    return forest.starts_rotated[game] != (forest.newest[game] % 2 == 1)


@portable
def normalise(policy: Array) -> float:
    """Make the shares add up to 1. Returns what they added up to before."""
    total = 0.0
    for cell in range(len(policy)):
        total += policy[cell]
    for cell in range(len(policy)):
        policy[cell] /= total
    return total


@portable
def _clear(forest: Forest, game: int, node: int) -> None:
    forest.widths[game, node] = 0
    for edge in range(EDGES):
        forest.children[game, node, edge] = forest.visits[game, node, edge] = 0
        forest.totals[game, node, edge] = 0


@portable
def request_root(forest: Forest, game: int) -> None:
    forest.newest[game] = 0
    copy_board(forest.roots[game], forest.leaves[game])
    if _is_rotated(forest, game):
        rotate_180(forest.leaves[game])


@portable
def set_root(forest: Forest, game: int, logits: Array, value: float) -> None:
    board, kept, is_rotated = (
        forest.roots[game],
        forest.root_logits[game],
        _is_rotated(forest, game),
    )
    best = ILLEGAL
    for cell in range(len(board)):
        seen = len(board) - 1 - cell if is_rotated else cell
        kept[cell] = ILLEGAL if board[cell] else logits[seen]
        best = max(best, kept[cell])
    for cell in range(len(board)):
        kept[cell] -= best
    forest.values[game, 0] = value


@portable
def sample_root_moves(forest: Forest, game: int) -> None:
    """Draw the moves to try. The root's edges hold their logits flattened, and with the noise."""
    _clear(forest, game, 0)
    for cell in range(forest.size * forest.size):
        if not forest.roots[game, cell]:
            flattened = forest.root_logits[game, cell] / forest.temperatures[game]
            insert_top_k(
                forest, game, 0, cell, flattened + forest.noise[game, cell], forest.root_width
            )


@portable
def _select_root_move(forest: Forest, game: int, wanted: int) -> int:
    unvisited, scale = mixed_value(forest, game, 0)
    best, best_score = 0, ILLEGAL
    for edge in range(forest.widths[game, 0]):
        score = forest.logits[game, 0, edge] + scale * edge_value(forest, game, 0, edge, unvisited)
        if forest.visits[game, 0, edge] != wanted:
            score -= 1000
        if score > best_score:
            best, best_score = edge, score
    return best


@portable
def _select_child(forest: Forest, game: int, node: int) -> int:
    """The edge whose share of the visits lags furthest behind the improved policy."""
    logits, visits = forest.logits[game, node], forest.visits[game, node]
    if not visits[0]:
        return 0
    unvisited, scale = mixed_value(forest, game, node)
    total, count = 0.0, 1
    for edge in range(forest.widths[game, node]):
        total += math.exp(logits[edge] + scale * edge_value(forest, game, node, edge, unvisited))
        count += visits[edge]
    best, best_lag = 0, -1.0
    for edge in range(forest.widths[game, node]):
        weight = math.exp(logits[edge] + scale * edge_value(forest, game, node, edge, unvisited))
        lag = weight / total - visits[edge] / count
        if lag > best_lag:
            best, best_lag = edge, lag
    return best


@portable
def select_leaf(forest: Forest, game: int) -> None:
    """Add a node, and put its board among the leaves."""
    leaf, size, new = forest.leaves[game], forest.size, forest.newest[game] + 1
    copy_board(forest.roots[game], leaf)
    node, edge, is_own = 0, _select_root_move(forest, game, forest.schedule[new - 1]), True
    child = forest.children[game, node, edge]
    while child and not forest.lost[game, child]:
        move = forest.moves[game, node, edge]
        leaf[move if is_own else transposed(move, size)] = 1 if is_own else -1
        node, edge, is_own = child, _select_child(forest, game, child), not is_own
        child = forest.children[game, node, edge]
    if not is_own:
        flip_perspective(leaf, size)
    move = forest.moves[game, node, edge]
    forest.lost[game, new] = play_and_flip(leaf, move, size, forest.groups[game])
    forest.children[game, node, edge] = forest.newest[game] = new
    forest.parents[game, new], forest.parent_edges[game, new] = node, edge
    if _is_rotated(forest, game):
        rotate_180(leaf)


@portable
def back_up(forest: Forest, game: int, logits: Array, value: float) -> None:
    """Take the network's answer for the newest node."""
    node, leaf, is_rotated = forest.newest[game], forest.leaves[game], _is_rotated(forest, game)
    _clear(forest, game, node)
    for seen in range(len(leaf)):
        if not leaf[seen]:
            cell = len(leaf) - 1 - seen if is_rotated else seen
            insert_top_k(forest, game, node, cell, logits[seen], EDGES)
    best = forest.logits[game, node, 0]
    for edge in range(forest.widths[game, node]):
        forest.logits[game, node, edge] -= best
    result = -1.0 if forest.lost[game, node] else value
    forest.values[game, node] = result
    while node:
        result = -result
        node, edge = forest.parents[game, node], forest.parent_edges[game, node]
        forest.visits[game, node, edge] += 1
        forest.totals[game, node, edge] += result


@portable
def improved_policy(forest: Forest, game: int, policy: Array) -> tuple[int, float]:
    """Write the improved policy. Returns the move to play, and the value.

    The temperature only makes the tried moves divide their joint share more evenly. The others
    keep theirs, or they would grow with no value to hold them back.
    """
    logits, temperature = forest.root_logits[game], forest.temperatures[game]
    moves, visits = forest.moves[game, 0], forest.visits[game, 0]
    unvisited, scale = mixed_value(forest, game, 0)
    for cell in range(len(policy)):
        policy[cell] = 0.0 if forest.roots[game, cell] else math.exp(max(-40.0, logits[cell]))
    share, flat_share, most = 0.0, 0.0, 0
    for edge in range(forest.widths[game, 0]):
        if visits[edge]:
            share += policy[moves[edge]]
            flat_share += math.exp(logits[moves[edge]] / temperature)
            most = max(most, visits[edge])
    gain = 0.0
    for edge in range(forest.widths[game, 0]):
        if visits[edge]:
            lead = edge_value(forest, game, 0, edge, unvisited) - unvisited
            raised = math.exp(logits[moves[edge]] / temperature + scale * lead)
            policy[moves[edge]] = raised * share / flat_share
            gain += policy[moves[edge]] * lead
    total = normalise(policy)
    return moves[_select_root_move(forest, game, most)], unvisited + gain / total


@portable
def _simulate(game: int, logits: Array, values: Array, forest: Forest, found: Array) -> None:
    if forest.newest[game]:
        back_up(forest, game, logits[game], values[game])
    else:
        set_root(forest, game, logits[game], values[game])
        sample_root_moves(forest, game)
    if forest.newest[game] < len(forest.schedule):
        select_leaf(forest, game)
    else:
        found[game, 0], found[game, 1] = improved_policy(forest, game, found[game, 2:])


def search(
    boards: Tensor,
    evaluate: Evaluate,
    simulations: int,
    noise: Tensor | float = 0.0,
    temperature: Tensor | float = 1.0,
) -> tuple[Tensor, Tensor, Tensor]:
    """For each flattened board: the move to play, the improved policy and the value."""
    count, cells = boards.shape
    forest = new_forest(count, math.isqrt(cells), simulations, str(boards.device))
    forest.roots[...] = forest.leaves[...] = boards
    forest.noise[...], forest.temperatures[...] = noise, temperature
    found = torch.zeros(count, 2 + cells, device=boards.device)
    for _ in range(simulations + 1):
        for_each(_simulate, count, *evaluate(forest.leaves), forest, found)
    return found[:, 0].long(), found[:, 2:], found[:, 1]
