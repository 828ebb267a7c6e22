"""Colours own stones and sides; seats own names, clocks and scores. A swap re-pairs them."""

from enum import IntEnum


class Colour(IntEnum):
    """The colours, in moving order."""

    RED = 0
    BLUE = 1
    GREEN = 2

    @property
    def label(self) -> str:
        return self.name.title()

    @property
    def letter(self) -> str:
        return self.name[0]

    @property
    def rival(self) -> "Colour":
        """The other colour of a two-player game."""
        return Colour.BLUE if self is Colour.RED else Colour.RED


class Seat(IntEnum):
    """A place at the table, which stays with its player for the whole match."""

    ONE = 0
    TWO = 1
    THREE = 2

    @property
    def label(self) -> str:
        return f"Player {self + 1}"
