"""The search trees of many games, as arrays, and what a tree knows about its moves."""

import math
from functools import partial
from typing import NamedTuple

import torch

from hex_tui.training.jit import Array, portable

# A node keeps only its likeliest moves, as a short search never reaches the rest.
EDGES = 12
ILLEGAL = -1e4


class Forest(NamedTuple):
    size: int
    # For each simulation, how often the root move that it takes has been visited so far.
    schedule: Array
    root_width: int
    # By game. Simulation `n` creates node `n`, and the newest node waits for the network.
    newest: Array
    temperatures: Array
    starts_rotated: Array
    # By game and cell. A leaf is the newest node's board, as the network is to see it.
    roots: Array
    leaves: Array
    root_logits: Array
    noise: Array
    groups: Array
    # By game and node.
    values: Array
    lost: Array
    widths: Array
    parents: Array
    parent_edges: Array
    # By game, node and edge.
    moves: Array
    logits: Array
    children: Array
    visits: Array
    totals: Array


def halving_schedule(width: int, simulations: int) -> list[int]:
    phases, visits = math.ceil(math.log2(width)), 0
    schedule: list[int] = []
    while len(schedule) < simulations:
        for _ in range(max(1, simulations // (phases * width))):
            schedule += [visits] * width
            visits += 1
        width = max(2, width // 2)
    return schedule[:simulations]


def new_forest(games: int, size: int, simulations: int, device: str = "cpu") -> Forest:
    stones, flags, whole, real = (
        partial(torch.zeros, dtype=kind, device=device)
        for kind in (torch.int8, torch.bool, torch.int32, torch.float32)
    )
    width = 4 if simulations < 16 else 6 if simulations < 32 else 8
    cells, nodes = (games, size * size), (games, simulations + 1)
    edges = (*nodes, EDGES)
    return Forest(
        size, torch.tensor(halving_schedule(width, simulations), device=device), width,
        whole(games), real(games), flags(games),
        stones(cells), stones(cells), real(cells), real(cells), whole(cells),
        real(nodes), flags(nodes), whole(nodes), whole(nodes), whole(nodes),
        whole(edges), real(edges), whole(edges), whole(edges), real(edges),
    )  # fmt: skip


@portable
def insert_top_k(forest: Forest, game: int, node: int, move: int, logit: float, most: int) -> None:
    """Keep the move if it is among the node's `most` likeliest so far, which stay in order."""
    moves, logits = forest.moves[game, node], forest.logits[game, node]
    width = forest.widths[game, node]
    if width == most and logit <= logits[most - 1]:
        return
    edge = min(width, most - 1)
    forest.widths[game, node] = edge + 1
    while edge and logits[edge - 1] < logit:
        moves[edge], logits[edge] = moves[edge - 1], logits[edge - 1]
        edge -= 1
    moves[edge], logits[edge] = move, logit


@portable
def edge_value(forest: Forest, game: int, node: int, edge: int, unvisited: float) -> float:
    visits = forest.visits[game, node, edge]
    return forest.totals[game, node, edge] / visits if visits else unvisited


@portable
def mixed_value(forest: Forest, game: int, node: int) -> tuple[float, float]:
    """The completed Q of an unvisited move, and how many logits a unit of value is worth."""
    count, weight, weighted, lowest, highest = 0, 1e-30, 0.0, 1.0, -1.0
    for edge in range(forest.widths[game, node]):
        if forest.visits[game, node, edge]:
            logit = forest.logits[game, node, edge]
            if node == 0:
                logit = forest.root_logits[game, forest.moves[game, 0, edge]]
            prior, value = math.exp(logit) + 1e-12, edge_value(forest, game, node, edge, 0.0)
            count += forest.visits[game, node, edge]
            weight, weighted = weight + prior, weighted + prior * value
            lowest, highest = min(lowest, value), max(highest, value)
    unvisited = (forest.values[game, node] + count * weighted / weight) / (1 + count)
    spread = max(highest, unvisited) - min(lowest, unvisited)
    # Small differences count for more in a decided game, but noise is not blown up.
    return unvisited, min(36.0, max(18.0, 9.0 / (spread + 1e-6)))
