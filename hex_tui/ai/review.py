"""Reviews a game: a fast search of each position, and a full one where a move seems to cost.

The work is counted in visits and in the solver's nodes, so a game always gets the same review.
A move and its better alternative get searches of the same length before either is believed.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from hex_tui.ai.analyser import Analyser, ignore, with_proof, with_swap
from hex_tui.ai.blame import log_odds, suspects
from hex_tui.ai.evaluator import Effort
from hex_tui.ai.explainer import Explainer
from hex_tui.ai.network import default_network, move_priors
from hex_tui.ai.parallel import ParallelAnalyser
from hex_tui.ai.reports import Analysis, Hint, Review, is_opening, move_between
from hex_tui.ai.runs import habits_in
from hex_tui.ai.searchers import SMALL_BOARD_CELLS, SOLVER_CAPACITY, Searchers
from hex_tui.engine import Board, Cell, GameState, new_game
from hex_tui.solver import Proof, Solver
from hex_tui.tactics.merits import why_good
from hex_tui.tactics.stopping import Stop, Stopped, never

# The solver is tried where the search gives one side at least this chance.
_WORTH_PROVING = 0.9
# Going back through a game, it is given up after failing this many times in a row.
_MOST_FAILURES = 6
_TINY_BOARD_CELLS, _TINY_VISITS = 25, 70
_MIN_FULL_VISITS = 4
# The rest of a time limit goes on proofs and reasons.
_SEARCH_SHARE = 0.7
# The share of the work that is done after the fast searches, and after the proofs.
_SEARCHED, _PROVED = 0.45, 0.6


class Budget(NamedTuple):
    """The visits of one review's searches, as in `Effort`, and the nodes of each proof."""

    fast_visits: int
    full_visits: int
    visits_per_position: float
    solver_nodes: int
    # The least for the position in which the better move is chosen.
    best_move_visits: int = 0

    @classmethod
    def usual(cls, board: Board, effort: Effort) -> "Budget":
        cells, full = len(board.cells), effort.full_visits
        nodes = 10**9 if cells <= _TINY_BOARD_CELLS else 300 if cells <= SMALL_BOARD_CELLS else 12
        # A position takes the solver longer on a larger board.
        nodes = round(nodes * min(1.0, 169 / cells))
        # Where a hint is a full search, the better move is the very one that it gives.
        best_move = full if effort.hint_visits == full else 0
        return cls(effort.fast_visits, full, effort.visits_per_position, nodes, best_move)

    def scaled(self, factor: float) -> "Budget":
        return Budget(
            max(1, round(self.fast_visits * factor)),
            max(2, round(self.full_visits * factor)),
            self.visits_per_position * factor,
            self.solver_nodes if self.solver_nodes >= 10**9 else round(self.solver_nodes * factor),
        )

    def shared_among(self, suspects: int, positions: int) -> "Budget":
        """A suspect move needs a search before it, after it and after the better move."""
        searches = suspects + min(2 * suspects, positions)
        each = self.visits_per_position * max(3, positions) / max(1, searches)
        return self._replace(full_visits=round(min(self.full_visits, max(_MIN_FULL_VISITS, each))))


