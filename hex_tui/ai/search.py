"""Batched PUCT search for standard Hex.

Stones can be played in many orders, so positions form a graph, and each is evaluated once. A
node's value is the visit-weighted mean of its children's. The graph is kept from move to move.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hex_tui.ai.network import Network, Position, cell_of, position_of, softmax
from hex_tui.engine import Board, Cell, GameState
from hex_tui.engine.paths import flood

MOST_MOVES = 32
MOST_NODES = 30_000


@dataclass(frozen=True)
class Tuning:
    exploration: float = 1.1
    # How much worse than its parent an untried move is taken to be.
    caution: float = 0.2
    policy_temperature: float = 1.05
    batch: int = 10


class Node:
    """Values are for the mover. Moves are bit numbers, likeliest first, and are tried in order."""

    __slots__ = (
        "children", "counts", "estimate", "moves", "pending", "position", "priors", "settled",
        "value", "visits",
    )  # fmt: skip

    def __init__(self, position: Position) -> None:
        self.position = position
        self.moves: list[int] = []
        self.priors: list[float] = []
        self.children: list[Node] = []
        self.counts: list[int] = []
        self.pending: list[int] = []
        self.estimate = self.value = 0.0
        self.visits = 0
        self.settled = False

    def refresh(self) -> None:
        total, visits = self.estimate, 1
        for child, count in zip(self.children, self.counts):
            total -= child.value * count
            visits += count
            if child.settled and child.value < 0:
                self.settled = True
        self.value, self.visits = 1.0 if self.settled else total / visits, visits


@dataclass(frozen=True, slots=True)
class Option:
    cell: Cell
    value: float
    visits: int
    prior: float
    line: tuple[Cell, ...]


Path = list[tuple[Node, int]]


class Search:
    def __init__(self, network: Network, tuning: Tuning | None = None) -> None:
        self.network, self.tuning = network, tuning or Tuning()
        self.evaluations = 0
        self.network_seconds = 0.0
        self._nodes: dict[Position, Node] = {}
        self._board: Board | None = None
        self._half_turn = False

    def forget(self) -> None:
        self._nodes.clear()

    def run(self, state: GameState, evaluations: float, stop: Callable[[], bool]) -> Node:
        """Search until this many more evaluations are spent or `stop` says so; at least one."""
        board, root = state.board, self._root(state)
        limit = self.evaluations + evaluations
        if not root.visits:
            self._expand(board, [root])
        idle_rounds = 0
        while self.evaluations < limit and not root.settled and idle_rounds < 20 and not stop():
            if len(self._nodes) >= MOST_NODES:
                break
            width = min(self.tuning.batch * self.network.threads, 1 + root.visits // 4)
            leaves = self._round(board, root, int(min(width, limit - self.evaluations + 0.5)) or 1)
            idle_rounds = 0 if leaves else idle_rounds + 1
        return root

    def options(self, state: GameState, root: Node) -> list[Option]:
        """The root's tried moves, best first; or its likeliest move if none was tried."""
        board = state.board
        if not root.children:
            cell = cell_of(board, root.moves[0])
            return [Option(cell, root.value, 0, root.priors[0], (cell,))]
        options = []
        for index in _ranking(root):
            line, node = [cell_of(board, root.moves[index])], root.children[index]
            value = -node.value
            while node.children and len(line) < 12:
                best = _ranking(node)[0]
                line.append(cell_of(board, node.moves[best]))
                node = node.children[best]
            options.append(
                Option(line[0], value, root.counts[index], root.priors[index], tuple(line))
            )
        return options

    def _root(self, state: GameState) -> Node:
        red, blue, _ = position = position_of(state)
        if state.board is not self._board:
            self._board, self._nodes = state.board, {}
        self._nodes = {
            key: node
            for key, node in self._nodes.items()
            if key[0] & red == red and key[1] & blue == blue
        }
        if position not in self._nodes and len(self._nodes) > MOST_NODES // 2:
            self._nodes = {}
        return self._nodes.setdefault(position, Node(position))

    def _round(self, board: Board, root: Node, width: int) -> int:
        leaves: list[Node] = []
        waiting: list[Path] = []
        collided: list[Path] = []
        for _ in range(3 * width):
            path, leaf = self._descend(board, root)
            if leaf.visits:
                _back_up(path)
            elif leaf in leaves:
                collided.append(path)
            else:
                leaves.append(leaf)
                waiting.append(path)
            if len(leaves) == width or root.settled:
                break
        if leaves:
            self._expand(board, leaves)
        for path in collided:
            for node, index in path:
                node.pending[index] -= 1
        for path in waiting:
            _back_up(path)
        return len(leaves)

    def _descend(self, board: Board, node: Node) -> tuple[Path, Node]:
        exploration, caution = self.tuning.exploration, self.tuning.caution
        path: Path = []
        while node.visits and not node.settled:
            priors, counts, pending = node.priors, node.counts, node.pending
            # Near a decided result values differ little, so the urge to explore shrinks too.
            urge = exploration * math.sqrt(node.visits * (1.15 - node.value * node.value))
            best, best_score, tried, index = 0, -9.0, 0.0, 0
            for child in node.children:
                count, load, prior = counts[index], pending[index], priors[index]
                value = -child.value if child.visits else node.value - caution
                if load:
                    value -= 0.5 * (1 + value) * load / (count + 1 + load)
                score = value + urge * prior / (1 + count + load)
                if score > best_score:
                    best, best_score = index, score
                tried += prior
                index += 1
            if index < len(priors):
                score = node.value - caution * math.sqrt(tried) + urge * priors[index]
                if score > best_score:
                    best = index
                    node.children.append(self._child(board, node, node.moves[index]))
                    counts.append(0)
                    pending.append(0)
            pending[best] += 1
            path.append((node, best))
            node = node.children[best]
        return path, node

    def _child(self, board: Board, parent: Node, move: int) -> Node:
        red, blue, mover = parent.position
        bit = 1 << move
        position = (red, blue | bit, 0) if mover else (red | bit, blue, 1)
        child = self._nodes.get(position)
        if child is None:
            child = self._nodes[position] = Node(position)
            (first, last), stones = board.sides[mover], position[mover]
            if stones & first and stones & last:
                group = flood(board, bit, stones)
                if group & first and group & last:
                    child.settled, child.value, child.visits = True, -1.0, 1
        return child

    def _expand(self, board: Board, leaves: list[Node]) -> None:
        started, self._half_turn = time.perf_counter(), not self._half_turn
        logits, values = self.network.judge(board, [n.position for n in leaves], self._half_turn)
        self.network_seconds += time.perf_counter() - started
        self.evaluations += len(leaves)
        order = np.argsort(-logits, axis=1)[:, :MOST_MOVES]
        shares = softmax(np.take_along_axis(logits, order, 1) / self.tuning.policy_temperature)
        for leaf, moves, priors, value in zip(
            leaves, order.tolist(), shares.tolist(), values.tolist()
        ):
            free = len(board.cells) - (leaf.position[0] | leaf.position[1]).bit_count()
            leaf.moves, leaf.priors = moves[:free], priors[:free]
            leaf.estimate = leaf.value = value
            leaf.visits = 1


def _back_up(path: Path) -> None:
    for node, index in reversed(path):
        node.pending[index] -= 1
        node.counts[index] += 1
        node.refresh()


def _ranking(node: Node) -> list[int]:
    """Best first, by a value that is marked down for having been looked at little."""
    most = max(node.counts)

    def merit(index: int) -> tuple[bool, float]:
        child, count = node.children[index], node.counts[index]
        if child.settled and child.value < 0:
            return True, 9.0
        doubt = 0.6 * math.sqrt(1.05 - child.value**2) / math.sqrt(count + 1)
        return 4 * count >= most, -child.value - doubt if 4 * count >= most else count

    return sorted(range(len(node.children)), key=merit, reverse=True)
