"""The report on a game: how well each player played, and the moves that decided it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from hex_tui.ai.reports import Review, TurningPoint, move_between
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


@dataclass(frozen=True, slots=True)
class GameReport:
    """`accuracy` runs from 0 to 1, and is None for a player who made no move that could be judged.

    A `caveat` says why all this is rough.
    """

    review: Review
    accuracy: dict[Seat, float | None]
    moments: tuple[Moment, ...]
    caveat: str


def game_report(
    states: Sequence[GameState], review: Review, learners: Iterable[Seat] = ()
) -> GameReport:
    """It does not search. If there are too many mistakes to list, the `learners`' come first."""
    return GameReport(
        review,
        {seat: _accuracy(states, review, seat) for seat in sorted(states[0].seating)},
        costliest(states, review.turning_points, learners),
        next((analysis.caveat for analysis in review.analyses if analysis.rough), ""),
    )


def costliest(
    states: Sequence[GameState], points: Iterable[TurningPoint], first: Iterable[Seat] = ()
) -> tuple[Moment, ...]:
    """The few worst of these mistakes, in the order of play."""
    seats, moments = set(first), []
    for point in points:
        state, after = states[point.index : point.index + 2]
        moments.append(Moment(after.moves_played, state.seat_of(point.mover), state, point))
    moments.sort(key=lambda moment: (moment.seat not in seats, -moment.point.loss))
    return tuple(sorted(moments[:MOST_MOMENTS], key=lambda moment: moment.point.index))


def _accuracy(states: Sequence[GameState], review: Review, seat: Seat) -> float | None:
    """A mean score, in which the easy moves of a decided game count for little."""
    losses = {point.index: point.loss for point in (*review.turning_points, *review.unclear)}
    total = weights = 0.0
    for index, ((state, after), analysis) in enumerate(zip(pairwise(states), review.analyses)):
        if state.seat_to_move is seat and move_between(state, after) and analysis.chance > HOPELESS:
            error = min(1.0, losses.get(index, 0.0) / RUINOUS_LOSS)
            weight = max(4 * analysis.chance * (1 - analysis.chance), error, LEAST_WEIGHT)
            total += weight * (1 - error)
            weights += weight
    return total / weights if weights else None
