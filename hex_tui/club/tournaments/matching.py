"""Matchings in a graph. A pair's lower vertex comes first."""

from collections import Counter
from collections.abc import Iterator, Mapping, Set

Pair = tuple[int, int]

# In a larger field, only more rounds than half the players can force a repeat (Dirac's theorem).
LOOK_AHEAD_VERTICES = 14
_MOST_STEPS = 200_000


def cheapest_matching(costs: Mapping[Pair, int]) -> list[Pair]:
    """Of the matchings with the most pairs."""
    import rustworkx

    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    vertices = sorted({vertex for pair in costs for vertex in pair})
    node_of = {vertex: graph.add_node(None) for vertex in vertices}
    ceiling = 1 + max(costs.values())
    for (one, other), cost in costs.items():
        graph.add_edge(node_of[one], node_of[other], ceiling - cost)
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((vertices[min(pair)], vertices[max(pair)]) for pair in matched)


def matching_with_a_future(costs: Mapping[Pair, int], new: Set[Pair], rounds: int) -> list[Pair]:
    """The cheapest that leaves `rounds` more perfect matchings among the `new` pairs.

    If there is none, or the field is too large to search, it is simply the cheapest.
    """
    best = cheapest_matching(costs)
    if rounds < 1 or 2 * len(best) > LOOK_AHEAD_VERTICES:
        return best
    search = _Search(2 * len(best))
    if search.can_schedule(frozenset(new).difference(best), rounds):
        return best
    for matching in sorted(search.matchings(new), key=lambda pairs: sum(costs[p] for p in pairs)):
        if search.can_schedule(frozenset(new).difference(matching), rounds):
            return sorted(matching)
    return best


class _Search:
    """It finds nothing more once it has used up its steps, since every game waits meanwhile."""

    def __init__(self, vertices: int) -> None:
        self._vertices, self._steps = tuple(range(vertices)), 0
        self._dead_ends: set[tuple[frozenset[Pair], int]] = set()

    def matchings(self, pairs: Set[Pair], left: tuple[int, ...] = ()) -> Iterator[list[Pair]]:
        first, *others = left or self._vertices
        self._steps += 1
        for other in others if self._steps < _MOST_STEPS else ():
            if (first, other) in pairs:
                rest = tuple(vertex for vertex in others if vertex != other)
                for matching in self.matchings(pairs, rest) if rest else [[]]:
                    yield [(first, other), *matching]

    def can_schedule(self, pairs: frozenset[Pair], rounds: int) -> bool:
        if rounds == 0:
            return True
        degrees = Counter(vertex for pair in pairs for vertex in pair)
        if (pairs, rounds) in self._dead_ends or min(degrees[v] for v in self._vertices) < rounds:
            return False
        if any(self.can_schedule(pairs.difference(m), rounds - 1) for m in self.matchings(pairs)):
            return True
        self._dead_ends.add((pairs, rounds))
        return False
