"""What analysis finds. Light enough for the interface to import."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from hex_tui.engine import Cell, Colour, GameState, Move

# A move is a turning point when it costs this much of its player's winning chance.
TURNING_LOSS = 0.2


@dataclass(frozen=True, slots=True)
class Candidate:
    cell: Cell
    chance: float
    line: tuple[Cell, ...] = ()


@dataclass(frozen=True, slots=True)
class Analysis:
    """Chances are those of `mover`. `proved` is the winner with best play, if that is certain;
    when it is the mover, the first candidate is proved to win. All else is an estimate.
    """

    mover: Colour
    chance: float
    candidates: tuple[Candidate, ...] = ()
    proved: Colour | None = None
    advice: Move | None = None

    def chance_of(self, colour: Colour) -> float:
        return self.chance if colour is self.mover else 1 - self.chance

    @property
    def verdict(self) -> str:
        if self.proved is not None:
            return f"{self.proved.label} wins (proved)"
        return f"{self.mover.label} {percent(self.chance)} (estimate)"


def percent(chance: float) -> str:
    """Never 0 or 100, which only a proof may claim."""
    return f"{min(99, max(1, round(100 * chance)))}%"


@dataclass(frozen=True, slots=True)
class TurningPoint:
    """At `states[index]` the mover chose `played`."""

    index: int
    mover: Colour
    played: Cell
    better: Candidate
    before: float
    after: float
    proved: bool

    @property
    def summary(self) -> str:
        choice = f"{self.mover.label} played {self.played}"
        if self.proved:
            return f"{choice}, which loses; {self.better.cell} wins (proved)."
        change = f"{percent(self.before)} to {percent(self.after)}"
        return f"{choice}, {change}; {self.better.cell} was better (estimate)."


def turning_points(states: Sequence[GameState], analyses: Sequence[Analysis]) -> list[TurningPoint]:
    points = []
    for index, (before, after) in enumerate(pairwise(analyses)):
        state, played, mover = states[index], states[index + 1].last_move, before.mover
        # Under the swap rule the first stone is meant to be no more than fair.
        is_opening = state.rules.swap and state.empty_mask == state.board.everything
        if not isinstance(played, Cell) or not before.candidates or is_opening:
            continue
        better, left = before.candidates[0], after.chance_of(mover)
        is_own = states[index + 1].stone_at(played) is mover
        if is_own and better.cell != played and before.chance - left >= TURNING_LOSS:
            proved = before.proved is mover and after.proved is mover.rival
            points.append(TurningPoint(index, mover, played, better, before.chance, left, proved))
    return points
