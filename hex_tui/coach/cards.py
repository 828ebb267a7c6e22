"""A mistake as a puzzle, and the judge of another try at it."""

import hashlib
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from hex_tui.ai.reports import Analysis, Choice, is_opening, mistakes, percent
from hex_tui.coach.report import costliest
from hex_tui.engine import SWAP, GameState, Seat

# A try is right when it gives up no more than this much of the best move's chance.
MARGIN = 0.1
# A smaller mistake than this could not be told from a right answer.
LEAST_LOSS = 2 * MARGIN
JUDGING_SECONDS = 0.6

Analyse = Callable[[GameState, float], Awaitable[Analysis]]


@dataclass(frozen=True, slots=True)
class Card:
    """In `state` the player chose `played`. `reason` gives the answer away, and may be empty."""

    state: GameState
    played: Choice
    better: Choice
    reason: str = ""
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
    def answer(self) -> str:
        return f"{_name(self.better)} is best. {self.reason}".strip()


@dataclass(frozen=True, slots=True)
class Verdict:
    """A wrong try's `message` does not give the answer away; `reply` is what punishes it."""

    right: bool
    message: str
    reply: Choice | None = None


def cards_from(
    states: Sequence[GameState], analyses: Sequence[Analysis], seat: Seat, game: str = ""
) -> list[Card]:
    """A player's few worst mistakes in a reviewed game. `game` says which it was, in words.

    The other variants give none, as their analysis is too rough to mark an answer by.
    """
    own = [
        point
        for point in mistakes(states, analyses)
        if (state := states[point.index]).seat_to_move is seat
        and state.rules.variant.is_classic
        and point.loss >= LEAST_LOSS
        and not is_opening(state)
    ]
    return [
        Card(m.state, m.point.played, m.point.better.move, m.reason.text if m.reason else "", game)
        for m in costliest(states, analyses, own)
    ]


async def judge(card: Card, move: Choice, analyse: Analyse) -> Verdict:
    """`analyse` is a pool's. Raises `IllegalMove`, and the pool's `PlayerFailed`."""
    if move == card.better:
        return Verdict(True, f"Yes. {card.answer}")
    if move == card.played:
        return Verdict(False, "That is what you did in the game.")
    # Both are searched now and alike, since a review knows the game's own moves better.
    chance, found = await _worth(card.state, move, analyse)
    best, _ = await _worth(card.state, card.better, analyse)
    is_lost = found.proved is not None and not chance
    if chance >= best - MARGIN and not is_lost:
        merit = "wins (proved)" if found.proved is not None else "is about as good as the best"
        return Verdict(True, f"Yes: {move} {merit}. The coach chose {card.better}.")
    worth = f"leaves you {percent(chance)}, where the best move keeps {percent(best)} (estimate)"
    return Verdict(False, f"{_name(move)} {'loses (proved)' if is_lost else worth}.", found.advice)


async def _worth(state: GameState, move: Choice, analyse: Analyse) -> tuple[float, Analysis]:
    after = state.play(move)
    assert state.seat_to_move is not None
    found = await analyse(after, JUDGING_SECONDS)
    return found.chance_of(after.colour_of(state.seat_to_move)), found


def _name(move: Choice) -> str:
    return "The swap" if move == SWAP else str(move)
