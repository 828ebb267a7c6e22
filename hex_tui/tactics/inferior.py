"""Dead, captured and vulnerable cells, found for the whole board at once.

A cell is dead when its colour cannot decide the game, however the rest is filled. Three rings
of neighbours show that (X and Y are the two colours, `.` is anything, a side counts as stones):

    XXXX..    XXX.Y.    XX.YY.

A cell is vulnerable when one stone beside it would make it dead. Two neighbours are captured
by X when an X stone on either kills the other: X answers one with the other, and so owns both.
"""

from typing import NamedTuple

from hex_tui.engine import Board
from hex_tui.engine.board import DIRECTIONS
from hex_tui.engine.paths import flood
from hex_tui.tactics.masks import bits_of

# For each direction, the cells whose neighbour that way is of one colour.
Ring = tuple[int, int, int, int, int, int]


class Fill(NamedTuple):
    """Empty cells that were given to a colour, and the cells that this rests on."""

    colour: int
    cells: int
    grounds: int


class InferiorCells:
    """The patterns, laid out for one board."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._steps = [down * board.stride + across for across, down in DIRECTIONS]
        # For each colour and direction, the cells that have that colour's side next to them.
        (top, bottom), (left, right) = board.sides
        self._beyond = (0, bottom, bottom, 0, top, top), (right, 0, left, left, 0, right)

    def fill(self, red: int, blue: int) -> tuple[list[int], list[Fill]]:
        """Each colour's stones with dead and captured cells added. The winner is unchanged."""
        board, stones = self._board, [red, blue]
        fills: list[Fill] = []
        while True:
            empty = board.everything & ~(stones[0] | stones[1])
            rings = self._ring(0, stones[0]), self._ring(1, stones[1])
            known = len(fills)
            for colour in (0, 1):
                own, rival = rings[colour], rings[1 - colour]
                for cell in bits_of(_dead(own, rival) & empty):
                    fills.append(Fill(colour, cell, board.grow(cell) & stones[colour]))
                    empty ^= cell
                for pair in self._captured(own, rival, empty):
                    fills.append(Fill(colour, pair, pair | board.grow(pair) & stones[colour]))
                    empty ^= pair
            if len(fills) == known:
                return stones, fills
            for colour, cells, _ in fills[known:]:
                stones[colour] |= cells

    def dead(self, red: int, blue: int) -> int:
        """The dead cells of the position as it stands, with no captured cell filled in."""
        board, stones, dead = self._board, [red, blue], 0
        empty = board.everything & ~(red | blue)
        for colour, (first, last) in enumerate(board.sides):
            # A cell that lies on no path of one colour lies on no needed path of the other.
            open_cells = empty | stones[colour]
            dead |= empty & ~(flood(board, first, open_cells) & flood(board, last, open_cells))
        while True:
            before = stones[:]
            for colour in (0, 1):
                rings = (
                    self._ring(colour, stones[colour]),
                    self._ring(1 - colour, stones[1 - colour]),
                )
                # A dead cell may be given to either colour, and so helps to show others dead.
                stones[colour] |= _dead(*rings) & empty & ~stones[1 - colour]
            if stones == before:
                return dead | (stones[0] | stones[1]) & empty

    def captured(self, colour: int, own: int, rival: int) -> int:
        """The cells that `colour` has captured. Each pair may help to capture more."""
        empty, theirs = self._board.everything & ~(own | rival), self._ring(1 - colour, rival)
        while pairs := sum(self._captured(self._ring(colour, own), theirs, empty & ~own)):
            own |= pairs
        return own & empty

    def killers(self, colour: int, own: int, rival: int) -> dict[int, int]:
        """Each empty cell that one stone of `colour` would kill, with the place for that stone."""
        empty = self._board.everything & ~(own | rival)
        kills = _kills(self._ring(colour, own), self._ring(1 - colour, rival))
        found = {}
        for step, cells in zip(self._steps, kills):
            for cell in bits_of(cells & empty & _shift(empty, -step)):
                found[cell] = _shift(cell, step)
        return found

    def shrink(self, colour: int, stones: int, region: int) -> int:
        """Drop what `colour` could not use if the rival held every cell outside `region`."""
        board = self._board
        while True:
            stones &= region
            own = self._ring(colour, stones)
            rival = self._ring(1 - colour, board.everything & ~region)
            dead = (_dead(own, rival) | _dead(rival, own)) & region
            spare = dead & ~stones
            dead &= stones
            while dead:
                # Touching stones may each be dead only thanks to the other.
                stone = dead & -dead
                spare |= stone
                dead &= ~board.grow(stone)
            spare = spare or sum(self._captured(rival, own, region & ~stones))
            if not spare:
                return region
            region ^= spare

    def _ring(self, colour: int, stones: int) -> Ring:
        stride = self._board.stride
        a, b, c, d, e, f = self._beyond[colour]
        return (
            stones >> 1 | a, stones >> stride | b, stones >> stride - 1 | c,
            stones << 1 | d, stones << stride | e, stones << stride - 1 | f,
        )  # fmt: skip

    def _captured(self, own: Ring, rival: Ring, empty: int) -> list[int]:
        """Captured pairs, no two of which share a cell."""
        kills = _kills(own, rival)
        pairs = []
        for way in range(3):
            step = self._steps[way]
            for cell in bits_of(kills[way] & empty & (kills[way + 3] & empty) >> step):
                pair = cell | cell << step
                if pair & empty == pair:
                    pairs.append(pair)
                    empty ^= pair
        return pairs


def justify(colour: int, region: int, fills: list[Fill]) -> int:
    """Turn a winning region of the filled position into one of the position before the fill."""
    for owner, cells, grounds in reversed(fills):
        if owner == colour and region & cells:
            region = region & ~cells | grounds
    return region


def _shift(mask: int, step: int) -> int:
    return mask << step if step > 0 else mask >> -step


def _dead(x: Ring, y: Ring) -> int:
    """The cells that are dead by a pattern with at least two stones of `x`."""
    dead = 0
    for i in range(6):
        # Negative indices wrap round the ring.
        dead |= x[i] & x[i - 1] & (x[i - 2] & (x[i - 3] | y[i - 4]) | y[i - 3] & y[i - 4])
    return dead


def _kills(x: Ring, y: Ring) -> list[int]:
    """For each direction, the cells that a stone of `x` placed that way would leave dead."""
    kills = []
    for i in range(6):
        x1, x2, x3, x4, x5 = x[i - 5], x[i - 4], x[i - 3], x[i - 2], x[i - 1]
        y2, y3, y4 = y[i - 4], y[i - 3], y[i - 2]
        kills.append(
            x1 & (x2 & (x3 | x5 | y4) | y3 & (x5 | y4))
            | x5 & (x4 & (x3 | x1 | y2) | y3 & y2)
            | y2 & y3 & y4
        )
    return kills
