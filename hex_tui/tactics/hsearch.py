"""H-search: virtual connections from a side or a group to every other point.

A connection is its carrier, the empty cells that it needs. A full connection holds even if the
rival moves first; a semi-connection holds once its key is played. Two rules build them:

    AND  two connections that meet at a point and share no cell make one. It is full if the
         point is a group of stones, and semi, with the point as its key, if it is empty.
    OR   semi-connections with no cell common to all make a full one.

Connections are grown outwards from one source by single steps and bridges. That finds most edge
templates and ladders at a small part of the cost of connecting all pairs of points.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from heapq import heapify, heappop, heappush
from itertools import combinations
from typing import NamedTuple

from hex_tui.engine import Board
from hex_tui.engine.paths import flood
from hex_tui.tactics.masks import bits_of, groups_of
from hex_tui.tactics.stopping import Stop, check

# Carriers kept for each point. They arrive smallest first, and the rest seldom matter.
MAX_FULL = 10
MAX_SEMI = 16
BRIDGES_PER_PAIR = 3


class Connection(NamedTuple):
    """`key` is the cell to play first, and is part of the carrier; 0 for a full connection."""

    carrier: int
    key: int


# Another point, the carrier that leads there, and that carrier with the point's own cell.
Step = tuple[int, int, int]


@cache
def _steps_on_empty_board(board: Board) -> list[list[Step]]:
    """Each cell's neighbours and bridges."""
    bits = list(board.bits.values())
    around = [board.grow(bit) ^ bit for bit in bits]
    return [
        [
            (point, 0, other) if other & near else (point, shared, shared | other)
            for point, (other, others_near) in enumerate(zip(bits, around))
            if other & near or ((shared := near & others_near).bit_count() == 2 and other != bit)
        ]
        for bit, near in zip(bits, around)
    ]


@cache
def _points(board: Board) -> dict[int, int]:
    return {bit: point for point, bit in enumerate(board.bits.values())}


# Both colours ask in turn about the same empty cells.
@lru_cache(maxsize=1)
def _steps_between(board: Board, empty: int) -> list[list[Step]]:
    taken = ~empty
    return [
        [step for step in steps if not step[2] & taken] if bit & empty else []
        for bit, steps in zip(_points(board), _steps_on_empty_board(board))
    ]


class Graph:
    """The points (the board's cells, then groups) and the steps and bridges between them."""

    def __init__(self, board: Board, groups: list[int], empty: int) -> None:
        self._cell_points = points = _points(board)
        # Each point's own cell, which is 0 for a group.
        self.cells = [*points, *[0] * len(groups)]
        self.group_points = {group: len(points) + at for at, group in enumerate(groups)}
        self.links = links = [*_steps_between(board, empty), *([] for _ in groups)]
        surrounded: list[tuple[int, int]] = []
        for group, point in self.group_points.items():
            around = board.grow(group) & empty
            for cell in bits_of(board.grow(around) & empty):
                carriers = [0] if cell & around else _pairs(board.grow(cell) & around)
                if carriers:
                    other = points[cell]
                    links[point] += [(other, each, each | cell) for each in carriers]
                    # The cell's own list is shared with other graphs.
                    links[other] = links[other] + [(point, each, each) for each in carriers]
            for other, others_around in surrounded:
                for each in _pairs(around & others_around):
                    links[point].append((other, each, each))
                    links[other].append((point, each, each))
            surrounded.append((point, around))

    def touching(self, cells: int) -> list[tuple[int, int]]:
        """Seeds for a `Reach` whose source touches these empty cells."""
        return [(self._cell_points[cell], 0) for cell in bits_of(cells)]

    def point_of(self, cells: int) -> int:
        """Of a whole group, or else of one empty cell."""
        return self.group_points.get(cells) or self._cell_points[cells]


def _pairs(cells: int) -> list[int]:
    """The carriers of the bridges that these shared neighbours make."""
    if not cells & cells - 1:
        return []
    return [first | second for first, second in combinations(bits_of(cells)[:BRIDGES_PER_PAIR], 2)]


