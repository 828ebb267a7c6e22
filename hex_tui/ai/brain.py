"""Chooses moves and analyses positions, with the network, the solver or plain playouts."""

import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from hex_tui.ai.levels import STRENGTHS, Level
from hex_tui.ai.network import cell_of, default_network, move_priors, position_of, softmax
from hex_tui.ai.playouts import rank_moves
from hex_tui.ai.reports import Analysis, Candidate
from hex_tui.ai.search import Option, Search
from hex_tui.engine import SWAP, Cell, Colour, GameOver, GameState, Move
from hex_tui.engine.paths import gaps_on_best_paths
from hex_tui.solver import Proof, Solver, Stop, never

# Beyond this expected result the solver is worth a try, and short cuts are safe.
PROMISING, DECIDED = 0.8, 0.97
# Solver tables are sized to keep the worker's memory small.
SOLVER_CAPACITY = 12_000
GAME_ANALYSIS_SECONDS = 22.0


def _until(deadline: float, stop: Stop) -> Stop:
    return lambda: time.monotonic() >= deadline or stop()


def _distance(state: GameState, colour: Colour) -> tuple[int, int]:
    return gaps_on_best_paths(state.board, colour, state.masks[colour], state.empty_mask)


def _is_opening(state: GameState) -> bool:
    return state.rules.swap and not state.moves_played and not any(state.masks)


def _mover(state: GameState) -> Colour:
    if state.to_move is None:
        raise GameOver("the game is over")
    return state.to_move


