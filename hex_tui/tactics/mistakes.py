"""Why a move was a mistake.

A fact counts as the cause only if the better move answers it and the refutation uses it. So each
test compares three positions: after the better move, after the move played, and along the line.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate, product

from hex_tui.engine import Cell, GameState
from hex_tui.engine.editing import place_as
from hex_tui.tactics.changes import Ends, ends_near
from hex_tui.tactics.connections import Side, Target, double_threat
from hex_tui.tactics.hsearch import Connection
from hex_tui.tactics.ladders import Ladder
from hex_tui.tactics.patterns import intrusions
from hex_tui.tactics.position import Tactics
from hex_tui.tactics.reasons import Kind, Reason
from hex_tui.tactics.words import ORDINALS, ladder_ending, listed, name_of, one_of

# The moves of the refutation that are examined: three of the rival's, and two answers.
_DEPTH = 5
_LONGEST_LINE = 9


def why_bad(
    state: GameState, played: Cell, better: Sequence[Cell], refutations: Sequence[Sequence[Cell]]
) -> Reason:
    """`better` is a line that begins with the better move.

    Each refutation begins with a reply to the move played, and the best comes first.
    """
    tactics = cache(Tactics)
    mistakes = [_Mistake(tactics, state, played, better, line) for line in refutations]
    for tests in _TESTS:
        for mistake, test in product(mistakes, tests):
            if reason := test(mistake):
                return reason
    return mistakes[0].refutation()


class _Mistake:
    def __init__(
        self,
        tactics: Callable[[GameState], Tactics],
        state: GameState,
        played: Cell,
        better: Sequence[Cell],
        line: Sequence[Cell],
    ) -> None:
        assert state.to_move is not None
        self.board, self.mover, self.rival = state.board, state.to_move, state.to_move.rival
        self.played, self.better, self.reply = played, better[0], line[0]
        self.line, self._better_line, self._tactics = tuple(line[:_LONGEST_LINE]), better, tactics
        self.before, self.instead = tactics(state), tactics(state.play(self.better))
        states = accumulate(line[:_DEPTH], GameState.play, initial=state.play(played))
        self.after, *self._along = map(tactics, states)

    def _bit(self, cell: Cell) -> int:
        return self.board.bits[cell]

    def _rivals_moves(self) -> Iterator[tuple[int, Cell, Tactics]]:
        """Each move of the rival's in the refutation: its index, its cell and what it leaves."""
        for index in range(0, len(self._along), 2):
            yield index, self.line[index], self._along[index]

    def _reason(self, kind: Kind, text: str, cells: int, line: Sequence[Cell] = ()) -> Reason:
        return Reason(kind, text, tuple(self.board.cells_in(cells)), tuple(line or self.line))

    def _is_reply_near(self) -> bool:
        """A reply far away is about the whole chain, and not about the stone that was played."""
        return bool(
            self.board.grow(self._bit(self.played)) & self.board.grow(self._bit(self.reply))
        )

    def _remedy(self, reply: Cell) -> str:
        return "Playing there first" if reply == self.better else str(self.better)

    def _move_at(self, index: int) -> str:
        lead_up = f" after {' '.join(map(str, self.line[:index]))}" if index else ""
        return f"{self.line[index]}{lead_up}"

    def _cells_of(self, ends: Ends, carrier: int) -> int:
        named = ends.named(self.before, carrier)
        return carrier | self.board.mask(end for end in named if isinstance(end, Cell))

    # From side to side

    def ignored_threat(self) -> Reason | None:
        threats = self.after.of(self.rival).across
        if not threats or self.instead.of(self.rival).across:
            return None
        line: Sequence[Cell] = self.line
        if not self._along[0].of(self.rival).has_won and threats[0].key:
            line = self.board.cells_in(threats[0].key)
        region, rival = self.before.must_play, self.rival.label
        if region and not region & self._bit(self.played):
            where = one_of(self.board.cells_in(region))
            text = f"{self.mover.label} had to play {where}. Now {rival} connects both sides"
            return self._reason(Kind.MUST_PLAY, f"{text} with {line[0]}.", region, line)
        text = f"This does not stop {rival}, who connects both sides with {line[0]}."
        cells = next((t for t in threats if t.key == self._bit(line[0])), threats[0]).carrier
        return self._reason(Kind.BLOCK, f"{text} {self._remedy(line[0])} blocks that.", cells, line)

    def missed_win(self) -> Reason | None:
        links = self.instead.of(self.mover)
        if not links.has_won or self._along[0].of(self.mover).across:
            return None
        carrier = links.across[0].carrier | self._bit(self.better)
        text = f"{self.better} would have connected {self.mover.label}'s two sides."
        if not carrier & (self._bit(self.reply) | self._bit(self.played)):
            return None
        return self._reason(
            Kind.MISSED_WIN, f"{text} Now {self.rival.label} blocks at {self.reply}.", carrier
        )

    # Stones that do nothing

    def dead_stone(self) -> Reason | None:
        played, before = self._bit(self.played), self.before
        if played & before.dead:
            text = f"{self.played} was a dead cell: no stone there can change who wins."
            return self._reason(Kind.DEAD, text, played)
        if captured := played & before.captured(self.rival) and before.captured(self.rival):
            text = f"{self.played} was already captured by {self.rival.label}, so it is no threat."
            return self._reason(Kind.DEAD, text, captured & self.board.grow(played))
        return None

    def killed_stone(self) -> Reason | None:
        without = Tactics(place_as(self.before.state, self.rival, self.reply))
        if not without.dead & self._bit(self.played):
            return None
        text = f"{self.rival.label}'s reply at {self.reply} kills {self.played}"
        return self._reason(
            Kind.DEAD, f"{text}: the stone can no longer matter.", self._bit(self.played)
        )

    def needless_defence(self) -> Reason | None:
        """The move fills a link that was safe, and joins nothing new. Both sides play elsewhere."""
        played, elsewhere = self._bit(self.played), self._bit(self.better) | self._bit(self.reply)
        everything = list(ends_near(self.before, self.mover, played))
        if any(ends.hold(self.after) and not ends.hold(self.before) for ends in everything):
            return None
        links = ((ends.best(self.before), ends) for ends in everything)
        filled = [(link, e) for link, e in links if link and not link.key and link.carrier & played]
        if filled:
            link, ends = min(filled, key=lambda each: each[0].carrier.bit_count())
            if not link.carrier & elsewhere and self.board.grow(ends.group) & played:
                stone, target = ends.named(self.before, link.carrier)
                text = f"{stone} was already connected to {name_of(target)}, so this wastes a move."
                text += f" {self.rival.label} gets to play {self.reply}."
                return self._reason(Kind.WASTED, text, self._cells_of(ends, link.carrier))
        return None

    def failed_intrusion(self) -> Reason | None:
        """The move enters a link of the rival's, and the reply mends it."""
        played, reply = self._bit(self.played), self._bit(self.reply)
        for ends in ends_near(self.before, self.rival, played):
            link = ends.best(self.before)
            if not link or link.key or not link.carrier & played:
                continue
            is_mended = not ends.hold(self.after) and ends.hold(self._along[0])
            if is_mended and not link.carrier & self._bit(self.better):
                stone, target = ends.named(self.before, link.carrier)
                text = f"This cannot cut {stone} from {name_of(target)}: {self.rival.label} answers"
                text += f" at {self.reply}, and is the stronger for it."
                return self._reason(
                    Kind.INTRUSION, text, self._cells_of(ends, link.carrier | reply)
                )
        return None

    def empty_threat(self) -> Reason | None:
        """The move makes a threat, and the reply both stops it and connects the rival."""
        reply, answered = self._bit(self.reply), self._along[0]
        if not self._is_reply_near():
            return None
        for ends in ends_near(self.before, self.mover, self._bit(self.played)):
            threat = ends.best(self.after) if isinstance(ends.target, Side) else None
            if not threat or any(ends.best(each) for each in (self.before, self.instead, answered)):
                continue
            for gain in ends_near(self.before, self.rival, reply):
                if gain.hold(answered) and not gain.hold(self.after):
                    (_, side), (stone, far) = (e.named(self.before, reply) for e in (ends, gain))
                    text = f"This threatens to reach {name_of(side)}, but only helps"
                    text += f" {self.rival.label}: {self.reply} stops it, and connects {stone} to"
                    return self._reason(
                        Kind.EMPTY_THREAT, f"{text} {name_of(far)}.", threat.carrier
                    )
        return None

    # Ladders

    def _ladder_cells(self, ladder: Ladder) -> int:
        named = (ladder.head, ladder.escape, ladder.fork, ladder.obstacle)
        return self.board.mask([*ladder.pushes, *filter(None, named)])

    def failed_ladder(self) -> Reason | None:
        """The move pushes a ladder that gets nowhere, and the reply is its block."""
        for ladder in self.after.ladders(self.mover):
            is_pushed = ladder.head == self.played and ladder.blocks[0] == self.reply
            if is_pushed and ladder.must_block and not ladder.link:
                end = ladder_ending(ladder) if ladder.obstacle else "has no escape in sight"
                text = f"This {ORDINALS[ladder.row]}-row ladder {end}."
                return self._reason(Kind.LADDER, text, self._ladder_cells(ladder), ladder.moves)
        return None

    def allowed_ladder(self) -> Reason | None:
        """The refutation runs a ladder to an escape, where the better move leaves it none."""
        for index, cell, tactics in self._rivals_moves():
            for ladder in tactics.ladders(self.rival):
                if not ladder.link or cell not in (ladder.head, ladder.escape, ladder.fork):
                    continue
                group = tactics.of(self.rival).group_at(self._bit(ladder.head))
                stones = group & self.before.state.masks[self.rival]
                if stones:
                    is_answered = not Ends(self.rival, stones, ladder.side).best(self.instead)
                else:
                    is_answered = bool((ladder.link.carrier | group) & self._bit(self.better))
                if is_answered:
                    text = f"After {' '.join(map(str, self.line[: index + 1]))},"
                    text += f" {self.rival.label}'s ladder from {ladder.head}"
                    text += f" {ladder_ending(ladder)}. {self._remedy(cell)} prevents that."
                    line = [*self.line[: index + 1], *(ladder.moves if ladder.must_block else ())]
                    return self._reason(Kind.LADDER, text, self._ladder_cells(ladder), line)
        return None

    # Links

    def _cut(self, ends: Ends, carrier: int) -> int | None:
        """The index of the rival's move in the carrier that leaves no way of joining the ends."""
        for index, cell, tactics in self._rivals_moves():
            if self._bit(cell) & carrier and not ends.best(tactics):
                return index
        return None

    def open_link(self) -> Reason | None:
        """The better move makes a link safe. The move played does not, and the rival cuts it."""
        for ends in ends_near(self.before, self.mover, self._bit(self.better)):
            safe = ends.best(self.instead)
            if not safe or safe.key or ends.hold(self.after):
                continue
            carrier = safe.carrier | self._bit(self.better)
            if (index := self._cut(ends, carrier)) is not None:
                kind, what, ends, carrier = self._what_was_open(ends, carrier)
                text = (
                    f"This leaves {what} open: {self.rival.label} cuts at {self._move_at(index)}."
                )
                text += f" {self._remedy(self.line[index])} makes it safe."
                return self._reason(kind, text, self._cells_of(ends, carrier))
        return None

    def _what_was_open(self, ends: Ends, carrier: int) -> tuple[Kind, str, Ends, int]:
        """A long chain is named by its weak part, if the last stone broke into a known shape."""
        for shape in intrusions(self.before.state):
            if (
                shape.colour is self.mover
                and self.better in shape.gaps
                and self.reply in shape.gaps
            ):
                target = self._bit(shape.other) if shape.other else Side.of(self.mover)[shape.side]
                part, gaps = (
                    Ends(self.mover, self._bit(shape.stone), target),
                    self.board.mask(shape.gaps),
                )
                if shape.other:
                    return (
                        Kind.BRIDGE,
                        f"the bridge from {shape.stone} to {shape.other}",
                        part,
                        gaps,
                    )
                return Kind.TEMPLATE, f"{shape.stone}'s edge template", part, gaps
        stone, far = ends.named(self.before, carrier)
        return Kind.CUT, f"the link from {stone} to {name_of(far)}", ends, carrier

    def loose_stone(self) -> Reason | None:
        """The better move would be connected where the move played is cut off."""
        played, better = self._bit(self.played), self._bit(self.better)
        near = self.board.grow(self.board.grow(played))
        if not self._is_reply_near():
            return None
        targets: list[Target] = [g for g in self.before.of(self.mover).groups if g & near]
        for target in targets + list(Side.of(self.mover)):
            ends = Ends(self.mover, played, target)
            loose = ends.best(self.after)
            stays = loose and loose.key and Ends(self.mover, better, target).hold(self.instead)
            if loose and stays and self._cut(ends, loose.carrier) == 0:
                far = name_of(ends.named(self.before, loose.carrier)[1])
                text = f"{self.rival.label} cuts {self.played} off from {far} at {self.reply}."
                text += f" {self.better} would have stayed connected."
                return self._reason(Kind.CUT, text, self._cells_of(ends, loose.carrier))
        return None

    def allowed_link(self) -> Reason | None:
        """The refutation completes a link that the better move takes away."""
        for ends in ends_near(self.before, self.rival, self._bit(self.better)):
            if ends.best(self.instead) or ends.hold(self.after):
                continue
            for index, _, tactics in self._rivals_moves():
                if (link := ends.best(tactics)) and not link.key:
                    if index and not ends.best(self.after):
                        break
                    return self._linked(
                        ends, link, index, f"{self._remedy(self.line[index])} blocks that"
                    )
        return None

    def _linked(self, ends: Ends, link: Connection, index: int, remedy: str) -> Reason:
        tactics = self._along[index]
        cells = link.carrier | self._bit(self.line[index])
        stone, target = ends.named(self.before, cells)
        text = f"This lets {self.rival.label} connect {stone} to {name_of(target)} with"
        text += f" {self._move_at(index)}"
        kind, ways = Kind.BLOCK, tactics.of(self.rival).between(ends.group, ends.target)
        threats = double_threat([way for way in ways if not way.carrier & ~link.carrier])
        if threats and not any(self.board.grow(threats[0].key) & way.key for way in threats[1:]):
            keys = (self.board.cells_in(way.key)[0] for way in threats)
            kind, text = Kind.DOUBLE_THREAT, f"{text}, which threatens both {listed(keys)}"
        return self._reason(kind, f"{text}. {remedy}.", self._cells_of(ends, cells))

    def _tried_again(self) -> Iterator[tuple[str, Tactics]]:
        """The same reply after the better move, and after the next exchange of its line too."""
        for length in (1, 3):
            moves = self._better_line[:length]
            *_, state = accumulate(moves, GameState.play, initial=self.before.state)
            if len(moves) == length and not state.outcome:
                is_free = state.stone_at(self.reply) is None
                tried = self._tactics(state.play(self.reply) if is_free else state)
                if is_free or state.stone_at(self.reply) is self.mover:
                    yield " ".join(map(str, moves)), tried

    def reply_cuts(self) -> Reason | None:
        """The reply cuts a link, and after the better move it would not."""
        for moves, tried in self._tried_again():
            for ends in ends_near(self.before, self.mover, self._bit(self.reply)):
                link = ends.best(self.after)
                if not link or ends.best(self._along[0]):
                    continue
                if ends.hold(tried) or (tried.state.to_move is self.mover and ends.best(tried)):
                    stone, far = ends.named(self.before, link.carrier)
                    text = f"{self.rival.label} cuts {stone} from {name_of(far)} at {self.reply}."
                    text += f" After {moves} that cut would fail."
                    return self._reason(Kind.CUT, text, self._cells_of(ends, link.carrier))
        return None

    def reply_connects(self) -> Reason | None:
        """The reply completes a link, and after the better move it would not."""
        for moves, tried in self._tried_again():
            for ends in ends_near(self.before, self.rival, self._bit(self.reply)):
                link = ends.best(self._along[0])
                if not link or link.key or ends.hold(self.after):
                    continue
                is_rivals_turn = tried.state.to_move is self.rival
                if not (ends.best(tried) if is_rivals_turn else ends.hold(tried)):
                    return self._linked(ends, link, 0, f"After {moves} it would not")
        return None

    def refutation(self) -> Reason:
        text = f"{self.rival.label}'s best answer is {self.reply}; {self.better} was better."
        if self.reply == self.better:
            text = f"{self.rival.label} takes {self.reply}, which was the cell to play."
        return self._reason(Kind.LINE, text, 0)


# Each group is tried on every refutation before the next group is. The clearest causes come first.
_TESTS = (
    (_Mistake.ignored_threat, _Mistake.missed_win, _Mistake.dead_stone),
    (
        _Mistake.needless_defence, _Mistake.failed_ladder, _Mistake.allowed_ladder,
        _Mistake.open_link, _Mistake.allowed_link, _Mistake.killed_stone,
    ),
    (_Mistake.reply_cuts, _Mistake.reply_connects, _Mistake.loose_stone, _Mistake.failed_intrusion),
    (_Mistake.empty_threat,),
)  # fmt: skip
