"""Which moves to try first. Nothing here can change a result, only the time it takes.

Many copies of the board lie end to end in one integer and are filled at random together.
A cell matters as often as its colour alone decides such a fill.
"""

import random
from typing import NamedTuple

from hex_tui.engine import Board
from hex_tui.tactics.masks import bits_of
from hex_tui.tactics.stopping import Stop, check

TOTAL_BITS = 24_000
# More copies than the most order the moves no better, and take longer.
MIN_COPIES, MAX_COPIES = 64, 170


class Survey(NamedTuple):
    """Red's share of the random fills, and how many of them each asked-for cell decided."""

    red_share: float
    decided: dict[int, int]


class RandomFills:
    def __init__(self, board: Board) -> None:
        self._board = board
        # A blank row parts the copies, so that no chain runs from one into the next.
        span = board.stride * (board.rows + 1)
        self._copies = min(MAX_COPIES, max(MIN_COPIES, TOTAL_BITS // span))
        self._each = ((1 << span * self._copies) - 1) // ((1 << span) - 1)
        self._everything = board.everything * self._each
        self._sides = [[side * self._each for side in sides] for sides in board.sides]
        self._noise = random.Random(0).getrandbits(span * self._copies)
        stride = board.stride
        # Two touching cells, by their distance in bits, and the two cells that touch both.
        self._bridges = ((1, 1 - stride, stride), (stride, 1, stride - 1), (stride - 1, -1, stride))

    def survey(self, red: int, blue: int, cells: int, stop: Stop) -> Survey:
        each = self._each
        reds = self._fill(red, blue)
        deciding = self._everything
        red_wins = 0
        for colour, stones in enumerate((reds, self._everything ^ reds)):
            first, last = self._sides[colour]
            from_first = self._touching(first, stones, stop)
            deciding &= from_first & self._touching(last, stones, stop)
            if colour == 0:
                # Adding a full row carries into the unused bit beyond it if any cell is set.
                red_wins = ((from_first & stones & last) + last & ~last).bit_count()
        decided = {
            cell: (deciding >> cell.bit_length() - 1 & each).bit_count() for cell in bits_of(cells)
        }
        return Survey((red_wins + 1) / (self._copies + 2), decided)

    def _fill(self, red: int, blue: int) -> int:
        """Red's stones in every copy. A bridge gets one stone of each colour, so it holds."""
        empty = self._board.everything & ~(red | blue)
        reds = self._noise & empty * self._each | red * self._each
        for step, one_end, other_end in self._bridges:
            firsts = 0
            for stones in (red, blue):
                at_one_end = stones >> one_end if one_end > 0 else stones << -one_end
                firsts |= at_one_end & stones >> other_end
            firsts &= empty & empty >> step
            firsts &= ~(firsts << step)
            if firsts:
                empty &= ~(firsts | firsts << step)
                firsts *= self._each
                reds = reds & ~(firsts << step) | (firsts & ~reds) << step
        return reds

    def _touching(self, side: int, stones: int, stop: Stop) -> int:
        """The cells on `side`, or next to a chain of `stones` that starts there."""
        check(stop)
        stride = self._board.stride
        reached = side & stones
        while True:
            east, west = reached | reached << 1, reached | reached >> 1
            touching = east | west | east >> stride | west << stride
            grown = touching & stones
            if grown == reached:
                return touching | side
            reached = grown
