"""Plain exhaustive search, and seeded positions to hold the solver against it."""

from functools import cache

from hex_tui.engine import Colour
from hex_tui.engine.editing import position
from hex_tui.engine.paths import joins


@cache
def mover_wins(board, mover, own, rival):
    if joins(board, mover.rival, rival):
        return False
    empty = board.everything & ~(own | rival)
    return joins(board, mover, own) or any(
        not mover_wins(board, mover.rival, rival, own | bit)
        for bit in board.bits.values()
        if bit & empty
    )


def winning_moves(state):
    board, mover = state.board, state.to_move
    own, rival = state.masks[mover], state.masks[mover.rival]
    return tuple(
        cell
        for cell in board.cells_in(state.empty_mask)
        if not mover_wins(board, mover.rival, rival, own | board.bits[cell])
    )


def random_position(chance, size, empty):
    """An unfinished position with `empty` free cells and either colour to move."""
    cells = list(position(size).board.cells)
    while True:
        chance.shuffle(cells)
        stones = cells[empty:]
        mover = chance.choice((Colour.RED, Colour.BLUE))
        state = position(size, stones[::2], stones[1::2], mover)
        if state.outcome is None:
            return state
