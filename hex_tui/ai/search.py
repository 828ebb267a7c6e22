"""Batched PUCT search for standard Hex.

Stones can be played in many orders, so positions form a graph, and each is evaluated once. A
node's value is the visit-weighted mean of its children's. The graph is kept from move to move.
"""

import contextlib
import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field

from hex_tui.ai.helpers import Helper
from hex_tui.ai.levels import DEFAULT_MEGABYTES
from hex_tui.ai.network import Judgements, Network, Position, cell_of, position_of
from hex_tui.engine import Board, Cell, GameState
from hex_tui.engine.paths import flood
from hex_tui.solver import Stop

# A node with its lists and its place in the table, on the largest board.
NODE_BYTES = 1200
# Helpers are not worth starting for a search that is shorter than this.
_HELPED_EVALUATIONS = 200
# When the root's likeliest moves must all be looked at, each gets this share of the visits.
_LEAST_SHARE = 0.02


@dataclass(frozen=True)
class Tuning:
    exploration: float = 1.1
    # How much worse than its parent an untried move is taken to be.
    caution: float = 0.2
    batch: int = 14


class Node:
    """Values are for the mover. Moves are bit numbers, likeliest first, and are tried in order."""

    __slots__ = (
        "children", "counts", "estimate", "moves", "pending", "position", "priors", "settled",
        "tried", "value", "visits",
    )  # fmt: skip

    def __init__(self, position: Position) -> None:
        self.position = position
        self.moves: Sequence[int] = ()
        self.priors: Sequence[float] = ()
        self.children: list[Node] = []
        self.counts: list[int] = []
        self.pending: list[int] = []
        self.estimate = self.value = 0.0
        # The sum of the priors of the moves that have children.
        self.tried = 0.0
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


@dataclass
class _Batch:
    """Leaves that wait for the network, and the paths that hold a pending visit for them."""

    leaves: list[Node] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    collided: list[Path] = field(default_factory=list)
    half_turn: bool = False

    @property
    def positions(self) -> list[Position]:
        return [leaf.position for leaf in self.leaves]