class Reach:
    """The connections from one source to every point. Semi-connections map carrier to key.

    `seeds` are the full connections to start from, each a point and a carrier.
    """

    def __init__(self, graph: Graph, seeds: Iterable[tuple[int, int]]) -> None:
        self.full: list[list[int]] = [[] for _ in graph.cells]
        self.semi: list[dict[int, int]] = [{} for _ in graph.cells]
        self._graph = graph
        self._common = [-1] * len(graph.cells)
        self._queue = [(carrier.bit_count(), point, carrier) for point, carrier in seeds]
        heapify(self._queue)

    def grow(self, stop: Stop, largest: int = 10_000) -> "Reach":
        """Up to full carriers of this size. If it raises `Stopped`, what it has found stands."""
        queue, full, cells, links = self._queue, self.full, self._graph.cells, self._graph.links
        turns = 0
        while queue and queue[0][0] <= largest:
            _, point, carrier = heappop(queue)
            known = full[point]
            if len(known) >= MAX_FULL:
                continue
            for other in known:
                if other & carrier == other:
                    break
            else:
                known.append(carrier)
                turns += 1
                if not turns & 7:
                    check(stop)
                if key := cells[point]:
                    self._spread_semi(point, carrier | key, key)
                    continue
                for target, link, needed in links[point]:
                    if not carrier & needed:
                        joined = carrier | link
                        heappush(queue, (joined.bit_count(), target, joined))
        return self

    def to(self, point: int) -> list[Connection]:
        """The full connections and then the semi-connections, each smallest first."""
        semi = self.semi[point]
        found = [Connection(carrier, 0) for carrier in sorted(self.full[point], key=int.bit_count)]
        return found + [Connection(each, semi[each]) for each in sorted(semi, key=int.bit_count)]

    def _spread_semi(self, point: int, carrier: int, key: int) -> None:
        """Offer a semi-connection, which reaches `point`, to each point linked to that."""
        full, semi, common, cells = self.full, self.semi, self._common, self._graph.cells
        for target, link, needed in self._graph.links[point]:
            if carrier & needed:
                continue
            joined = carrier | link
            for other in full[target]:
                if other & joined == other:
                    break
            else:
                known = semi[target]
                shared = common[target] & joined
                # Past the limit, only one that brings the OR rule nearer is worth its cost.
                if len(known) >= MAX_SEMI and shared == common[target]:
                    continue
                for other in known:
                    if other & joined == other:
                        break
                else:
                    common[target] = shared
                    if not shared:
                        self._combine(target, joined)
                    known[joined] = key
                    if not cells[target]:
                        self._spread_semi(target, joined, key)

    def _combine(self, point: int, newest: int) -> None:
        """The OR rule: the newest with each one disjoint from it, or else with a greedy choice."""
        queue, known = self._queue, self.semi[point]
        paired = False
        for other in known:
            if not other & newest:
                union = other | newest
                heappush(queue, (union.bit_count(), point, union))
                paired = True
        if paired:
            return
        union = common = newest
        for other in known:
            if common & other != common:
                common &= other
                union |= other
                if not common:
                    heappush(queue, (union.bit_count(), point, union))
                    return


def join(graph: Graph, first: Reach, last: Reach, stop: Stop) -> list[Connection]:
    """The connections between two sources, by the AND rule at every point, smallest first."""
    found: dict[int, int] = {}
    for point, cell in enumerate(graph.cells):
        if not point & 15:
            check(stop)
        for one in first.full[point]:
            for other in last.full[point]:
                if not one & other:
                    carrier = one | other | cell
                    if not cell or carrier not in found:
                        found[carrier] = cell
        if not cell:
            for near, far in ((first, last), (last, first)):
                for one in near.full[point]:
                    for other, key in far.semi[point].items():
                        if not one & other:
                            found.setdefault(one | other, key)
    return [Connection(carrier, found[carrier]) for carrier in sorted(found, key=int.bit_count)]


def side_to_side(board: Board, colour: int, own: int, empty: int, stop: Stop) -> list[Connection]:
    """Connections between the sides of a colour that has not joined them yet, smallest first.

    This is the solver's inner loop, so stones that touch a side count as part of it.
    """
    joined = [flood(board, side, own) for side in board.sides[colour]]
    graph = Graph(board, groups_of(board, own & ~joined[0] & ~joined[1]), empty)
    first, last = (
        Reach(graph, graph.touching((side | board.grow(stones)) & empty)).grow(stop)
        for side, stones in zip(board.sides[colour], joined)
    )
    return join(graph, first, last, stop)
