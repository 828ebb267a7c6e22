"""Which links a move makes, breaks or allows."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from hex_tui.engine import Cell, Colour, GameState
from hex_tui.tactics.connections import Side, Target, needed_together
from hex_tui.tactics.hsearch import Connection
from hex_tui.tactics.position import Tactics

# Groups further than this from a move have no link to each other that it could change.
_NEAR = 2


class Ends(NamedTuple):
    """What a link would join: a group, and a side or another group."""

    colour: Colour
    group: int
    target: Target

    def best(self, tactics: Tactics) -> Connection | None:
        return tactics.of(self.colour).best(self.group, self.target)

    def hold(self, tactics: Tactics) -> bool:
        return tactics.of(self.colour).holds(self.group, self.target)

    def named(self, tactics: Tactics, carrier: int) -> tuple[Cell, Cell | Side]:
        target = self.target
        far = target if isinstance(target, Side) else tactics.nearest(target, carrier)
        return tactics.nearest(self.group, carrier), far


def ends_near(tactics: Tactics, colour: Colour, cells: int) -> Iterator[Ends]:
    """Each group with each side, and then the pairs of groups near these cells; nearest first."""
    board, rings = tactics.board, [cells]
    while (wider := board.grow(rings[-1])) != rings[-1]:
        rings.append(wider)

    def distance(group: int) -> int:
        return next(steps for steps, ring in enumerate(rings) if ring & group)

    groups = sorted(tactics.of(colour).groups, key=lambda g: (distance(g), -g.bit_count()))
    for group in groups:
        yield from (Ends(colour, group, side) for side in Side.of(colour))
    for one, other in combinations((g for g in groups if distance(g) <= _NEAR), 2):
        yield Ends(colour, one, other)


def replies_that_use(state: GameState, played: Cell, better: Cell) -> Iterator[Cell]:
    """Replies to the move played that take what the better move would have kept from the rival.

    They complete a link that it would have blocked, or cut one that it would have made safe.
    """
    assert state.to_move is not None
    board, mover = state.board, state.to_move
    before, after, instead = map(Tactics, (state, state.play(played), state.play(better)))
    for ends in ends_near(before, mover.rival, board.bits[better]):
        if (link := ends.best(after)) and link.key and not ends.best(instead):
            yield from board.cells_in(link.key)
    for ends in ends_near(before, mover, board.bits[better]):
        if ends.hold(instead) and not ends.hold(after):
            ways = after.of(mover).between(ends.group, ends.target)
            cuts = needed_together(ways)[1]
            yield from board.cells_in(cuts & board.bits[better] or cuts & -cuts)
