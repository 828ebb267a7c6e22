"""The report on a game: how well each player played, and the moves that decided it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from hex_tui.ai.reports import (
    Analysis,
    TurningPoint,
    chances_by_seat,
    mistakes,
    move_between,
    turning_points,
)
from hex_tui.coach.reasons import Reason, reason_for
from hex_tui.engine import GameState, Seat

MOST_MOMENTS = 5
# A move that costs this much of its player's chance scores nothing.
RUINOUS_LOSS = 0.3
# Below this chance there is too little left to lose for a move to say anything.
HOPELESS = 0.05
LEAST_WEIGHT = 0.1


@dataclass(frozen=True, slots=True)
class Moment:
    """A mistake: `seat` played move `number`, counted from 1, in `state`."""

    number: int
    seat: Seat
    state: GameState
    point: TurningPoint
    reason: Reason | None

    @property
    def text(self) -> str:
        return f"{self.point.summary} {self.reason.text}" if self.reason else self.point.summary


@dataclass(frozen=True, slots=True)
class GameReport:
    """`chances` has a value for each position. `accuracy` runs from 0 to 1, and is None for a
    player who made no move that could be judged. A `caveat` says why all this is rough.
    """

    chances: dict[Seat, list[float]]
    accuracy: dict[Seat, float | None]
    moments: tuple[Moment, ...]
    caveat: str


def game_report(states: Sequence[GameState], analyses: Sequence[Analysis]) -> GameReport:
    """From the positions of a game and what `Pool.review` made of them. It does not search."""
    chances = chances_by_seat(states, analyses)
    return GameReport(
        chances,
        {seat: _accuracy(states, analyses, seat) for seat in chances},
        costliest(states, analyses, turning_points(states, analyses)),
        next((analysis.caveat for analysis in analyses if analysis.rough), ""),
    )


def costliest(
    states: Sequence[GameState], analyses: Sequence[Analysis], points: Sequence[TurningPoint]
) -> tuple[Moment, ...]:
    """The few worst of these mistakes, explained, in the order of play."""
    worst, moments = sorted(points, key=lambda point: -point.loss)[:MOST_MOMENTS], []
    for point in sorted(worst, key=lambda point: point.index):
        state, after = states[point.index : point.index + 2]
        reason = reason_for(state, point, analyses[point.index + 1].advice)
        moments.append(Moment(after.moves_played, state.seat_of(point.mover), state, point, reason))
    return tuple(moments)


def _accuracy(
    states: Sequence[GameState], analyses: Sequence[Analysis], seat: Seat
) -> float | None:
    """A mean score, in which the easy moves of a decided game count for little."""
    losses = {mistake.index: mistake.loss for mistake in mistakes(states, analyses)}
    total = weights = 0.0
    for index, ((state, after), analysis) in enumerate(zip(pairwise(states), analyses)):
        if state.seat_to_move is seat and move_between(state, after) and analysis.chance > HOPELESS:
            error = min(1.0, losses.get(index, 0.0) / RUINOUS_LOSS)
            weight = max(4 * analysis.chance * (1 - analysis.chance), error, LEAST_WEIGHT)
            total += weight * (1 - error)
            weights += weight
    return total / weights if weights else None
