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
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from hex_tui.engine import Board
from hex_tui.engine.paths import flood
from hex_tui.tactics.masks import bits_of, groups_of
from hex_tui.tactics.stopping import Stop, check

# Carriers kept for each point. They arrive smallest first, and the rest seldom matter.
MAX_FULL = 6
MAX_SEMI = 12
BRIDGES_PER_PAIR = 3


class Connection(NamedTuple):
    """`key` is the cell to play first, and is part of the carrier; 0 for a full connection."""

    carrier: int
    key: int


class Graph:
    """The points (empty cells, then groups) and their short connections."""

    def __init__(self, board: Board, groups: list[int], empty: int, stop: Stop) -> None:
        # Each point's own cell, which is 0 for a group.
        self.cells = bits_of(empty)
        self.around = [board.grow(cell) & empty ^ cell for cell in self.cells]
        self.around += [board.grow(group) & empty for group in groups]
        self.index = {cells: point for point, cells in enumerate(self.cells + groups)}
        self.cells += [0] * len(groups)
        # For each point: (other point, carrier, carrier with the other point's own cell).
        self.links: list[list[tuple[int, int, int]]] = [[] for _ in self.cells]
        for point, around in enumerate(self.around):
            if not point & 15:
                check(stop)
            self._link(point, around)

    def touching(self, cells: int) -> list[tuple[int, int]]:
        """Seeds for a `Reach` whose source touches these empty cells."""
        return [(self.index[cell], 0) for cell in bits_of(cells)]

    def _link(self, point: int, around: int) -> None:
        cells, links = self.cells, self.links
        cell = cells[point]
        for other, other_around in enumerate(self.around[:point]):
            if cells[other] & around:
                links[point].append((other, 0, cells[other]))
                links[other].append((point, 0, cell))
            elif (shared := around & other_around) & shared - 1:
                ways = bits_of(shared)[:BRIDGES_PER_PAIR]
                for count, first in enumerate(ways):
                    for second in ways[:count]:
                        carrier = first | second
                        links[point].append((other, carrier, carrier | cells[other]))
                        links[other].append((point, carrier, carrier | cell))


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
    graph = Graph(board, groups_of(board, own & ~joined[0] & ~joined[1]), empty, stop)
    first, last = (
        Reach(graph, graph.touching((side | board.grow(stones)) & empty)).grow(stop)
        for side, stones in zip(board.sides[colour], joined)
    )
    return join(graph, first, last, stop)