class Search:
    def __init__(
        self,
        network: Network,
        tuning: Tuning | None = None,
        threads: int = 1,
        megabytes: float = DEFAULT_MEGABYTES,
    ) -> None:
        self.network, self.tuning = network, tuning or Tuning()
        self.evaluations = 0
        self.helpers: list[Helper[_Batch]] = []
        self._unstarted_helpers = threads - 1
        self._most_nodes = max(100, int(megabytes * 1e6 / NODE_BYTES))
        self._nodes: dict[Position, Node] = {}
        self._waiting: set[Node] = set()
        self._board: Board | None = None
        self._last_root: Position | None = None
        self._half_turn = False

    def __len__(self) -> int:
        return len(self._nodes)

    def forget(self) -> None:
        self._nodes.clear()

    def run(self, state: GameState, evaluations: float, stop: Stop, breadth: int = 0) -> Node:
        """Search until this many more evaluations are spent or `stop` says so; at least one.

        The `breadth` likeliest moves are all looked at, however poor they seem.
        """
        board, root = state.board, self._root(state)
        limit = self.evaluations + evaluations
        if not root.visits:
            self._evaluate(board, self._gather(board, root, 1, 0))
        helpers = self._hire() if evaluations >= _HELPED_EVALUATIONS else []

        def gather() -> _Batch:
            width = min(self.tuning.batch, 1 + root.visits // 4, limit - self.evaluations + 0.5)
            return self._gather(board, root, max(1, int(width)), breadth)

        idle_rounds = 0
        while self.evaluations < limit and not root.settled and idle_rounds < 20 and not stop():
            if len(self._nodes) >= self._most_nodes:
                break
            spent = self.evaluations
            for helper in helpers:
                # A small graph has too few good leaves to share out.
                while 4 * len(self._waiting) < root.visits and helper.has_room():
                    batch = gather()
                    if not batch.leaves:
                        self._evaluate(board, batch)
                        break
                    helper.ask(batch, board, batch.positions, batch.half_turn)
            self._evaluate(board, gather())
            is_stuck = self.evaluations == spent
            self._collect(board, wait=is_stuck)
            idle_rounds = idle_rounds + 1 if is_stuck else 0
        self._collect(board, wait=True)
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
        if position != self._last_root:
            self._last_root = position
            self._nodes = {
                key: node
                for key, node in self._nodes.items()
                if key[0] & red == red and key[1] & blue == blue
            }
            if position not in self._nodes and len(self._nodes) > self._most_nodes // 2:
                self._nodes = {}
        return self._nodes.setdefault(position, Node(position))

    def _hire(self) -> list[Helper[_Batch]]:
        wanted, self._unstarted_helpers = self._unstarted_helpers, 0
        # Without room for more processes, the search is only slower.
        with contextlib.suppress(OSError):
            for _ in range(wanted):
                self.helpers.append(Helper(self.network.path))
        return self.helpers

    def _gather(self, board: Board, root: Node, width: int, breadth: int) -> _Batch:
        self._half_turn = not self._half_turn
        batch = _Batch(half_turn=self._half_turn)
        for _ in range(3 * width):
            path, leaf = self._descend(board, root, breadth)
            if leaf.visits:
                _back_up([path])
            elif leaf in self._waiting:
                batch.collided.append(path)
            else:
                self._waiting.add(leaf)
                batch.leaves.append(leaf)
                batch.paths.append(path)
            if len(batch.leaves) == width or root.settled:
                break
        self.evaluations += len(batch.leaves)
        return batch

    def _collect(self, board: Board, wait: bool) -> None:
        for helper in self.helpers:
            while helper.tickets and (wait or helper.has_answer()):
                self._evaluate(board, *helper.answer())

    def _evaluate(self, board: Board, batch: _Batch, found: Judgements | None = None) -> None:
        """Finish a batch, with a helper's answer or else with our own network."""
        if batch.leaves:
            found = found or self.network.likeliest(board, batch.positions, batch.half_turn)
            for leaf, moves, priors, value in zip(batch.leaves, *found[:2], found[2].tolist()):
                free = len(board.cells) - (leaf.position[0] | leaf.position[1]).bit_count()
                leaf.moves = array("H", moves[:free].tobytes())
                leaf.priors = array("f", priors[:free].tobytes())
                leaf.estimate = leaf.value = value
                leaf.visits = 1
            self._waiting.difference_update(batch.leaves)
        for path in batch.collided:
            for node, index in path:
                node.pending[index] -= 1
        _back_up(batch.paths)

    def _descend(self, board: Board, node: Node, breadth: int) -> tuple[Path, Node]:
        exploration, caution = self.tuning.exploration, self.tuning.caution
        path: Path = []
        while node.visits and not node.settled:
            priors, counts, pending = node.priors, node.counts, node.pending
            # Near a decided result values differ little, so the urge to explore shrinks too.
            urge = exploration * math.sqrt(node.visits * (1.15 - node.value * node.value))
            best, best_score, index = 0, -9.0, len(counts)
            for at, (child, count, load, prior) in enumerate(
                zip(node.children, counts, pending, priors)
            ):
                if load or not count:
                    value = -child.value if child.visits else node.value - caution
                    value -= 0.5 * (1 + value) * load / (count + 1 + load)
                    score = value + urge * prior / (1 + count + load)
                else:
                    score = urge * prior / (1 + count) - child.value
                if score > best_score:
                    best, best_score = at, score
            if index < len(priors):
                score = node.value - caution * math.sqrt(node.tried) + urge * priors[index]
                if score > best_score:
                    best = index
            if breadth and not path:
                best = _neglected(node, breadth, best)
            if best == index:
                node.children.append(self._child(board, node, node.moves[index]))
                node.tried += priors[index]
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


def _neglected(root: Node, breadth: int, otherwise: int) -> int:
    """The first of the likeliest moves that has had less than its least share of the visits."""
    for index in range(min(breadth, len(root.moves))):
        visits = root.counts[index] + root.pending[index] if index < len(root.counts) else 0
        if visits + 0.5 < _LEAST_SHARE * root.visits:
            return index
    return otherwise


def _back_up(paths: list[Path]) -> None:
    """Paths share most of their nodes, and each node is refreshed once, the deepest first."""
    depths: dict[Node, int] = {}
    for path in paths:
        for depth, (node, index) in enumerate(path):
            node.pending[index] -= 1
            node.counts[index] += 1
            depths[node] = depth
    for node in sorted(depths, key=depths.__getitem__, reverse=True):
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
