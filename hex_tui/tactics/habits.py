"""The shapes of a beginner's errors. Whether such a move cost anything is for the review to say."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from hex_tui.engine import Cell, Colour, GameState
from hex_tui.tactics.changes import ends_near, is_direct
from hex_tui.tactics.connections import Side
from hex_tui.tactics.position import Tactics
from hex_tui.tactics.reasons import Kind, Reason
from hex_tui.tactics.shapes import shape_of
from hex_tui.tactics.words import name_of

FEWEST_PUSHES = 3
# Nearer to the side, a block has to touch the stone.
_ROOM_TO_GO_ROUND = 4


def _bridges(stone: Cell) -> Iterator[tuple[Cell, Cell, Cell]]:
    """Each far end, with its two gaps."""
    around = stone.around()
    for one, other in zip(around, around[1:] + around[:1]):
        yield Cell(*(a + b - at for a, b, at in zip(one, other, stone))), one, other


def _is_free(state: GameState, *cells: Cell) -> bool:
    return all(state.board.bits.get(cell, 0) & state.empty_mask for cell in cells)


def _touching(state: GameState, cell: Cell, colour: Colour) -> list[Cell]:
    return [near for near in state.board.neighbours(cell) if state.stone_at(near) is colour]


def needless_defence(before: Tactics, after: Tactics, played: Cell) -> Reason | None:
    """The move fills a link that was safe, and joins nothing new."""
    state, board, bit = before.state, before.board, before.board.bits[played]
    assert state.to_move is not None
    everything = list(ends_near(before, state.to_move, bit))
    if any(ends.hold(after) and not ends.hold(before) for ends in everything):
        return None
    links = ((ends.best(before), ends) for ends in everything)
    filled = [
        (link.carrier, ends)
        for link, ends in links
        if link and not link.key and link.carrier & bit and is_direct(ends, before, link.carrier)
    ]
    if not filled:
        return None
    carrier, ends = min(filled, key=lambda each: each[0].bit_count())
    stone, target = ends.named(before, bit)
    shape = shape_of(board, state.masks[state.to_move], carrier, isinstance(target, Side))
    text = f"{stone} was already connected to {name_of(target)}"
    text += f" by {shape.in_words}" if shape else ""
    is_an_answer = state.last_cell and board.grow(board.bits[state.last_cell]) & carrier
    text += ", so there was no threat to answer." if is_an_answer else ", so this wastes a move."
    return Reason(Kind.WASTED, text, tuple(board.cells_in(carrier)))


def slow_move(before: Tactics, played: Cell) -> Reason | None:
    """The move only adds to one stone, with no rival beside it and room for a bridge."""
    state, board = before.state, before.board
    assert state.to_move is not None
    own, links = _touching(state, played, state.to_move), before.of(state.to_move)
    if len(own) != 1 or _touching(state, played, state.to_move.rival):
        return None
    [stone] = own
    others = links.own & ~links.group_at(board.bits[stone])
    if any(board.bits.get(far, 0) & others for far, *_ in _bridges(played)):
        return None
    for side in Side.of(state.to_move):
        row = side.row_of(board, stone)
        if side.row_of(board, played) < row > 3 and not links.holds(board.bits[stone], side):
            for far, *gaps in _bridges(stone):
                if side.row_of(board, far) == row - 2 and _is_free(state, far, *gaps):
                    text = (
                        f"A solid move is slow. A bridge from {stone} to {far} goes twice as far,"
                    )
                    return Reason(Kind.SLOW, f"{text} and cannot be cut.", (stone, far, *gaps))
    return None


def close_block(state: GameState, played: Cell, reply: Cell, better: Cell | None) -> Reason | None:
    """A lone stone is put right in front of the rival's last one, and the reply goes round it."""
    board, stone = state.board, state.last_cell
    assert state.to_move is not None
    if stone is None or played not in stone.around() or better in stone.around():
        return None
    # An intrusion into a bridge is no block, however close.
    ends = (far for far, *gaps in _bridges(stone) if played in gaps and _is_free(state, *gaps))
    if any(far in board and state.stone_at(far) is state.to_move.rival for far in ends):
        return None
    after = state.play(played)
    bridged = (far for far, *gaps in _bridges(stone) if _is_free(after, *gaps))
    if _touching(state, played, state.to_move) or reply not in (*stone.around(), *bridged):
        return None
    for side in Side.of(state.to_move.rival):
        row = side.row_of(board, stone)
        is_ahead = max(side.row_of(board, played), side.row_of(board, reply)) < row
        if is_ahead and row >= _ROOM_TO_GO_ROUND:
            text = f"A block right beside {stone} is too close:"
            text += (
                f" {state.to_move.rival.label} steps round it at {reply}. Block from further off"
            )
            is_a_block = better and side.row_of(board, better) < row - 1
            text += f", as at {better}." if is_a_block else "."
            return Reason(Kind.CLOSE_BLOCK, text, (stone, reply))
    return None