class Brain:
    def __init__(self, seed: int | None = None, threads: int = 1) -> None:
        self.chance = random.Random(seed)
        self.search = Search(default_network(threads))
        self.solver = Solver(move_priors, SOLVER_CAPACITY)
        # Positions that follow a move proved to win; whatever the reply, the win is still there.
        self._won: list[GameState] = []

    def choose(self, state: GameState, level: int, seconds: float, stop: Stop = never) -> Move:
        """A move within about `seconds`. Lower levels need much less."""
        started, strength, mover = time.monotonic(), STRENGTHS[level], _mover(state)
        if not state.rules.variant.is_classic:
            ranked = rank_moves(
                state, strength.playouts, _until(started + seconds, stop), self.chance
            )
            return self._general_choice(state, ranked)

        def after(share: float) -> Stop:
            return _until(started + share * seconds, stop)

        length, gaps = _distance(state, mover)
        if length == 1:
            return state.board.cells_in(gaps)[0]
        if _is_opening(state):
            return self.chance.choice(self.fair_openings(state, after(0.9))[:8])
        if state.can_swap:
            root = self.search.run(state, max(30, strength.evaluations), after(0.95))
            if root.value < 0:
                return SWAP
        if self._follows_proof(state) and (move := self._proved_move(state, after(0.9))):
            return move
        root = self.search.run(state, strength.evaluations / 4, after(0.2))
        if root.value > PROMISING and length <= strength.finishing_reach:
            share = (0.5 if root.value > DECIDED else 0.35) if level == max(STRENGTHS) else 0.15
            if move := self._proved_move(state, after(share)):
                return move
        if not strength.evaluations:
            return self._loose_move(state, strength, root.value)
        root = self.search.run(state, strength.evaluations * 3 / 4, after(0.97))
        return self._direct_move(state, self.search.options(state, root), gaps)

    def fair_openings(self, state: GameState, stop: Stop = never) -> list[Cell]:
        """First moves, the most balanced first."""
        board = state.board
        cells = self.chance.sample(board.cells, min(len(board.cells), 170))
        values: list[float] = []
        while len(values) < len(cells) and not (values and stop()):
            positions = [position_of(state.play(c)) for c in cells[len(values) : len(values) + 12]]
            values += self.search.network.judge(board, positions)[1].tolist()
        return [cell for _, cell in sorted(zip(map(abs, values), cells))]

    def analyse(
        self,
        state: GameState,
        seconds: float,
        stop: Stop = never,
        progress: Callable[[Analysis], None] = lambda analysis: None,
    ) -> Analysis:
        """Think for up to `seconds`, reporting ever better findings on the way."""
        if state.winner is not None:
            return Analysis(state.winner, 1.0, proved=state.winner)
        finished, span = _until(time.monotonic() + seconds, stop), min(0.15, seconds)
        if not state.rules.variant.is_classic:
            ranked = rank_moves(
                state, math.inf, _until(time.monotonic() + min(2, seconds), stop), self.chance
            )
            advice = self._general_choice(state, ranked)
            return Analysis(_mover(state), ranked[0].chance, tuple(ranked[:4]), advice=advice)
        while True:
            spent = self.search.evaluations
            analysis = self._estimate(state, _until(time.monotonic() + span, finished))
            cells = len(state.board.cells)
            worth_proving = abs(2 * analysis.chance - 1) > PROMISING or cells <= 49
            worth_proving &= not (state.can_swap or _is_opening(state))
            if worth_proving:
                # Up to 5x5 a proof always comes in a moment.
                hurry = stop if cells <= 25 else _until(time.monotonic() + span, finished)
                if proof := self.solver.prove(state, hurry):
                    return self._with_proof(analysis, proof)
            if finished() or not (worth_proving or self.search.evaluations > spent):
                return analysis
            progress(analysis)
            span = min(1.0, span * 1.6)

    def review(
        self,
        states: Sequence[GameState],
        stop: Stop = never,
        progress: Callable[[int], None] = lambda done: None,
        seconds: float | None = None,
    ) -> list[Analysis]:
        """Analyse each position, from the end, so that later proofs help with earlier ones."""
        deadline = time.monotonic() + (seconds or min(GAME_ANALYSIS_SECONDS, 0.35 * len(states)))
        analyses = []
        for remaining, state in reversed(list(enumerate(states, 1))):
            share = min((deadline - time.monotonic()) / remaining, seconds or 0.6)
            analyses.append(self.analyse(state, max(0.0, share), stop))
            progress(len(analyses))
            if stop():
                break
        return analyses[::-1]

    def _estimate(self, state: GameState, stop: Stop) -> Analysis:
        root = self.search.run(state, math.inf, stop)
        options = self.search.options(state, root)
        # A move that was barely looked at has no chance worth showing.
        shown = [option for option in options if 20 * option.visits >= options[0].visits][:4]
        candidates = tuple(Candidate(o.cell, (1 + o.value) / 2, o.line) for o in shown)
        advice: Move = SWAP if state.can_swap and root.value < 0 else options[0].cell
        if _is_opening(state):
            advice = self.fair_openings(state, _until(time.monotonic() + 0.2, never))[0]
        return Analysis(_mover(state), candidates[0].chance, candidates, advice=advice)

    @staticmethod
    def _with_proof(estimate: Analysis, proof: Proof) -> Analysis:
        if proof.move is None:
            hopeless = (replace(each, chance=0.0) for each in estimate.candidates[:1])
            return replace(estimate, chance=0.0, candidates=tuple(hopeless), proved=proof.winner)
        line = next((c.line for c in estimate.candidates if c.cell == proof.move), (proof.move,))
        others = (each for each in estimate.candidates[:3] if each.cell != proof.move)
        candidates = (Candidate(proof.move, 1.0, line), *others)
        return Analysis(estimate.mover, 1.0, candidates, proof.winner, proof.move)

    def _general_choice(self, state: GameState, ranked: list[Candidate]) -> Move:
        if _is_opening(state):
            middle = len(ranked) // 2
            return self.chance.choice(ranked[middle : middle + 5]).cell
        if state.can_swap and state.last_cell is not None:
            # Noise hides who is ahead this early, so compare the stone with what else is open.
            empty = replace(state, masks=(0, 0), marks=(), moves_played=0, to_move=Colour.RED)
            openings = rank_moves(empty, 150, _until(time.monotonic() + 0.3, never), self.chance)
            if state.last_cell in [each.cell for each in openings[: len(openings) // 2]]:
                return SWAP
        return ranked[0].cell

    def _follows_proof(self, state: GameState) -> bool:
        mover = _mover(state)
        return any(
            won.board is state.board
            and won.to_move is mover.rival
            and won.masks[mover] == state.masks[mover]
            and (won.masks[mover.rival] ^ state.masks[mover.rival]).bit_count() == 1
            for won in self._won
        )

    def _proved_move(self, state: GameState, stop: Stop) -> Cell | None:
        proof = self.solver.prove(state, stop)
        if proof is None or proof.move is None:
            return None
        self._won = [*self._won[-15:], state.play(proof.move)]
        return proof.move

    def _loose_move(self, state: GameState, strength: Level, value: float) -> Cell:
        board, mover = state.board, _mover(state)
        own_length, gaps = _distance(state, mover)
        length, threats = _distance(state, mover.rival)
        if length == 1 and not strength.creeps:
            return self.chance.choice(board.cells_in(threats))
        logits = self.search.network.judge(board, [position_of(state)])[0][0]
        choices = state.empty_mask
        if value > DECIDED and own_length <= strength.finishing_reach + 3:
            choices = gaps
        elif strength.creeps:
            choices = board.grow(state.masks[mover]) & choices or choices
        breadth = min(strength.breadth, max(2, state.empty_mask.bit_count() // 2))
        likeliest = [move for move in (-logits).argsort().tolist() if choices >> move & 1][:breadth]
        weights = softmax(logits[likeliest] / strength.temperature).tolist()
        return cell_of(board, self.chance.choices(likeliest, weights)[0])

    @staticmethod
    def _direct_move(state: GameState, options: list[Option], gaps: int) -> Cell:
        """The best move; or, with the game in hand, one as good that shortens the way home."""
        best = options[0]
        for option in options if best.value > DECIDED else ():
            as_good = option.value > best.value - 0.003 and 4 * option.visits >= best.visits
            if as_good and state.board.bits[option.cell] & gaps:
                return option.cell
        return best.cell