class Reviewer:
    def __init__(self, threads: int = 1, searchers: Searchers | None = None) -> None:
        """`searchers` must search on one thread. `threads` cores share out the positions."""
        self._analyser, self._threads = Analyser(searchers), threads

    def review(
        self,
        states: Sequence[GameState],
        stop: Stop = never,
        progress: Callable[[float], None] = ignore,
        analyses: Sequence[Analysis] = (),
        seconds: float | None = None,
    ) -> Review:
        """Empty if stopped. With `seconds` it takes about that long, and may not repeat.

        Given the `analyses` of an outside engine, it only judges and explains.
        """
        with (
            suppress(Stopped),
            closing(ParallelAnalyser(self._analyser, self._threads)) as parallel,
        ):
            budget = self._budget_for(states, seconds)
            # Our estimates of further replies could not be compared with another engine's.
            visits = 0 if analyses else 2 * budget.fast_visits
            analyses = analyses or _GameAnalysis(states, parallel, budget, stop).run(progress)
            points = suspects(states, analyses)
            explainer = Explainer(states, analyses, parallel, visits, stop)
            sure = tuple(explainer.explained(point) for point in points if point.is_sure)
            blamed = {(point.index,) for point in sure}
            return Review(
                tuple(analyses),
                sure,
                tuple(point for point in points if not point.is_sure),
                tuple(each for each in habits_in(states, analyses) if each.indices not in blamed),
            )
        return Review()

    def hint(self, state: GameState, stop: Stop = never) -> Hint | None:
        """None if stopped."""
        with suppress(Stopped):
            effort = self._effort(state)
            budget = Budget.usual(state.board, effort)._replace(full_visits=effort.hint_visits)
            game = _GameAnalysis([state], ParallelAnalyser(self._analyser, 1), budget, stop)
            game.search_fully([state])
            if game.analysis_of(state).proved is state.to_move:
                # Of several winning moves, this picks the one that a review would.
                game.check_better_moves([state])
            move, is_classic = game.analysis_of(state).advice, state.rules.variant.is_classic
            can_say = isinstance(move, Cell) and is_classic and not is_opening(state)
            why = why_good(state, move) if can_say and isinstance(move, Cell) else None
            return Hint(game.analysis_of(state), why)
        return None

    def _effort(self, state: GameState) -> Effort:
        """The variants' playouts are measured in evaluations of the built-in network."""
        network = self._analyser.network if state.rules.variant.is_classic else default_network()
        effort = network.effort(state.board)
        if state.rules.variant.is_classic and len(state.board.cells) <= _TINY_BOARD_CELLS:
            # The solver proves every position there, and the search only orders the moves.
            return effort._replace(
                fast_visits=min(_TINY_VISITS, effort.fast_visits),
                full_visits=min(_TINY_VISITS, effort.full_visits),
                hint_visits=min(_TINY_VISITS, effort.hint_visits),
            )
        return effort

    def _budget_for(self, states: Sequence[GameState], seconds: float | None) -> Budget:
        usual = Budget.usual(states[0].board, self._effort(states[0]))
        if seconds is None:
            return usual
        sample, count = states[(len(states) - 1) // 2], max(2, usual.fast_visits // 4)
        started = time.monotonic()
        self._analyser.fixed_search(sample, count)
        each = max(1e-5, time.monotonic() - started) / count
        visits = (usual.fast_visits + usual.visits_per_position) * len(states)
        return usual.scaled(seconds * _SEARCH_SHARE / (each * visits))


class _GameAnalysis:
    """One review's searches and proofs. Each method may raise `Stopped`."""

    def __init__(
        self, states: Sequence[GameState], parallel: ParallelAnalyser, budget: Budget, stop: Stop
    ) -> None:
        self._states, self._parallel = states, parallel
        self._budget, self._stop = budget, stop
        is_small = len(states[0].board.cells) <= SMALL_BOARD_CELLS
        self._solver = Solver(None if is_small else move_priors, SOLVER_CAPACITY)
        self._is_small = is_small
        self._estimates: dict[GameState, Analysis] = {}
        self._proofs: dict[GameState, Proof] = {}
        # The visits of each full search so far.
        self._visits: dict[GameState, int] = {}
        self._progress: Callable[[float], None] = ignore
        self._done = _PROVED

    def run(self, progress: Callable[[float], None]) -> list[Analysis]:
        states, checked, self._progress = self._states, set[int](), progress
        searches = self._parallel.search(states, self._budget.fast_visits, self._stop)
        for done, found in enumerate(searches):
            self._estimates.update([found])
            progress(_SEARCHED * (done + 1) / len(states))
        self._prove_backwards()
        progress(_PROVED)
        while True:
            analyses = [self.analysis_of(state) for state in states]
            fresh = [
                point.index for point in suspects(states, analyses) if point.index not in checked
            ]
            if not fresh:
                return analyses
            if not checked:
                self._budget = self._budget.shared_among(len(fresh), len(states))
            checked.update(fresh)
            self.search_fully((states[index] for index in fresh), self._budget.best_move_visits)
            self.search_fully(states[index + 1] for index in fresh)
            self.check_better_moves([states[index] for index in fresh])

    def analysis_of(self, state: GameState) -> Analysis:
        analysis = self._estimates[state]
        if proof := self._proofs.get(state):
            analysis = with_proof(analysis, proof)
        if state.rules.variant.is_classic and (state.can_swap or is_opening(state)):
            analysis = replace(with_swap(analysis) if state.can_swap else analysis, fair=self._fair)
        return analysis

    @cached_property
    def _fair(self) -> float:
        """A strong network sees no even first move, so the fair ones are those nearest to even."""
        board = self._states[0].board
        empty = new_game((board.columns, board.rows))
        if empty not in self._estimates:
            self._estimates.update(self._parallel.search([empty], 1, self._stop))
        return max(abs(log_odds(each.chance)) for each in self._estimates[empty].candidates)

    def search_fully(self, states: Iterable[GameState], least: int = 0) -> None:
        count = max(least, self._budget.full_visits)
        new = [state for state in dict.fromkeys(states) if self._visits.get(state, 0) < count]
        self._visits.update(dict.fromkeys(new, count))
        left = 1 - self._done
        for found in self._parallel.search(new, count, self._stop):
            self._estimates.update([found])
            # Nobody knows how many rounds will follow, so each takes half of what is left.
            self._done += left / 2 / len(new)
            self._progress(self._done)
        for state in reversed(new):
            self._prove(state)

    def check_better_moves(self, states: list[GameState]) -> None:
        """The best move of a search is its luckiest, so it is searched again on its own."""
        moves = {state: self._estimates[state].advice for state in states}
        after = {
            state: state.play(move)
            for state, move in moves.items()
            if isinstance(move, Cell) and state.rules.variant.is_classic and not is_opening(state)
        }
        self.search_fully(after.values())
        for state, following in after.items():
            analysis, reply = self._estimates[state], self.analysis_of(following)
            chance = min(analysis.chance, reply.chance_of(analysis.mover))
            capped = tuple(replace(c, chance=min(c.chance, chance)) for c in analysis.candidates)
            self._estimates[state] = replace(analysis, chance=chance, candidates=capped)
            self._inherit(state, following)

    def _prove_backwards(self) -> None:
        """What is proved of later positions makes the earlier ones quick."""
        failures, following = 0, None
        for state in reversed(self._states):
            if following:
                self._inherit(state, following)
            if failures < _MOST_FAILURES and self._is_worth_proving(state):
                failures = 0 if self._prove(state) else failures + 1
            following = state

    def _inherit(self, state: GameState, following: GameState) -> None:
        """A move that leaves a proved win is a winning move."""
        move, proof = move_between(state, following), self._proofs.get(following)
        winner = proof.winner if proof else following.winner
        if isinstance(move, Cell) and winner is state.to_move and self._can_prove(state):
            assert winner is not None
            self._proofs[state] = Proof(winner, move)

    def _can_prove(self, state: GameState) -> bool:
        return state.rules.variant.is_classic and not state.outcome and not is_opening(state)

    def _is_worth_proving(self, state: GameState) -> bool:
        is_lopsided = abs(self._estimates[state].chance - 0.5) >= _WORTH_PROVING - 0.5
        return self._can_prove(state) and (self._is_small or is_lopsided)

    def _prove(self, state: GameState) -> bool:
        if state not in self._proofs and self._is_worth_proving(state):
            spent = self._solver.after_nodes(self._budget.solver_nodes)
            if proof := self._solver.prove(state, lambda: spent() or self._stop()):
                self._proofs[state] = proof
        return state in self._proofs
