"""The immutable position, and the one way to advance it."""

from dataclasses import dataclass, replace

from hex_tui.engine.board import Board, Cell
from hex_tui.engine.errors import (
    CellOccupied,
    GameOver,
    IllegalMove,
    InvalidRules,
    NotAMove,
    OffBoard,
    SwapNotAllowed,
)
from hex_tui.engine.moves import SWAP, Concede, Ending, Move, Outcome, Swap
from hex_tui.engine.players import Colour, Seat
from hex_tui.engine.variants import Rules

_COLOURS = tuple(Colour)


@dataclass(frozen=True, slots=True, repr=False)
class GameState:
    """A position with its rules and seating. Start from `new_game`."""

    rules: Rules
    masks: tuple[int, ...]
    seating: tuple[Seat, ...]
    to_move: Colour | None = Colour.RED
    moves_played: int = 0
    last_move: Move | None = None
    last_cell: Cell | None = None
    marks: tuple[tuple[Cell, Colour], ...] = ()
    out: tuple[Colour, ...] = ()
    swapped: bool = False
    outcome: Outcome | None = None

    def __repr__(self) -> str:
        stones = (f"{c.label}: {' '.join(map(str, self.stones(c)))}" for c in self.rules.colours)
        return f"<GameState {self.rules.variant.name} {self.board.label}; {'; '.join(stones)}>"

    @property
    def board(self) -> Board:
        return self.rules.board

    @property
    def winner(self) -> Colour | None:
        return self.outcome.winner if self.outcome else None

    @property
    def seat_to_move(self) -> Seat | None:
        return None if self.to_move is None else self.seating[self.to_move]

    @property
    def empty_mask(self) -> int:
        return self.rules.board.everything & ~sum(self.masks)

    @property
    def can_swap(self) -> bool:
        return (
            self.moves_played == 1
            and self.rules.swap
            and self.to_move is Colour.BLUE
            and self.last_cell is not None
            and not self.masks[Colour.BLUE]
            and self.masks[Colour.RED].bit_count() + len(self.marks) == 1
        )

    def seat_of(self, colour: Colour) -> Seat:
        return self.seating[colour]

    def colour_of(self, seat: Seat) -> Colour:
        return Colour(self.seating.index(seat))

    def stone_at(self, cell: Cell) -> Colour | None:
        bit = self.rules.board.bits.get(cell, 0)
        for colour, mask in zip(_COLOURS, self.masks):
            if mask & bit:
                return colour
        return None

    def stones(self, colour: Colour) -> list[Cell]:
        return self.board.cells_in(self.masks[colour])

    def marks_at(self, cell: Cell, colour: Colour) -> int:
        return self.marks.count((cell, colour))

    def legal_moves(self) -> list[Move]:
        """The empty cells, and the swap when it is on offer. Conceding is not listed."""
        if self.outcome:
            return []
        cells = self.board.cells_in(self.empty_mask)
        return [*cells, SWAP] if self.can_swap else [*cells]

    def play(self, move: Move) -> "GameState":
        """Return the position after `move`, or raise an `IllegalMove`."""
        mover = self.to_move
        if mover is None:
            raise GameOver("the game is over")
        if isinstance(move, Cell):
            return self._place(move, mover)
        if isinstance(move, Swap):
            return self._swap()
        if isinstance(move, Concede):
            return self._concede(move, mover)
        raise NotAMove(f"{move!r} is not a Cell, SWAP or Concede")

    def free_bit(self, cell: Cell) -> int:
        """The cell's bit, or an `IllegalMove` if no stone can go there."""
        bit = self.rules.board.bits.get(cell)
        if bit is None:
            raise OffBoard(f"{cell} is not on this board ({self.board.label})")
        if sum(self.masks) & bit:
            raise CellOccupied(f"{cell} is already occupied")
        return bit

    def _place(self, cell: Cell, mover: Colour) -> "GameState":
        rules, masks, marks, out, outcome = self.rules, self.masks, self.marks, self.out, None
        bit = self.free_bit(cell)
        heavy = cell in rules.weights
        if heavy and self.marks_at(cell, mover) + 1 < rules.weights[cell]:
            marks = tuple(sorted((*marks, (cell, mover))))
        else:
            if heavy:
                marks = tuple(mark for mark in marks if mark[0] != cell)
            stones = masks[mover] | bit
            masks = (*masks[:mover], stones, *masks[mover + 1 :])
            outcome = rules.judge(mover, stones, bit)
            if outcome is None and (cut_off := rules.variant.cut_off(rules.board, masks)):
                out += tuple(colour for colour in cut_off if colour not in out)
                outcome = self._last_one_left(out, Ending.CUT_OFF)
        to_move = None if outcome else self._next_after(mover, out)
        return GameState(
            rules, masks, self.seating, to_move, self.moves_played + 1,
            cell, cell, marks, out, self.swapped, outcome,
        )  # fmt: skip

    def _swap(self) -> "GameState":
        if not self.rules.swap:
            raise SwapNotAllowed("this game has no swap rule")
        if not self.can_swap:
            raise SwapNotAllowed("a swap is only possible right after the first stone")
        seating = self.seating[::-1]
        return replace(self, seating=seating, moves_played=2, last_move=SWAP, swapped=True)

    def _concede(self, move: Concede, mover: Colour) -> "GameState":
        if move.colour in self.out or move.colour not in self.rules.colours:
            raise IllegalMove(f"{move.colour.label} is not in this game")
        out = (*self.out, move.colour)
        outcome = self._last_one_left(out, move.reason)
        to_move = self._next_after(mover, out) if mover in out else mover
        return replace(
            self, out=out, outcome=outcome, to_move=None if outcome else to_move, last_move=move
        )

    def _next_after(self, colour: Colour, out: tuple[Colour, ...]) -> Colour:
        colour = _COLOURS[(colour + 1) % len(self.masks)]
        return self._next_after(colour, out) if colour in out else colour

    def _last_one_left(self, out: tuple[Colour, ...], reason: Ending) -> Outcome | None:
        left = [colour for colour in self.rules.colours if colour not in out]
        return Outcome(left[0], reason) if len(left) == 1 else None


def new_game(
    size: int | tuple[int, int] | None = None,
    *,
    variant: str = "standard",
    swap: bool = True,
    seed: int | None = None,
    first: Seat = Seat.ONE,
) -> GameState:
    """An empty board, with the seat `first` playing Red. Raises `InvalidRules`.

    `size` is one length or (columns, rows), and defaults to the variant's own.
    """
    rules = Rules.make(size, variant, swap, seed)
    players = rules.variant.players
    if not 0 <= first < players:
        raise InvalidRules(f"there is no player {first + 1} in a game of {players}")
    seating = tuple(Seat((first + turn) % players) for turn in range(players))
    return GameState(rules, (0,) * players, seating)
