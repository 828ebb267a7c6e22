"""H-search: virtual connections between a colour's two sides.

A connection is its carrier, the empty cells that it needs. A full connection holds even if the
rival moves first; a semi-connection holds once its key is played. Two rules build them:

    AND  two connections that meet at a point and share no cell make one. It is full if the
         point is a group of stones, and semi, with the point as its key, if it is empty.
    OR   semi-connections with no cell common to all make a full one.

Connections are grown outwards from each side by single steps and bridges, and then joined. That
finds edge templates and ladders at a small part of the cost of connecting all pairs of points.
"""

from heapq import heappop, heappush
from typing import NamedTuple

from hex_tui.engine import Board
from hex_tui.engine.paths import flood
from hex_tui.solver.masks import bits_of
from hex_tui.solver.stopping import Stop, check

# Carriers kept for each point. They arrive smallest first, and the rest seldom matter.
MAX_FULL = 6
MAX_SEMI = 12
BRIDGES_PER_PAIR = 3


class Connection(NamedTuple):
    """`key` is the cell to play first, and is part of the carrier; 0 for a full connection."""

    carrier: int
    key: int


class _Graph:
    """The points (empty cells, then groups that touch no side) and their short connections."""

    def __init__(self, board: Board, colour: int, own: int, empty: int, stop: Stop) -> None:
        self.cells = bits_of(empty)
        self.index = {cell: point for point, cell in enumerate(self.cells)}
        self.around = [board.grow(cell) & empty ^ cell for cell in self.cells]
        self.shores = []
        for side in board.sides[colour]:
            joined = flood(board, side, own)
            self.shores.append((side | board.grow(joined)) & empty)
            own &= ~joined
        while own:
            group = flood(board, own & -own, own)
            own ^= group
            self.cells.append(0)
            self.around.append(board.grow(group) & empty)
        # For each point: (other point, carrier, carrier with the other point's own cell).
        self.links: list[list[tuple[int, int, int]]] = [[] for _ in self.cells]
        for point, around in enumerate(self.around):
            if not point & 15:
                check(stop)
            self._link(point, around)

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


class _Reach:
    """The connections from one side to every point. Semi-connections map carrier to key."""

    def __init__(self, graph: _Graph, shore: int, stop: Stop) -> None:
        self.full: list[list[int]] = [[] for _ in graph.cells]
        self.semi: list[dict[int, int]] = [{} for _ in graph.cells]
        self._graph = graph
        self._common = [-1] * len(graph.cells)
        self._queue = [(0, graph.index[cell], 0) for cell in bits_of(shore)]
        self._grow(stop)

    def _grow(self, stop: Stop) -> None:
        queue, full, cells, links = self._queue, self.full, self._graph.cells, self._graph.links
        turns = 0
        while queue:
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


def side_to_side(board: Board, colour: int, own: int, empty: int, stop: Stop) -> list[Connection]:
    """Connections between the sides of a colour that has not joined them yet, smallest first."""
    graph = _Graph(board, colour, own, empty, stop)
    first, last = (_Reach(graph, shore, stop) for shore in graph.shores)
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
