"""A mistake as a puzzle, and the judge of another try at it."""

import hashlib
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from hex_tui.ai.reports import Choice, Review, is_opening
from hex_tui.coach.report import costliest
from hex_tui.engine import SWAP, GameState, Seat
from hex_tui.tactics.reasons import Kind, Reason

# A review of the position and of one move from it.
Compare = Callable[[GameState, Choice], Awaitable[Review]]


@dataclass(frozen=True, slots=True)
class Card:
    """In `state` the player chose `played`. `reason` gives the answer away."""

    state: GameState
    played: Choice
    better: Choice
    reason: Reason = Reason(Kind.LINE, "")  # noqa: RUF009 - it is frozen
    game: str = ""

    @property
    def id(self) -> str:
        """The same for the same position, from whichever game."""
        state = self.state
        text = f"{state.board.label} {state.masks} {state.to_move!r} {state.can_swap}"
        return hashlib.sha256(text.encode()).hexdigest()[:12]

    @property
    def task(self) -> str:
        assert self.state.to_move is not None
        deed = "swapped" if self.played == SWAP else f"played {self.played}"
        return f"You {deed} here. Find a better move for {self.state.to_move.label}."

    @property
    def why(self) -> str:
        if self.reason.kind is Kind.LINE and self.reason.line:
            return f"Your {self.played} is answered at {self.reason.line[0]}."
        return f"About {self.played}: {self.reason.text}" if self.reason.text else ""

    @property
    def answer(self) -> str:
        return f"{_name(self.better)} is best. {self.why}".strip()


@dataclass(frozen=True, slots=True)
class Verdict:
    """A wrong try's `message` does not give the answer away; `reply` is what punishes it."""

    right: bool
    message: str
    reply: Choice | None = None


def cards_from(
    states: Sequence[GameState], review: Review, seat: Seat, game: str = ""
) -> list[Card]:
    """A player's few worst turning points. `game` says which game it was, in words.

    The other variants give none, as their analysis is too rough to mark an answer by.
    """
    own = [
        point
        for point in review.turning_points
        if (state := states[point.index]).seat_to_move is seat
        and state.rules.variant.is_classic
        and not is_opening(state)
    ]
    # A cell that is missed move after move is one puzzle.
    worst = {point.better.move: point for point in sorted(own, key=lambda point: point.loss)}
    return [
        Card(moment.state, moment.point.played, moment.point.better.move, reason, game)
        for moment in costliest(states, worst.values())
        if (reason := moment.point.reason)
    ]


async def judge(card: Card, move: Choice, compare: Compare) -> Verdict:
    """A try is wrong only if a review would blame it. Raises `IllegalMove` or `PlayerFailed`."""
    if move == card.better:
        return Verdict(True, f"Yes. {card.answer}")
    if move == card.played:
        return Verdict(False, "That is what you did in the game.")
    after, mover = card.state.play(move), card.state.seat_to_move
    assert mover is not None
    review = await compare(card.state, move)
    found = review.analyses[-1]
    is_lost = found.proved not in (None, after.colour_of(mover))
    if not (review.turning_points or is_lost):
        merit = "is unclear, but may be as good" if review.unclear else "is about as good"
        merit = "wins (proved)" if found.proved is not None else merit
        return Verdict(
            True, f"Yes: {move} {merit}. The coach chose {card.better}. {card.why}".strip()
        )
    worth = "loses (proved)" if is_lost else "is a mistake too"
    answer = f" {found.mover.label} would reply {found.advice}." if found.advice else ""
    return Verdict(False, f"{_name(move)} {worth}.{answer}", found.advice)


def _name(move: Choice) -> str:
    return "The swap" if move == SWAP else str(move)
