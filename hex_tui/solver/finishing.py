"""Playing out a decided position: quickly for the winner, stubbornly for the loser.

The measure of both is the number of empty cells that the winner's smallest known proof needs:
one for a win at once, three for a win in two moves, and so on.
"""

from collections.abc import Iterator
from contextlib import suppress

from hex_tui.engine import Board
from hex_tui.engine.paths import flood
from hex_tui.solver.proofs import Win
from hex_tui.solver.search import Node, Position, Search, after
from hex_tui.tactics.stopping import Stop, Stopped

DEFENCES_TRIED = 6


def quickest_win(search: Search, node: Node, stop: Stop) -> int:
    """A winning move of a node that the mover has been proved to win, even if stopped."""
    board, position = search.board, node.position
    mover = position[2]
    own = position[mover]
    route = _shortest_routes(board, mover, own, board.everything & ~position[1 - mover])
    if len(route) == 1:
        return route[0] & -route[0]
    win = _smallest_win(search, node, stop)
    search.commit(position, mover, win)
    if win.key:
        return win.key
    # The rival cannot break through, so any move wins: make one that shortens the chain.
    step = _shortest_routes(board, mover, own, win.region)[0]
    return step & -step


def stubborn_moves(search: Search, position: Position, stop: Stop) -> Iterator[int]:
    """Ever more stubborn moves in a lost position. Raises `Stopped`."""
    red, blue, mover = position
    empty = search.board.everything & ~(red | blue)
    # A move outside the rival's quickest win would not even delay it.
    threat = _smallest_win(search, search.decide((red, blue, 1 - mover), stop), stop)
    moves = list(search.weigh(position, threat.region & empty, stop)[1])
    yield moves[0]
    longest = 0
    for move in moves[:DEFENCES_TRIED]:
        win = _smallest_win(search, search.decide(after(position, move), stop), stop)
        if (length := (win.region & empty).bit_count()) > longest:
            longest = length
            yield move


def _smallest_win(search: Search, node: Node, stop: Stop) -> Win:
    position = node.position
    mover = position[2]
    own = position[mover]
    wins = [node.win, *search.books[mover].wins(own, position[1 - mover])]
    # The search counts captured cells as stones, but in a game each costs a move.
    with suppress(Stopped):
        wins += search.connections(position, mover, stop)[:1]
    return min(wins, key=lambda win: (win.region & ~own).bit_count())


def _shortest_routes(board: Board, colour: int, own: int, within: int) -> list[int]:
    """For each stone that the shortest chain in `within` lacks, the cells where it could go.

    The list starts at the colour's last side, and is empty if there is no such chain.
    """
    first, last = board.sides[colour]
    own &= within
    layers = []
    reached = flood(board, first, own)
    while not reached & last:
        layer = (board.grow(reached) | first) & within & ~reached
        if not layer:
            return []
        layers.append(layer)
        reached = flood(board, reached | layer, reached | layer | own)
    route, wanted = [], last
    for layer in reversed(layers):
        route.append(layer & (wanted | board.grow(flood(board, wanted, own))))
        wanted = board.grow(route[-1])
    return route
