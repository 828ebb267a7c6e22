"""When the computer gives up."""

from typing import NamedTuple

from hex_tui.engine import Concede, GameState, Move

# A child's opponent plays on: finishing a won game is part of learning.
LOWEST_RESIGNING_LEVEL = 3
HOPELESS_CHANCE, HOPELESS_TURNS = 0.015, 4


class Decision(NamedTuple):
    """A move, with the mover's chance before calibration, and whether the game is proved lost."""

    move: Move
    chance: float = 0.5
    lost: bool = False


class Resigner:
    """Follows one level's decisions, through undos and new games too."""

    def __init__(self, level: int) -> None:
        self._level = level
        # The latest turns in a row that were hopeless.
        self._hopeless: list[GameState] = []

    def move_for(self, state: GameState, decision: Decision) -> Move:
        """The decision's move, or `Concede`."""
        if self._level < LOWEST_RESIGNING_LEVEL or state.to_move is None:
            return decision.move
        earlier = [each for each in self._hopeless if _leads_to(each, state)]
        self._hopeless = [*earlier, state] if decision.chance < HOPELESS_CHANCE else []
        if decision.lost or len(self._hopeless) >= HOPELESS_TURNS:
            return Concede(state.to_move)
        return decision.move


def _leads_to(earlier: GameState, later: GameState) -> bool:
    return (
        earlier.board is later.board
        and earlier.to_move is later.to_move
        and earlier.masks != later.masks
        and not any(before & ~after for before, after in zip(earlier.masks, later.masks))
    )
