"""Why a move was a mistake: the clearest reason that any of its refutations shows."""

from collections.abc import Sequence
from functools import cache

from hex_tui.engine import Cell, GameState
from hex_tui.tactics.detectors import DETECTORS, Line, decided_link, only_the_line
from hex_tui.tactics.position import Tactics
from hex_tui.tactics.punishment import Punishment, weight_of
from hex_tui.tactics.reasons import Reason

_LONGEST_LINE = 9
# The search's own reply is preferred to another that decides a link up to this much more needed.
_BEST_REPLY_BONUS = 1.5


class Mistake:
    """`better` is a line that begins with the better move."""

    def __init__(self, state: GameState, played: Cell, better: Line) -> None:
        self._position, self._better = (cache(Tactics), state, played), better
        self._punished_by = cache(self._punishment)

    def _punishment(self, line: tuple[Cell, ...], is_best: bool = False) -> Punishment:
        """A long better line settles many links in passing, so a lesser reply meets its start."""
        better = self._better if is_best else self._better[:2]
        return Punishment(*self._position, better, line[:_LONGEST_LINE])

    def _punishments(self, refutations: Sequence[Line]) -> list[Punishment]:
        return [self._punished_by(tuple(line), at == 0) for at, line in enumerate(refutations)]

    def reason(self, refutations: Sequence[Line]) -> Reason:
        """Each refutation begins with a reply to the move played, and the best comes first."""
        best, *others = self._punishments(refutations)
        # A lesser reply must show a link that the better move settles for good.
        sure = [each for each in others if each.cause and each.is_settled(each.cause.change)]
        clearest = max(
            [best, *sure],
            key=lambda each: _weight(each) * (_BEST_REPLY_BONUS if each is best else 1),
        )
        for detect in DETECTORS:
            if reason := detect(clearest if detect is decided_link else best):
                return reason
        return only_the_line(best)

    def replies_worth_trying(self, refutations: Sequence[Line]) -> list[Cell]:
        """Those that would show a clearer cause, if they refute the move too; the clearest first.

        The search likes to begin with forcing moves, which hide the point of a refutation.
        """
        best, *_ = known = self._punishments(refutations)
        if any(detect(best) for detect in DETECTORS[: DETECTORS.index(decided_link)]):
            return []
        cells = dict.fromkeys([*self._better[:5:2], *best.line[1:5]])
        free = (cell for cell in cells if best.after.state.stone_at(cell) is None)
        others = sorted((self._punished_by((cell,)) for cell in free), key=_weight, reverse=True)
        to_beat = max(_BEST_REPLY_BONUS * _weight(best), *map(_weight, known))
        return [each.reply for each in others if _weight(each) > to_beat]


def _weight(punishment: Punishment) -> float:
    return weight_of(punishment.cause) if punishment.cause else 0.0