def close_answers(states: Sequence[GameState]) -> Iterator[list[int]]:
    """The runs of moves beside the rival's last stone that begin with a block too close."""
    for first in (0, 1):
        turns = range(first, len(states) - 1, 2)
        for is_beside, run in groupby(turns, lambda index: _is_beside(*states[index : index + 2])):
            moves = list(run) if is_beside else []
            blocks = [index for index in moves if _can_be_passed(*states[index : index + 2])]
            moves = [index for index in moves if blocks and index >= blocks[0]]
            is_passed = all(_is_beside_own(states, index) for index in moves[:FEWEST_PUSHES])
            if len(moves) >= FEWEST_PUSHES and (is_passed or len(blocks) >= FEWEST_PUSHES):
                yield moves


def _is_beside(state: GameState, following: GameState) -> bool:
    stone, move = state.last_move, following.last_move
    return isinstance(stone, Cell) and move in stone.around()


def _is_beside_own(states: Sequence[GameState], index: int) -> bool:
    """Whether the rival steps on from their stone, and to a cell that touches the block."""
    moves = [state.last_move for state in states[index : index + 3]]
    return len(moves) == 3 and all(
        isinstance(m, Cell) and moves[2] in m.around() for m in moves[:2]
    )


def _can_be_passed(state: GameState, following: GameState) -> bool:
    stone, played = state.last_cell, following.last_cell
    assert stone and played
    free = (cell for cell in stone.around() if _is_free(following, cell))
    return any(close_block(state, played, cell, None) for cell in free)


def failed_ladders(states: Sequence[GameState]) -> Iterator[list[int]]:
    """The runs of pushes that never reach the side, each as the indices of their positions."""
    for first in (0, 1):
        turns = range(first, len(states) - 2, 2)
        for track, run in groupby(turns, lambda index: _track_pushed(states, index)):
            pushes = list(run)
            if track and len(pushes) >= FEWEST_PUSHES:
                end, head = states[pushes[-1] + 2], states[pushes[-1] + 1].last_cell
                assert head
                if not _escapes(Tactics(end), head, track[0]):
                    yield pushes


def _track_pushed(states: Sequence[GameState], index: int) -> tuple[Side, int] | None:
    """The side and the row, if the next stone extends a chain and is blocked on the row below."""
    state, pushed, blocked = states[index : index + 3]
    push, block, mover = pushed.last_move, blocked.last_move, state.to_move
    if not (isinstance(push, Cell) and isinstance(block, Cell) and mover is not None):
        return None
    if block not in push.around() or blocked.stone_at(block) is not mover.rival:
        return None
    for side in Side.of(mover):
        row = side.row_of(state.board, push)
        below = [c for c in state.board.neighbours(push) if side.row_of(state.board, c) < row]
        is_shut = all(blocked.stone_at(cell) is mover.rival for cell in below)
        if block in below and is_shut and _touching(state, push, mover):
            return side, row
    return None


def _escapes(tactics: Tactics, head: Cell, side: Side) -> bool:
    colour = Colour(side.value[0])
    own = (ladder for ladder in tactics.ladders(colour) if ladder.side is side)
    link = tactics.of(colour).best(tactics.board.bits[head], side)
    return bool(link) or any(ladder.link for ladder in own)
