"""Depth-first proof-number search, in which every result comes with the region that it needs.

A refuted move shows where the rival's win lies, and so refutes every move outside that region
too. What is left is the must-play region; when it is empty, the player to move has lost.
"""

from collections import OrderedDict
from collections.abc import Callable, Mapping
from math import inf

from hex_tui.engine import Board, Colour
from hex_tui.engine.paths import flood, joins, shortest_chain
from hex_tui.solver.ordering import RandomFills
from hex_tui.solver.proofs import ProofBook, Win
from hex_tui.tactics.hsearch import side_to_side
from hex_tui.tactics.inferior import Fill, InferiorCells, justify
from hex_tui.tactics.masks import bits_of, half_turn
from hex_tui.tactics.stopping import Stop, check

# Red's stones, Blue's stones and the colour to move.
Position = tuple[int, int, int]
# A weight for each empty cell of a position.
Policy = Callable[[Position], Mapping[int, float]]

# How far a line may fall behind the next best before the search changes over.
PATIENCE = 1.5
# A move that the policy rules out is still tried in the end.
LEAST_PRIOR = 0.001
PRIOR_POWER = 1.0


def after(position: Position, move: int) -> Position:
    red, blue, mover = position
    return (red, blue | move, 0) if mover else (red | move, blue, 1)


class Node:
    """A position. `to_win` and `to_lose` estimate the work left to prove either, for the mover."""

    __slots__ = (
        "filled", "fills", "killers", "moves", "must_play", "position", "read", "threats",
        "to_lose", "to_win", "win", "winner",
    )  # fmt: skip

    def __init__(self, position: Position, filled: Position, fills: list[Fill], empty: int) -> None:
        self.position = position
        self.filled = filled
        self.fills = fills
        self.must_play = empty
        # The union of the rival's winning regions that have narrowed `must_play`.
        self.threats = 0
        self.killers: dict[int, int] = {}
        # Best first: the move, and first estimates of the work to win by it and to refute it.
        self.moves: list[tuple[int, float, float]] = []
        self.read = [0, 0]
        self.to_win = self.to_lose = 1.0
        self.winner: int | None = None
        self.win = Win(0, 0)


