"""One reply to a mistake, and the links that it decides. A cause passes three tests.

The reply itself cuts or makes it. Its owner needs it. And after the better move the same reply
would not do that.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from hex_tui.engine import Cell, GameState
from hex_tui.engine.editing import place_as
from hex_tui.tactics.changes import Change, Ends, cuts, joins
from hex_tui.tactics.circuit import Circuit
from hex_tui.tactics.connections import Side
from hex_tui.tactics.position import Tactics

# The share of a colour's resistance that a link must account for.
LEAST_NEED = 0.05
# The better move may prepare the answer with this many forcing moves.
_MOST_PREPARATION = 2


class Cause(NamedTuple):
    """`preparation` counts the exchanges with which the better line begins before it answers."""

    change: Change
    need: float
    preparation: int


class Punishment:
    """`better_line` begins with the better move, and `line` with the reply to the move played."""

    def __init__(
        self, tactics: Callable[[GameState], Tactics], state: GameState, played: Cell,
        better_line: Sequence[Cell], line: Sequence[Cell],
    ) -> None:  # fmt: skip
        assert state.to_move is not None
        self.board, self.mover, self.rival = state.board, state.to_move, state.to_move.rival
        self.played, self.better, self.reply = played, better_line[0], line[0]
        self.line, self.better_line, self.tactics = tuple(line), better_line, tactics
        self.before, self.instead = tactics(state), tactics(state.play(self.better))
        self.after = tactics(state.play(played))
        self.answered = tactics(self.after.state.play(self.reply))

    def bit(self, cell: Cell) -> int:
        return self.board.bits[cell]

    def near(self, cell: Cell) -> int:
        """The cells within two steps of it."""
        return self.board.grow(self.board.grow(self.bit(cell)))

    @property
    def rivals_last_stone(self) -> Cell | None:
        last = self.before.state.last_cell
        return last if last and self.before.state.stone_at(last) is self.rival else None

    @cached_property
    def needed_changes(self) -> dict[Change, float]:
        """What the reply cuts or makes, each with its owner's need for it."""
        changes = (*cuts(self.after, self.answered, self.reply),
                   *joins(self.after, self.answered, self.reply))  # fmt: skip
        needs = {change: self._need_for(change) for change in changes}
        for change in changes:
            # The way to a side by another group is a matter between the two groups.
            if pair := next((each for each in changes if self._is_part(each, change)), None):
                needs[pair] = max(needs[pair], needs.pop(change))
        return {change: need for change, need in needs.items() if need >= LEAST_NEED}

    def _is_part(self, pair: Change, whole: Change) -> bool:
        side, group = whole.ends.target, whole.ends.group
        if not isinstance(side, Side) or isinstance(pair.ends.target, Side):
            return False
        other = pair.ends.stones ^ group
        if not (pair.ends.stones & group and other & self.board.grow(whole.carrier)):
            return False
        ahead, behind = (
            min(side.row_of(self.board, cell) for cell in self.board.cells_in(stones))
            for stones in (other, group)
        )
        return ahead < behind

    @cached_property
    def cause(self) -> Cause | None:
        """The clearest of the links that pass."""
        found = (
            Cause(change, need, preparation)
            for change, need in self.needed_changes.items()
            if (preparation := self._preparation_against(change)) is not None
        )
        return max(found, key=weight_of, default=None)

    def _need_for(self, change: Change) -> float:
        """It is measured with the link broken."""
        ends = change.ends
        broken = place_as(self.after.state, ends.colour.rival, self.reply)
        links = (self.answered if change.is_cut else self.tactics(broken)).of(ends.colour)
        return Circuit(links).need_for(ends.group, ends.target)

    def stand_in(self, ends: Ends) -> Ends | None:
        """Where the stone played is one end, the same link from a better move beside it."""
        played, better = self.bit(self.played), self.bit(self.better)
        is_an_end = self.played in ends.named(self.after, self.bit(self.reply))
        if not (is_an_end and self.board.grow(played) & self.board.grow(better)):
            return None
        return Ends(ends.colour, better, ends.target if ends.group & played else ends.group)

    def _counterparts(self, change: Change) -> list[Ends]:
        """The same link in the positions that follow the better move."""
        ends = change.ends
        return list(filter(None, (ends.without(self.bit(self.played)), self.stand_in(ends))))

    def is_settled(self, change: Change) -> bool:
        """Whether the better move leaves the rival no other way to do the same, either."""
        same = self._counterparts(change)
        return any(_is_out_of_reach(self.instead, ends, change.is_cut) for ends in same)

    def _preparation_against(self, change: Change) -> int | None:
        moves = self.better_line[: 2 * _MOST_PREPARATION + 1]
        _, *states = accumulate(moves, GameState.play, initial=self.before.state)
        line, same = [state for state in states if not state.outcome], self._counterparts(change)
        if len(line) > 1:
            # A link that the answer to the better move decides is lost either way.
            answered = self.tactics(line[1])
            same = [ends for ends in same if not _is_done(answered, ends, change.is_cut)]
        for preparation, (move, state) in enumerate(zip(moves[::2], line[::2])):
            if state.stone_at(self.reply) is self.rival:
                break
            is_on_the_spot = not preparation or move in (self.reply, *self.reply.around())
            if is_on_the_spot and any(self._fails(state, ends, change.is_cut) for ends in same):
                return preparation
            # The link from the better move's own stone counts only at once.
            same = [ends for ends in same if ends != self.stand_in(change.ends)]
        return None

    def _fails(self, state: GameState, ends: Ends, is_cut: bool) -> bool:
        """Whether the reply would fail there. If its cell is gone, the rival may try any other."""
        if state.stone_at(self.reply) is None:
            return not _is_done(self.tactics(state.play(self.reply)), ends, is_cut)
        return _is_out_of_reach(self.tactics(state), ends, is_cut)


def _is_done(tactics: Tactics, ends: Ends, is_cut: bool) -> bool:
    """Whether the rival has cut the link, or made it, although the player moves next."""
    return not ends.best(tactics) if is_cut else ends.hold(tactics)


def _is_out_of_reach(tactics: Tactics, ends: Ends, is_cut: bool) -> bool:
    """Whether the rival cannot do so, although they move next."""
    return ends.hold(tactics) if is_cut else not ends.best(tactics)


def weight_of(cause: Cause) -> float:
    """Two stones are easier to see than a stone and a side, and a plain answer than a sequence."""
    is_to_a_side = isinstance(cause.change.ends.target, Side)
    return cause.need * (0.6 if is_to_a_side else 1) * 0.6**cause.preparation
