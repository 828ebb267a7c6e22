"""What analysis finds. Light enough for the interface to import."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from hex_tui.engine import SWAP, Cell, Colour, GameState, Seat, Swap

# A move is a turning point when it costs this much of its player's winning chance.
TURNING_LOSS = 0.2
# A game lost without one gets its few costliest moves, down to a loss that could be noise.
COSTLIEST_MOVES = 3
LEAST_LOSS, LEAST_PLAYOUT_LOSS = 0.02, 0.08
# The chances at which a player is past saving, losing, and still in the game.
LOST, LOSING, IN_THE_GAME = 0.1, 0.35, 0.45
# The network's judgement is rough on longer sides than this.
LARGEST_TRUSTED_SIZE = 13

Choice = Cell | Swap


def caveat_for(state: GameState) -> str:
    """Why estimates in this game are rough, in a few words; or nothing."""
    board, variant = state.board, state.rules.variant
    if not variant.is_classic:
        return f"Rough: the network does not know the {variant.name} variant"
    if board.rows != board.columns:
        return "Rough: the network has learnt on square boards only"
    if board.rows > LARGEST_TRUSTED_SIZE:
        return f"Rough: the network is weak above size {LARGEST_TRUSTED_SIZE}"
    return ""


def is_opening(state: GameState) -> bool:
    """Whether the next stone may be swapped."""
    return state.rules.swap and not state.moves_played and not any(state.masks)


def percent(chance: float) -> str:
    """Never 0 or 100, which only a proof may claim."""
    return f"{min(99, max(1, round(100 * chance)))}%"


@dataclass(frozen=True, slots=True)
class Candidate:
    """`chance` is that of the player who makes the move: 1 or 0 if `proved`.

    `line` is the expected play, beginning with `move`. It may hold the swap too.
    """

    move: Choice
    chance: float
    line: tuple[Choice, ...] = ()
    proved: bool = False

    @property
    def cell(self) -> Cell | None:
        """Where the stone goes; None for the swap."""
        return self.move if isinstance(self.move, Cell) else None

    def under_swap(self) -> "Candidate":
        """A first move that was judged as if it stayed is worth what the opponent leaves."""
        if self.chance <= 0.5:
            return self
        return Candidate(self.move, 1 - self.chance, (self.move, SWAP, *self.line[1:]), self.proved)


@dataclass(frozen=True, slots=True)
class Analysis:
    """A colour stands for the player who has it in this position, before any swap to come.

    Chances are those of `mover`, and the best candidate comes first. `proved` is the winner with
    best play, if that is certain; when it is the mover, the first candidate is proved to win.
    All else is an estimate, and a rough one if there is a `caveat`.
    """

    mover: Colour
    chance: float
    candidates: tuple[Candidate, ...] = ()
    proved: Colour | None = None
    caveat: str = ""
    # Every colour's chance, where the mover has more than one rival.
    shares: tuple[float, ...] = ()

    def chance_of(self, colour: Colour) -> float:
        if self.shares:
            return self.shares[colour]
        return self.chance if colour is self.mover else 1 - self.chance

    @property
    def advice(self) -> Choice | None:
        return self.candidates[0].move if self.candidates else None

    @property
    def rough(self) -> bool:
        return bool(self.caveat) and self.proved is None

    @property
    def certainty(self) -> str:
        if self.proved is not None:
            return "proved"
        return "rough estimate" if self.rough else "estimate"

    @property
    def verdict(self) -> str:
        if self.proved is not None:
            return f"{self.proved.label} wins (proved)"
        return f"{self.mover.label} {percent(self.chance)} ({self.certainty})"


def chances_by_seat(
    states: Sequence[GameState], analyses: Sequence[Analysis]
) -> dict[Seat, list[float]]:
    """Each player's chance in each position. A swap changes colours, but not these lines."""
    return {
        seat: [analysis.chance_of(s.colour_of(seat)) for s, analysis in zip(states, analyses)]
        for seat in (sorted(states[0].seating) if states else ())
    }


def move_between(before: GameState, after: GameState) -> Choice | None:
    """The mover's move; None for a pass, a set-up, a resignation or a stone out of turn."""
    move = after.last_move
    if isinstance(move, Swap):
        return move if before.can_swap else None
    if isinstance(move, Cell) and before.to_move is not None and move in before.board:
        is_free = before.stone_at(move) is None
        return move if is_free and before.play(move) == after else None
    return None


@dataclass(frozen=True, slots=True)
class TurningPoint:
    """At `states[index]` the mover chose `played`. The chances are that player's."""

    index: int
    mover: Colour
    played: Choice
    better: Candidate
    before: float
    after: float
    proved: bool
    rough: bool = False

    @property
    def loss(self) -> float:
        return self.before - self.after

    @property
    def summary(self) -> str:
        deed = "swapped" if self.played == SWAP else f"played {self.played}"
        choice, better = f"{self.mover.label} {deed}", self.better.cell or "the swap"
        if self.proved:
            return f"{choice}, which loses; {better} wins (proved)."
        change = f"{percent(self.before)} to {percent(self.after)}"
        certainty = "rough estimate" if self.rough else "estimate"
        return f"{choice}, {change}; {better} was better ({certainty})."


def mistakes(states: Sequence[GameState], analyses: Sequence[Analysis]) -> list[TurningPoint]:
    """Every move that cost its player anything, however little, in the order of play."""
    chances, found = chances_by_seat(states, analyses), []
    for index, (before, after) in enumerate(pairwise(analyses)):
        state, played = states[index], move_between(states[index], states[index + 1])
        if played is None or before.advice in (None, played):
            continue
        seat = state.seat_of(before.mover)
        # An unfair first stone costs nothing unless the reply takes advantage of it.
        left = max(chances[seat][index + 1 : index + (3 if is_opening(state) else 2)])
        if left < before.chance:
            proved = before.proved is before.mover and after.proved is not None and not left
            found.append(
                TurningPoint(
                    index, before.mover, played, before.candidates[0], before.chance, left,
                    proved, before.rough or after.rough,
                )
            )  # fmt: skip
    return found


def turning_points(states: Sequence[GameState], analyses: Sequence[Analysis]) -> list[TurningPoint]:
    """The moves that decided a game, in the order of play."""
    errors = mistakes(states, analyses)
    points = [error for error in errors if error.loss >= TURNING_LOSS]
    for seat, chances in chances_by_seat(states, analyses).items():
        if not chances or chances[-1] > LOSING:
            continue
        since = max((at for at, chance in enumerate(chances) if chance >= IN_THE_GAME), default=0)
        slide = [
            error
            for error in errors
            if error.index >= since
            and error.before > LOST
            and states[error.index].seat_to_move is seat
            and error.loss >= (LEAST_PLAYOUT_LOSS if _is_by_playouts(states) else LEAST_LOSS)
        ]
        if all(error.loss < TURNING_LOSS for error in slide):
            points += sorted(slide, key=lambda error: -error.loss)[:COSTLIEST_MOVES]
    return sorted(points, key=lambda point: point.index)


def _is_by_playouts(states: Sequence[GameState]) -> bool:
    return not states[0].rules.variant.is_classic
