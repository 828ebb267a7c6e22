"""The solver's public face: game states in, proved results out."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from hex_tui.engine import Board, Cell, Colour, GameOver, GameState, InvalidRules, Rules, Seat
from hex_tui.engine.variants import VARIANTS
from hex_tui.solver.finishing import quickest_win, stubborn_moves
from hex_tui.solver.search import Position, Search, after
from hex_tui.tactics.stopping import Stop, Stopped, never

Priors = Callable[[GameState], Mapping[Cell, float]]

DEFAULT_CAPACITY = 40_000


@dataclass(frozen=True, slots=True)
class Solution:
    """Who wins, and every winning move of the player to move, in reading order."""

    winner: Colour
    winning_moves: tuple[Cell, ...]


@dataclass(frozen=True, slots=True)
class Proof:
    """Who wins, and a quick way to do so if that is the player to move."""

    winner: Colour
    move: Cell | None


@dataclass(frozen=True, slots=True)
class Findings:
    """What has been proved so far: the winner, if known, and moves of the player to move."""

    winner: Colour | None = None
    winning_moves: tuple[Cell, ...] = ()
    losing_moves: tuple[Cell, ...] = ()
    complete: bool = False


class Solver:
    """Proves who wins standard Hex, ignoring the swap. For one thread at a time.

    `priors` weighs the moves of a position, and affects only the order in which they are tried.
    The table holds at most `capacity` positions and as many proofs for each colour (fewer above
    7x7, where each is larger), and is kept from call to call until the board changes shape.
    Other variants raise `InvalidRules`.
    """

    def __init__(self, priors: Priors | None = None, capacity: int = DEFAULT_CAPACITY) -> None:
        self._priors = priors
        self._capacity = capacity
        self._search: Search | None = None

    @property
    def nodes(self) -> int:
        """How many positions have been examined on the current board."""
        return self._search.nodes if self._search else 0

    def after_nodes(self, count: int) -> Stop:
        """A `stop` that allows this many more positions, and so is the same on every machine."""
        limit = self.nodes + count
        return lambda: self.nodes > limit

    def solve(self, state: GameState, stop: Stop = never) -> Solution | None:
        """The winner and all winning moves, or None if `stop()` turned true first."""
        found = self.examine(state, stop)
        if found.winner is None or not found.complete:
            return None
        return Solution(found.winner, found.winning_moves)

    def examine(
        self,
        state: GameState,
        stop: Stop = never,
        progress: Callable[[Findings], None] = lambda findings: None,
    ) -> Findings:
        """`solve`, reporting each step, and keeping what it has if `stop()` turns true."""
        search = self._search_for(state)
        if state.outcome:
            return Findings(state.outcome.winner, complete=True)
        board, position, empty = state.board, _position(state), state.empty_mask
        mover, found = Colour(position[2]), Findings()
        with suppress(Stopped):
            node = search.decide(position, stop)
            if node.winner != mover:
                return Findings(mover.rival, (), tuple(board.cells_in(empty)), complete=True)
            winning, losing = quickest_win(search, node, stop), 0

            def so_far() -> Findings:
                wins, losses = (tuple(board.cells_in(cells)) for cells in (winning, losing))
                return Findings(mover, wins, losses, complete=winning | losing == empty)

            progress(found := so_far())
            for move in search.weigh(position, empty, stop)[1]:
                if not move & (winning | losing):
                    child = search.decide(after(position, move), stop)
                    if child.winner == mover:
                        winning |= move
                    else:
                        losing |= move | empty & ~child.win.region
                    progress(found := so_far())
        return found

    def prove(self, state: GameState, stop: Stop = never) -> Proof | None:
        """The winner and one winning move, or None if `stop()` turned true first."""
        search = self._search_for(state)
        if state.outcome:
            return Proof(state.outcome.winner, None)
        position = _position(state)
        mover = Colour(position[2])
        try:
            node = search.follow(position, stop)
        except Stopped:
            return None
        if node.winner != mover:
            search.commit(position, mover.rival, node.win)
            return Proof(mover.rival, None)
        return Proof(mover, state.board.cells_in(quickest_win(search, node, stop))[0])

    def best_defence(self, state: GameState, stop: Stop = never) -> Cell:
        """A winning move, or else the most stubborn one; a guess if `stop()` turns true first.

        Raises `GameOver` if the game has ended.
        """
        search = self._search_for(state)
        if state.outcome:
            raise GameOver("the game is over")
        board, position = state.board, _position(state)
        move = next(iter(search.weigh(position, state.empty_mask, never)[1]))
        try:
            node = search.node(position, stop)
            move = next((m for m, _, _ in node.moves if m & node.must_play), move)
            node = search.follow(position, stop)
            if node.winner == position[2]:
                move = quickest_win(search, node, stop)
            else:
                for better in stubborn_moves(search, position, stop):
                    move = better
        except Stopped:
            pass
        return board.cells_in(move)[0]

    def natural_moves(self, state: GameState) -> list[Cell]:
        """The empty cells, the most promising first. A guess, made without any search."""
        search = self._search_for(state)
        if state.outcome:
            return []
        _, weights = search.weigh(_position(state), state.empty_mask, never)
        return [state.board.cells_in(move)[0] for move in weights]

    def _search_for(self, state: GameState) -> Search:
        if not state.rules.variant.is_classic:
            raise InvalidRules(f"the solver cannot play the {state.rules.variant.name} variant")
        if self._search is None or self._search.board is not state.board:
            policy = partial(_ask, self._priors, state.board) if self._priors else None
            capacity = self._capacity * 49 // max(49, len(state.board.cells))
            self._search = Search(state.board, max(1, capacity), policy)
        return self._search


def _position(state: GameState) -> Position:
    return state.masks[Colour.RED], state.masks[Colour.BLUE], int(state.to_move is Colour.BLUE)


def _ask(priors: Priors, board: Board, position: Position) -> dict[int, float]:
    red, blue, mover = position
    rules = Rules(VARIANTS["standard"], board, swap=False)
    played = (red | blue).bit_count()
    state = GameState(rules, (red, blue), (Seat.ONE, Seat.TWO), Colour(mover), played)
    return {board.bits[cell]: weight for cell, weight in priors(state).items()}
