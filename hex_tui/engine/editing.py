"""Changes that records and study positions need and that no player may make."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from hex_tui.engine.board import Cell, rhombus
from hex_tui.engine.errors import GameOver, IllegalMove, OffBoard, SwapNotAllowed
from hex_tui.engine.moves import SWAP, Ending, Outcome
from hex_tui.engine.paths import flood, shortest_chain
from hex_tui.engine.players import Colour
from hex_tui.engine.state import GameState, new_game


def with_turn(state: GameState, colour: Colour) -> GameState:
    """Give `colour` the move, unless the game is over."""
    if state.to_move is colour or state.outcome:
        return state
    if colour in state.out or colour not in state.rules.colours:
        raise IllegalMove(f"{colour.label} is not in this game")
    return replace(state, to_move=colour)


def with_stones(state: GameState, changes: Mapping[Cell, Colour | None]) -> GameState:
    """Set or clear cells, and judge the position afresh."""
    board, masks = state.board, list(state.masks)
    for cell, colour in changes.items():
        if cell not in board:
            raise OffBoard(f"{cell} is not on this board ({board.label})")
        masks = [mask & ~board.bits[cell] for mask in masks]
        if colour is not None:
            if colour not in state.rules.colours:
                raise IllegalMove(f"{colour.label} is not in this game")
            masks[colour] |= board.bits[cell]
    out = state.rules.variant.cut_off(board, tuple(masks))
    left = [colour for colour in state.rules.colours if colour not in out]
    if not left and not any(shortest_chain(board, c, masks[c]) for c in state.rules.colours):
        raise IllegalMove("these stones cut every player off")
    outcome = Outcome(left[0], Ending.CUT_OFF) if len(left) == 1 else None
    for colour in state.rules.colours:
        if chain := shortest_chain(board, colour, masks[colour]):
            group = flood(board, chain, masks[colour])
            outcome = state.rules.variant.connection(state.rules, colour, group)
    to_move = None if outcome else state.to_move if state.to_move in left else left[0]
    marks = tuple(mark for mark in state.marks if mark[0] not in changes)
    return replace(
        state, masks=tuple(masks), marks=marks, out=out, outcome=outcome, to_move=to_move,
        last_move=None, last_cell=None,
    )  # fmt: skip


def position(
    size: int | tuple[int, int],
    red: Iterable[Cell] = (),
    blue: Iterable[Cell] = (),
    to_move: Colour = Colour.RED,
) -> GameState:
    """A position of standard Hex without the swap."""
    stones = dict.fromkeys(red, Colour.RED) | dict.fromkeys(blue, Colour.BLUE)
    return with_turn(with_stones(new_game(size, swap=False), stones), to_move)


def place_as(state: GameState, colour: Colour, cell: Cell) -> GameState:
    """Play a stone out of turn if need be. After the end it is added and the result stands."""
    if state.outcome is None:
        return with_turn(state, colour).play(cell)
    if colour not in state.rules.colours:
        raise IllegalMove(f"{colour.label} is not in this game")
    masks = list(state.masks)
    masks[colour] |= state.free_bit(cell)
    played = state.moves_played + 1
    return replace(state, masks=tuple(masks), moves_played=played, last_move=cell, last_cell=cell)


def pass_as(state: GameState, colour: Colour) -> GameState:
    if state.rules.variant.players != 2:
        raise IllegalMove("only a two-player record can hold a pass")
    played = state.moves_played + 1
    state = replace(state, moves_played=played, last_move=None, last_cell=None)
    return with_turn(state, colour.rival)


def swap_pieces(state: GameState) -> GameState:
    """The swap as online sites play it: the first stone is mirrored and turns blue."""
    if state.outcome:
        raise GameOver("the game is over")
    if not state.can_swap or state.last_cell is None:
        raise SwapNotAllowed("a swap is only possible right after the first stone")
    board = rhombus(state.board.rows, state.board.columns)
    empty = GameState(replace(state.rules, board=board), (0, 0), state.seating, Colour.BLUE, 1)
    return replace(empty.play(state.last_cell.mirrored()), last_move=SWAP)