class Search:
    """The search on one board. What it learns lasts from call to call."""

    def __init__(self, board: Board, capacity: int, policy: Policy | None) -> None:
        self.board = board
        self.books = ProofBook(board, capacity), ProofBook(board, capacity)
        self.table: OrderedDict[Position, Node] = OrderedDict()
        self.nodes = 0
        self._capacity = capacity
        self._policy = policy
        # The winner, region and stones of the proof that a game is following.
        self._plan = -1, 0, 0
        self._inferior = InferiorCells(board)
        self._random_fills = RandomFills(board)

    def decide(self, position: Position, stop: Stop) -> Node:
        """The node of a position, with its winner proved. Raises `Stopped`."""
        node = self.node(position, stop)
        self._deepen(node, inf, inf, stop)
        return node

    def follow(self, position: Position, stop: Stop) -> Node:
        """`decide`, for the positions of one game in turn. Raises `Stopped`.

        If the last proof has only been answered by one stone, the win is still in its region.
        Giving the rival every other cell leaves a small board, on which it is soon found again.
        """
        mover = position[2]
        winner, region, needed = self._plan
        node = self.node(position, stop)
        if node.winner is None and winner == mover and not needed & ~position[mover]:
            own, intruders = position[mover] & region, position[1 - mover] & region
            if intruders.bit_count() <= 1:
                rival = self.board.everything & ~region | intruders
                small = self.decide((rival, own, 1) if mover else (own, rival, 0), stop)
                if small.winner == mover:
                    # This proof is of the position as it stands, not as it was filled in.
                    node.fills = []
                    self._conclude(node, mover, small.win, record=False)
        self._deepen(node, inf, inf, stop)
        return node

    def commit(self, position: Position, winner: int, win: Win) -> None:
        """Name the proof that the game is about to follow."""
        self._plan = winner, win.region, win.region & position[winner] | win.key

    def node(self, position: Position, stop: Stop, is_child: bool = False) -> Node:
        check(stop)
        node = self.table.get(position)
        if node is None:
            node = self._examine(position, stop, is_child)
            self.nodes += 1
        self._remember(node)
        return node

    def connections(self, position: Position, colour: int, stop: Stop) -> list[Win]:
        """The wins of `colour` that H-search finds, smallest first."""
        board, own = self.board, position[colour]
        empty = board.everything & ~(position[0] | position[1])
        wins: list[Win] = []
        common = empty
        for carrier, key in side_to_side(board, colour, own, empty, stop):
            if not key or common & carrier != common or not wins:
                common &= carrier
                wins.append(Win(carrier | flood(board, board.grow(carrier), own), key))
                if not key or not common:
                    break
        return wins

    def weigh(self, position: Position, cells: int, stop: Stop) -> tuple[float, dict[int, float]]:
        """A guess at the mover's chances, and at how good each of `cells` is. The best has 1."""
        red, blue, mover = position
        red_share, decided = self._random_fills.survey(red, blue, cells, stop)
        weights = {cell: count + 1.0 for cell, count in decided.items()}
        if self._policy is not None and len(weights) > 1:
            check(stop)
            priors = self._policy(position)
            weights = {
                cell: weight * (priors.get(cell, 0) + LEAST_PRIOR) ** PRIOR_POWER
                for cell, weight in weights.items()
            }
        best = max(weights.values())
        ranked = sorted(weights, key=weights.__getitem__, reverse=True)
        return 1 - red_share if mover else red_share, {c: weights[c] / best for c in ranked}

    def _remember(self, node: Node) -> None:
        self.table[node.position] = node
        self.table.move_to_end(node.position)
        if len(self.table) > self._capacity:
            self.table.popitem(last=False)

    def _examine(self, position: Position, stop: Stop, is_child: bool) -> Node:
        """All that can be told without trying moves, the cheapest tests first."""
        board, mover = self.board, position[2]
        rival = 1 - mover
        stones, fills = self._inferior.fill(position[0], position[1])
        empty = board.everything & ~(stones[0] | stones[1])
        node = Node(position, (stones[0], stones[1], mover), fills, empty)
        for colour in (Colour.RED, Colour.BLUE):
            if joins(board, colour, stones[colour]):
                self._conclude(node, colour, Win(shortest_chain(board, colour, stones[colour]), 0))
                return node
        node.killers = self._inferior.killers(rival, stones[rival], stones[mover])
        self._read_books(node)
        if node.winner is None:
            for win in self.connections(node.filled, rival, stop):
                check(stop)
                self._threaten(node, self._tighten(rival, stones[rival], win))
        # The mover's connections were the parent's threats, and the last move lay in all of them.
        is_open = node.winner is None and not is_child
        if is_open and (wins := self.connections(node.filled, mover, stop)):
            self._conclude(node, mover, wins[0])
        if node.winner is None:
            self._list_moves(node, stop)
        return node

    def _list_moves(self, node: Node, stop: Stop) -> None:
        # If any move wins, one that the rival cannot kill does. With no such move, one refutation
        # of any move is still needed, to say where the rival's win lies.
        cells = node.must_play & ~sum(node.killers) or node.must_play
        share, weights = self.weigh(node.filled, cells, stop)
        odds = (share / (1 - share)) ** 0.5
        node.moves = [
            (cell, 1 / (odds * weight**2), odds * weight) for cell, weight in weights.items()
        ]
        node.to_win = node.moves[0][1]
        node.to_lose = sum(move[2] for move in node.moves)

    def _deepen(self, node: Node, win_limit: float, lose_limit: float, stop: Stop) -> None:
        """Work on a node until it is decided or one of its estimates passes its limit."""
        # Held here as well, so that the search gets on however much the table forgets.
        children: dict[int, Node] = {}
        fresh = True
        while node.winner is None:
            check(stop)
            self._read_books(node)
            choice = self._choose(node, children)
            if choice is None:
                continue
            move, runner_up, to_refute = choice
            # One step is always taken, so that rounding cannot stall the search.
            if not fresh and (node.to_win > win_limit or node.to_lose > lose_limit):
                return
            fresh = False
            if child := children.get(move):
                self._remember(child)
                child_win_limit = lose_limit - node.to_lose + to_refute
                self._deepen(child, child_win_limit, min(win_limit, runner_up * PATIENCE), stop)
            else:
                child = children[move] = self.node(after(node.filled, move), stop, is_child=True)
            if child.winner is not None:
                self._learn(node, move, child)

    def _choose(self, node: Node, children: dict[int, Node]) -> tuple[int, float, float] | None:
        """Update the estimates; give the best move, the next one's cost and its own to refute.

        None if something was proved instead.
        """
        if node.winner is not None:
            return None
        best, least, runner_up, best_to_refute, total = 0, inf, inf, 0.0, 0.0
        for move, to_win, to_refute in node.moves:
            if not move & node.must_play:
                continue
            if child := children.get(move) or self.table.get(after(node.filled, move)):
                children[move] = child
                if child.winner is not None:
                    self._learn(node, move, child)
                    return None
                to_win, to_refute = child.to_lose, child.to_win
            total += to_refute
            if to_win < least:
                best, least, runner_up, best_to_refute = move, to_win, least, to_refute
            elif to_win < runner_up:
                runner_up = to_win
        node.to_win, node.to_lose = least, total
        return best, runner_up, best_to_refute

    def _learn(self, node: Node, move: int, child: Node) -> None:
        mover = node.position[2]
        if child.winner == mover:
            self._conclude(node, mover, Win(child.win.region, move & child.win.region))
        else:
            self._threaten(node, child.win)

    def _read_books(self, node: Node) -> None:
        """Apply the patterns that were proved since this node last looked."""
        filled = node.filled
        mover = filled[2]
        for colour in (mover, 1 - mover):
            book, own = self.books[colour], filled[colour]
            if node.winner is not None or node.read[colour] == book.added:
                continue
            wins = book.wins(own, filled[1 - colour], node.read[colour])
            node.read[colour] = book.added
            wins.sort(key=lambda win: (win.key > 0, (win.region & ~own).bit_count()))
            if colour != mover:
                for win in wins:
                    self._threaten(node, win)
            elif wins:
                self._conclude(node, mover, wins[0], record=False)

    def _threaten(self, node: Node, win: Win) -> None:
        """Narrow the mover's choice by a win that the rival would have with the move."""
        if node.winner is not None:
            return
        rival = 1 - node.position[2]
        if not win.key:
            self._conclude(node, rival, win)
            return
        if node.threats and not node.must_play & ~win.region:
            return
        node.must_play &= win.region
        node.threats |= win.region
        if not node.must_play & ~sum(node.killers):
            region = node.threats
            for cell in bits_of(node.must_play):
                region |= node.killers[cell] | self.board.grow(cell) & node.filled[rival]
            self._conclude(node, rival, Win(region, 0))

    def _tighten(self, colour: int, stones: int, win: Win) -> Win:
        region = self._inferior.shrink(colour, stones | win.key, win.region)
        return Win(region, win.key & region)

    def _conclude(self, node: Node, winner: int, win: Win, record: bool = True) -> None:
        stones = node.position[winner]
        win = self._tighten(winner, stones, Win(justify(winner, win.region, node.fills), win.key))
        node.winner, node.win = winner, win
        node.moves, node.killers, node.fills = [], {}, []
        if record:
            needed = win.region & stones | win.key
            self.books[winner].add(win.region, needed)
            turned = half_turn(self.board, win.region), half_turn(self.board, needed)
            self.books[winner].add(*turned)
