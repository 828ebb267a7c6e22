"""Proved wins, kept as patterns that apply far beyond the position they came from."""

from typing import NamedTuple

from hex_tui.engine import Board
from hex_tui.tactics.masks import bits_of

# Up to this many patterns are quicker to read one by one than through the index.
SCAN_LIMIT = 150


class Win(NamedTuple):
    """A colour wins with the stones and empty cells of `region`, whoever holds the rest.

    It must play `key` first; if that is 0 it wins even when the rival moves first.
    """

    region: int
    key: int


class ProofBook:
    """One colour's winning patterns: each is a region, and the stones needed within it.

    A pattern fits when the rival has no stone in its region. If one needed stone is missing,
    that cell is a winning move, or a threat that narrows the rival's choice. The index holds,
    for each cell, one bit a pattern, so that a look-up tests all patterns at once.
    """

    def __init__(self, board: Board, capacity: int) -> None:
        self._capacity = capacity
        self._patterns: list[tuple[int, int]] = []
        self._uses = dict.fromkeys(board.bits.values(), 0)
        self._needs = dict.fromkeys(board.bits.values(), 0)
        self.added = 0

    def __len__(self) -> int:
        return len(self._patterns)

    def add(self, region: int, stones: int) -> None:
        if len(self._patterns) >= self._capacity:
            self._forget((self._capacity + 1) // 2)
        flag = 1 << len(self._patterns)
        self._patterns.append((region, stones))
        self.added += 1
        for cell in bits_of(region):
            self._uses[cell] |= flag
        for cell in bits_of(stones):
            self._needs[cell] |= flag

    def wins(self, own: int, rival: int, since: int = 0, limit: int = 64) -> list[Win]:
        """Up to `limit` patterns that fit, of those that came after `added` stood at `since`."""
        patterns = self._patterns
        start = max(0, len(patterns) - (self.added - since))
        if len(patterns) - start <= SCAN_LIMIT:
            fitting = [pattern for pattern in patterns[start:] if not pattern[0] & rival]
        else:
            fitting = self._look_up(own, rival, start, limit)
        wins = []
        for region, stones in fitting:
            missing = stones & ~own
            if not missing & missing - 1:
                wins.append(Win(region, missing))
        return wins

    def _look_up(self, own: int, rival: int, start: int, limit: int) -> list[tuple[int, int]]:
        ruled_out = short_of_one = 0
        for cell, needs in self._needs.items():
            if cell & rival:
                ruled_out |= self._uses[cell]
            elif not cell & own:
                ruled_out |= short_of_one & needs
                short_of_one |= needs
        fitting = ((1 << len(self._patterns)) - 1 ^ ruled_out) >> start
        found: list[tuple[int, int]] = []
        while fitting and len(found) < limit:
            newest = fitting.bit_length() - 1
            fitting ^= 1 << newest
            found.append(self._patterns[start + newest])
        return found

    def _forget(self, oldest: int) -> None:
        del self._patterns[:oldest]
        for index in (self._uses, self._needs):
            for cell in index:
                index[cell] >>= oldest
