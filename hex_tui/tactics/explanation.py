"""A position explained within a time that nobody notices."""

import time
from dataclasses import dataclass

from hex_tui.engine import Board, Cell, GameState, HexError, OffBoard
from hex_tui.tactics import words
from hex_tui.tactics.ladders import Ladder
from hex_tui.tactics.position import COLOURS, Link, Tactics
from hex_tui.tactics.stopping import Stop


@dataclass(frozen=True, slots=True)
class Explanation:
    """Of one group if a stone was named, and else of the whole position."""

    links: tuple[Link, ...]
    ladders: tuple[Ladder, ...]
    # Where the rival could break one of the group's links to a side.
    weak_points: tuple[Cell, ...]
    must_play: tuple[Cell, ...]
    dead: tuple[Cell, ...]
    # What there is room for beside a board, and then all that there is to say.
    brief: tuple[str, ...]
    sentences: tuple[str, ...]


def _time_limit(board: Board) -> Stop:
    """Short of 0.2 s on 13x13 and 1 s on 19x19, since the answer is put together after it.

    It counts this thread's own time, so that a busy machine gives the same answer.
    """
    deadline = time.thread_time() + min(0.8, max(0.16, 0.16 * (len(board.cells) / 169) ** 2))
    return lambda: time.thread_time() >= deadline


def explain(state: GameState, stone: Cell | None = None, stop: Stop | None = None) -> Explanation:
    """Raises a `HexError` for another variant, or a cell that holds no stone."""
    board = state.board
    tactics = Tactics(state, stop or _time_limit(board))
    weak: list[Cell] = []
    if stone is None:
        brief, links = tuple(words.outlook(tactics)), tactics.links()
        ladders = [ladder for colour in COLOURS for ladder in tactics.ladders(colour)]
        said = list(words.about_position(tactics, links)) or ["Nothing is connected or forced yet."]
    elif stone not in board:
        raise OffBoard(f"{stone} is not on this board ({board.label})")
    elif (colour := state.stone_at(stone)) is None:
        raise HexError(f"there is no stone on {stone}")
    else:
        links, group = tactics.links(stone), tactics.of(colour).group_at(board.bits[stone])
        ladders = [each for each in tactics.ladders(colour) if board.bits[each.head] & group]
        brief = tuple(words.about_group(tactics, stone, [x for x in links if x.is_telling]))
        said = [*words.about_group(tactics, stone, links), *words.outlook(tactics)]
        for link in links:
            if link.key and not isinstance(link.target, Cell):
                weak += words.weak_points(tactics, link)
    must_play, dead = (tuple(board.cells_in(cells)) for cells in (tactics.must_play, tactics.dead))
    return Explanation(
        tuple(links), tuple(ladders), tuple(weak), must_play, dead, brief, tuple(said)
    )
