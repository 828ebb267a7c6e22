"""The kinds of mistake, each in a sentence of at most 140 characters and at most 4 cells."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from hex_tui.engine import Cell
from hex_tui.engine.editing import place_as
from hex_tui.tactics import habits
from hex_tui.tactics.changes import Ends, ends_near, is_direct, joins
from hex_tui.tactics.connections import Side, double_threat
from hex_tui.tactics.ladders import Ladder
from hex_tui.tactics.patterns import intrusions
from hex_tui.tactics.position import Tactics
from hex_tui.tactics.punishment import Cause, Punishment
from hex_tui.tactics.reasons import Kind, Reason
from hex_tui.tactics.shapes import shape_of
from hex_tui.tactics.words import ORDINALS, ladder_ending, listed, name_of

_MOST_FORCED_CELLS = 3
# Of a wider link, only the cells near the reply are shown.
_MOST_CELLS_SHOWN = 19

Line = Sequence[Cell]


def _reason(at: Punishment, kind: Kind, text: str, cells: int, line: Line = ()) -> Reason:
    return Reason(kind, text, tuple(at.board.cells_in(cells)), tuple(line or at.line))


def only_the_line(at: Punishment) -> Reason:
    text = f"{at.rival.label}'s best answer is {at.reply}; {at.better} was better."
    if at.reply == at.better:
        text = f"{at.rival.label} takes {at.reply}, which was the cell to play."
    return _reason(at, Kind.LINE, text, 0)


def _remedy(at: Punishment) -> str:
    return "Playing there first" if at.reply == at.better else str(at.better)


# From side to side


def _lets_the_rival_through(at: Punishment) -> bool:
    return at.answered.of(at.rival).has_won and not at.instead.of(at.rival).across


def ignored_threat(at: Punishment) -> Reason | None:
    region = at.before.must_play
    if region & at.bit(at.played) or not 0 < region.bit_count() <= _MOST_FORCED_CELLS:
        return None
    if not _lets_the_rival_through(at):
        return None
    text = f"{at.mover.label} had to play at {listed(at.board.cells_in(region), 'or')}."
    text += f" After {at.reply}, {at.rival.label} can no longer be stopped."
    return _reason(at, Kind.MUST_PLAY, text, region)


def open_road(at: Punishment) -> Reason | None:
    if not _lets_the_rival_through(at):
        return None
    text = (
        f"After {at.reply}, {at.rival.label} can no longer be stopped. {_remedy(at)} blocks that."
    )
    return _reason(at, Kind.BLOCK, text, at.answered.of(at.rival).across[0].carrier)


def missed_win(at: Punishment) -> Reason | None:
    links = at.instead.of(at.mover)
    if not links.has_won or at.answered.of(at.mover).across:
        return None
    carrier = links.across[0].carrier | at.bit(at.better)
    text = f"After {at.better}, {at.mover.label} could no longer have been stopped."
    return _reason(at, Kind.MISSED_WIN, f"{text} Now {at.rival.label} has {at.reply}.", carrier)


# Stones that do nothing


def dead_stone(at: Punishment) -> Reason | None:
    played, captured = at.bit(at.played), at.before.captured(at.rival)
    if played & at.before.dead:
        text = f"{at.played} was a dead cell: no stone there can change who wins."
        return _reason(at, Kind.DEAD, text, played)
    if played & captured:
        text = f"{at.rival.label} can answer {at.played} and make it useless."
        text += f" {at.better} was better."
        return _reason(at, Kind.DEAD, text, captured & at.board.grow(played))
    return None


def killed_stone(at: Punishment) -> Reason | None:
    if not Tactics(place_as(at.before.state, at.rival, at.reply)).dead & at.bit(at.played):
        return None
    text = f"{at.rival.label}'s reply at {at.reply} kills {at.played}"
    return _reason(at, Kind.DEAD, f"{text}: the stone can no longer matter.", at.bit(at.played))


def needless_defence(at: Punishment) -> Reason | None:
    """Both the better move and the reply leave that link alone."""
    found = habits.needless_defence(at.before, at.after, at.played)
    if found is None or {at.better, at.reply}.intersection(found.cells):
        return None
    text = f"{found.text} {at.rival.label} gets to play {at.reply}."
    return Reason(found.kind, text, found.cells, at.line)


def failed_intrusion(at: Punishment) -> Reason | None:
    """The move enters a link of the rival's, and the reply mends it."""
    played, reply = at.bit(at.played), at.bit(at.reply)
    for ends in ends_near(at.before, at.rival, played):
        link = ends.best(at.before)
        if not link or link.key or not link.carrier & played or link.carrier & at.bit(at.better):
            continue
        is_mended = not ends.hold(at.after) and ends.hold(at.answered)
        if is_mended and is_direct(ends, at.before, link.carrier):
            stone, target = ends.named(at.before, played)
            text = f"This cannot cut {stone} from {name_of(target)}: {at.rival.label} answers"
            text += f" at {at.reply}, and is the stronger for it."
            return _reason(at, Kind.INTRUSION, text, link.carrier | reply)
    return None


