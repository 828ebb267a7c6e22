"""Named errors. Each message is one sentence that can be shown to a player."""


class HexError(Exception):
    """The base of every error that this project raises on purpose."""


class InvalidRules(HexError, ValueError):
    """A size, variant or combination of options that makes no game."""


class NotAMove(HexError, ValueError):
    """Text that names no move in any position."""


class IllegalMove(HexError):
    """A move that the rules forbid in this position."""


class OffBoard(IllegalMove):
    """The cell is not on this board."""


class CellOccupied(IllegalMove):
    """The cell already holds a stone."""


class SwapNotAllowed(IllegalMove):
    """The swap is off, or this is not the reply to the first stone."""


class GameOver(IllegalMove):
    """The game has ended."""
