"""Why a move was a mistake, where the board itself can show it."""

from dataclasses import dataclass
from enum import Enum, auto

from hex_tui.ai.reports import Choice, TurningPoint, is_opening
from hex_tui.engine import SWAP, Cell, GameState
from hex_tui.tactics.chains import is_linked, linked_gaps
from hex_tui.tactics.patterns import intrusions


class Cause(Enum):
    MISSED_SWAP = auto()
    BAD_SWAP = auto()
    UNFAIR_OPENING = auto()
    BROKEN_BRIDGE = auto()
    LOST_TEMPLATE = auto()
    MISSED_WIN = auto()
    ALLOWED_WIN = auto()


@dataclass(frozen=True, slots=True)
class Reason:
    """A sentence, and the cells that show it in the position before the move."""

    cause: Cause
    text: str
    cells: tuple[Cell, ...] = ()


def reason_for(state: GameState, point: TurningPoint, reply: Choice | None) -> Reason | None:
    """`state` is the position before the mistake, and `reply` the rival's best answer to it."""
    played, better = point.played, point.better.move
    if better == SWAP:
        return Reason(Cause.MISSED_SWAP, f"{state.last_cell} was strong enough to take: swap.")
    if played == SWAP:
        return Reason(Cause.BAD_SWAP, f"{state.last_cell} was too weak a stone to take.")
    if is_opening(state):
        fault = "strong enough to be taken" if reply == SWAP else "too weak"
        return Reason(Cause.UNFAIR_OPENING, f"{played} is {fault}; {better} is fairer.")
    if not state.rules.variant.is_classic:
        return None
    assert isinstance(played, Cell) and isinstance(better, Cell)
    return (
        _unanswered_intrusion(state, played, better)
        or _missed_win(state, point, better)
        or _allowed_win(state, point, reply)
    )


def _unanswered_intrusion(state: GameState, played: Cell, better: Cell) -> Reason | None:
    """A link is blamed only if the better move lies in it: many are not worth saving."""
    intruder = state.last_cell
    for link in sorted(intrusions(state), key=lambda link: len(link.gaps)):
        if link.colour is not state.to_move or better not in link.gaps or played in link.gaps:
            continue
        if link.other:
            text = (
                f"{intruder} broke into the bridge from {link.stone} to {link.other}, and {played}"
                f" left it broken; {better} would have saved it."
            )
            return Reason(Cause.BROKEN_BRIDGE, text, (link.stone, link.other, better))
        text = (
            f"{intruder} broke into the edge template of {link.stone}, and {played} gave it up;"
            f" the answer lay inside it, at {better}."
        )
        return Reason(Cause.LOST_TEMPLATE, text, (link.stone, *link.gaps))
    return None


def _missed_win(state: GameState, point: TurningPoint, better: Cell) -> Reason | None:
    after, sides = state.play(better), f"{point.mover.label}'s sides"
    if after.outcome:
        return Reason(Cause.MISSED_WIN, f"{better} would have joined {sides} at once.", (better,))
    gaps = linked_gaps(after, point.mover)
    if gaps is not None:
        text = f"{better} would have linked {sides} by bridges and edge templates."
        return Reason(Cause.MISSED_WIN, text, (better, *state.board.cells_in(gaps)))
    if point.better.proved and point.better.chance:
        rest = "loses" if point.proved else "lets it slip"
        text = f"{better} was a proved win, and {point.played} {rest}."
        return Reason(Cause.MISSED_WIN, text, (better,))
    return None


def _allowed_win(state: GameState, point: TurningPoint, reply: Choice | None) -> Reason | None:
    rival, after = point.mover.rival, state.play(point.played)
    if not isinstance(reply, Cell) or after.outcome or not is_linked(after.play(reply), rival):
        return None
    text = f"{point.played} lets {rival.label} link both sides with {reply}."
    return Reason(Cause.ALLOWED_WIN, text, (reply,))