def needless_answer(at: Punishment) -> Reason | None:
    """The move touches the rival's last stone, and best play leaves that place alone either way."""
    last = at.rivals_last_stone
    if last is None or at.played not in last.around():
        return None
    best_play = at.board.mask([*at.better_line[:3], *at.line[:3:2]])
    if best_play & at.near(last):
        return None
    text = f"There was no need to answer {last} yet. {at.better} was more urgent, and now"
    text += f" {at.rival.label} gets to play {'there' if at.reply == at.better else at.reply}."
    return _reason(at, Kind.NEEDLESS_ANSWER, text, 0)


def missed_answer(at: Punishment) -> Reason | None:
    """The move leaves the rival's last stone alone, and best play goes on there either way."""
    if (last := at.rivals_last_stone) is None:
        return None
    best_play = at.bit(at.better) | at.bit(at.reply)
    if best_play & ~at.near(last) or at.near(at.played) & (best_play | at.bit(last)):
        return None
    text = f"{last} needed an answer, at {at.better}. Now {at.rival.label} follows it up"
    text += " there." if at.reply == at.better else f" at {at.reply}."
    return _reason(at, Kind.MISSED_ANSWER, text, 0)


def close_block(at: Punishment) -> Reason | None:
    found = habits.close_block(at.before.state, at.played, at.reply, at.better)
    return found and Reason(found.kind, found.text, found.cells, at.line)


def slow_move(at: Punishment) -> Reason | None:
    found = habits.slow_move(at.before, at.played)
    return found and Reason(found.kind, found.text, found.cells, at.line)


def edge_stone(at: Punishment) -> Reason | None:
    """On an open board, a lone stone by the edge where the better move is further in."""
    board, stones = at.board, sum(at.before.state.masks)
    played, better = (min(s.row_of(board, cell) for s in Side) for cell in (at.played, at.better))
    is_alone = not at.near(at.played) & stones
    if not (is_alone and played <= 2 < better and 5 * stones.bit_count() < len(board.cells)):
        return None
    text = f"A lone stone by the edge does little this early in the game. {at.better} does more."
    return _reason(at, Kind.EDGE, text, at.bit(at.played))


# Ladders


def _ladder_cells(at: Punishment, ladder: Ladder) -> int:
    named = (ladder.head, ladder.escape, ladder.fork, ladder.obstacle)
    return at.board.mask([*ladder.pushes, *filter(None, named)])


def failed_ladder(at: Punishment) -> Reason | None:
    """The move pushes a ladder that gets nowhere, and the reply is its block."""
    for ladder in at.after.ladders(at.mover):
        is_pushed = ladder.head == at.played and ladder.blocks[0] == at.reply
        if is_pushed and ladder.must_block and not ladder.link:
            end = ladder_ending(ladder) if ladder.obstacle else "has no escape"
            text = f"This pushes a {ORDINALS[ladder.row]}-row ladder that {end}."
            text += f" {at.better} was better."
            return _reason(at, Kind.LADDER, text, _ladder_cells(at, ladder), ladder.moves)
    return None


def allowed_ladder(at: Punishment) -> Reason | None:
    """The link that the reply makes is a ladder with an escape."""
    if not at.cause or at.cause.change.is_cut or at.cause.preparation:
        return None
    for ladder in at.answered.ladders(at.rival):
        is_that_link = ladder.side is at.cause.change.ends.target and ladder.link
        if is_that_link and at.reply in (ladder.head, ladder.escape, ladder.fork):
            text = f"After {at.reply}, {at.rival.label}'s ladder {ladder_ending(ladder)}."
            if at.reply == ladder.escape:
                text = f"{at.reply} gives {at.rival.label}'s ladder from {ladder.head} an escape."
            text += f" {_remedy(at)} prevents that."
            line = [at.reply, *(ladder.moves if ladder.must_block else ())]
            return _reason(at, Kind.LADDER, text, _ladder_cells(at, ladder), line)
    return None


# Links


def decided_link(at: Punishment) -> Reason | None:
    if at.cause is None:
        return None
    (ends, carrier, is_cut), reply = at.cause.change, at.bit(at.reply)
    kind, text = _cut(at, at.cause) if is_cut else _joined(at, at.cause)
    if _lets_the_rival_through(at):
        text += ", and can no longer be stopped"
    if carrier.bit_count() > _MOST_CELLS_SHOWN:
        carrier &= at.near(at.reply)
    stones = (end for end in ends.named(at.after, reply) if isinstance(end, Cell))
    return _reason(at, kind, f"{text}. {_answer(at, at.cause)}.", carrier | at.board.mask(stones))


def _cut(at: Punishment, cause: Cause) -> tuple[Kind, str]:
    ends, rival = cause.change.ends, at.rival.label
    stone, far = ends.named(at.after, at.bit(at.reply))
    for shape in intrusions(at.before.state):
        is_that_link = at.bit(shape.stone) & ends.stones and at.reply in shape.gaps
        if is_that_link and shape.other and at.bit(shape.other) & ends.stones:
            what = f"the bridge from {shape.stone} to {shape.other}"
            return Kind.BRIDGE, f"This leaves {what} open, and {rival} cuts it at {at.reply}"
        if is_that_link and not shape.other and Side.of(at.mover)[shape.side] is far:
            assert at.before.state.last_cell
            carrier = at.board.mask([*shape.gaps, at.before.state.last_cell])
            named = shape_of(at.board, at.bit(shape.stone), carrier, to_a_side=True)
            what = f"{shape.stone}'s {named.name if named else 'edge template'}"
            return Kind.TEMPLATE, f"This leaves {what} open, and {rival} cuts it at {at.reply}"
    return Kind.CUT, f"{rival} cuts {stone} from {name_of(far)} at {at.reply}"


def _joined(at: Punishment, cause: Cause) -> tuple[Kind, str]:
    (ends, carrier, _), reply = cause.change, at.bit(at.reply)
    stone, far = ends.named(at.after, reply)
    text = f"{at.rival.label} connects {stone} to {name_of(far)} with {at.reply}"
    links, to_a_side = at.answered.of(at.rival), isinstance(far, Side)
    shape = shape_of(at.board, links.own, carrier & ~reply, to_a_side)
    if shape and len(shape.cells(".")) > 2:
        return Kind.BLOCK, f"{text}, by {shape.in_words}"
    ways = [way for way in links.between(ends.group, ends.target) if not way.carrier & ~carrier]
    threats = double_threat(ways)
    # A reply that touches neither end needs that said, even where its two ways make a bridge.
    is_apart = not at.board.grow(reply) & ends.stones
    if threats and (is_apart or not at.board.grow(threats[0].key) & threats[1].key):
        return Kind.DOUBLE_THREAT, f"{text}, by a double threat"
    return Kind.BLOCK, text + _heading(at, ends)


def _heading(at: Punishment, ends: Ends) -> str:
    """The side that two groups reach by being joined, or else the one that they still lack."""
    if isinstance(ends.target, Side) or _lets_the_rival_through(at):
        return ""
    before, after, sides = at.after.of(at.rival), at.answered.of(at.rival), Side.of(at.rival)
    had = [s for s in sides if before.holds(ends.group, s) or before.holds(ends.target, s)]
    have = [side for side in sides if after.holds(ends.group, side)]
    if gained := [side for side in have if side not in had]:
        return f", and both to {name_of(gained[0])}"
    return f", on the way to {name_of(sides[have[0] is sides[0]])}" if len(have) == 1 else ""


def _answer(at: Punishment, cause: Cause) -> str:
    is_cut = cause.change.is_cut
    if cause.preparation:
        answer = at.better_line[2 * cause.preparation]
        if answer == at.reply:
            return f"Once {at.better} is answered, there is still time for {answer}"
        # Naming the better move as well could make five cells.
        return f"The better move leaves time to {'guard' if is_cut else 'block'} it at {answer}"
    if not at.is_settled(cause.change):
        return f"After {at.better}, that would not work"
    if not is_cut:
        return f"{_remedy(at)} blocks that"
    if not at.stand_in(cause.change.ends):
        return f"{_remedy(at)} keeps the link"
    # The link is from the stone played, which the better move would not have kept.
    if at.better == at.reply:
        return "That was the cell to play"
    return f"{at.better} would have stayed connected"


def delayed_link(at: Punishment) -> Reason | None:
    """The refutation takes the better cell, after forcing moves that leave its link alone."""
    if at.better not in at.line[2:5:2]:
        return None
    later = Punishment(at.tactics, at.before.state, at.played, [at.better], [at.better])
    forcing = at.board.mask(at.line[: at.line.index(at.better)])
    if not later.cause or later.cause.change.carrier & forcing:
        return None
    found = decided_link(later)
    return found and replace(
        found, text=f"Later, {found.text}".replace(" This", " this"), line=at.line
    )


def blocked_attempt(at: Punishment) -> Reason | None:
    """The move sets out for a side or for a new group, and the reply beside it ends that."""
    if at.reply not in at.played.around():
        return None
    made = joins(at.before, at.after, at.played)
    if any(not isinstance(each.ends.target, Side) for each in made):
        return None
    for change in sorted(at.needed_changes, key=at.needed_changes.__getitem__, reverse=True):
        named = change.ends.named(at.after, at.bit(at.reply))
        far = named[named[0] == at.played]
        if change.is_cut and at.played in named and _sets_out(at, change.ends):
            text = f"This heads for {name_of(far)}, but {at.rival.label} simply blocks at"
            text += f" {at.reply}. {at.better} was better."
            return _reason(at, Kind.EMPTY_THREAT, text, change.carrier)
    return None


def _sets_out(at: Punishment, ends: Ends) -> bool:
    if isinstance(side := ends.target, Side):
        near = at.near(at.played) & at.after.of(at.mover).own
        rows = (side.row_of(at.board, cell) for cell in at.board.cells_in(ends.group | near))
        return side.row_of(at.board, at.played) == min(rows)
    kept = ends.without(at.bit(at.played))
    return not (kept and kept.best(at.before))


# The first that speaks gives the reason.
DETECTORS: tuple[Callable[[Punishment], Reason | None], ...] = (
    ignored_threat, dead_stone, needless_defence, failed_ladder, allowed_ladder, decided_link,
    missed_win, open_road, close_block, killed_stone, failed_intrusion, blocked_attempt,
    delayed_link, slow_move, edge_stone, needless_answer, missed_answer,
)  # fmt: skip
