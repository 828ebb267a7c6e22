"""Our analysis, in the forms that HexGui and KataGo's front ends show. It ignores the swap."""

import math
import time
from collections.abc import Callable

from hex_tui.ai.analyser import Analyser
from hex_tui.ai.reports import Analysis, Candidate, percent
from hex_tui.engine import Colour, GameOver, GameState, HexError
from hex_tui.solver import Findings, Stop, never

# The least time allowed for a proof.
_PROOF_SECONDS = 10.0


def _label(candidate: Candidate) -> str:
    if candidate.proved:
        return "W" if candidate.chance else "L"
    return percent(candidate.chance)


class AnalysisCommands:
    """Each reply is about the colour to move in `state`. `interrupted` cuts it short."""

    def __init__(self, analyser: Analyser, seconds: float, interrupted: Stop = never) -> None:
        self._analyser, self._seconds, self._interrupted = analyser, seconds, interrupted

    def candidates(self, state: GameState) -> str:
        return " ".join(f"{each.move} {_label(each)}" for each in self._analyse(state).candidates)

    def best_line(self, state: GameState) -> str:
        return " ".join(map(str, self._analyse(state).candidates[0].line))

    def verdict(self, state: GameState) -> str:
        found = self._analyse(state)
        words = found.verdict.replace("Red", "Black").replace("Blue", "White")
        return f"{words}; best {found.advice}"

    def winning_moves(self, state: GameState) -> str:
        found = self._solve(state)
        if not (found.complete or found.winning_moves):
            raise self._unsolved()
        return " ".join(map(str, found.winning_moves))

    def proofs(self, state: GameState) -> str:
        found = self._solve(state)
        if not (found.winning_moves or found.losing_moves):
            raise self._unsolved()
        wins = [f"{cell} W" for cell in found.winning_moves]
        return " ".join(wins + [f"{cell} L" for cell in found.losing_moves])

    def winner(self, state: GameState) -> str:
        winner = state.winner
        if winner is None:
            found = self._analyser.analyse_stones(state, self._proof_seconds, self._interrupted)
            winner = found.proved
        if winner is None:
            raise self._unsolved()
        return "black" if winner is Colour.RED else "white"

    def raw_output(self, state: GameState, symmetry: int) -> str:
        """KataHex's `kata-raw-nn`. Symmetry 1 shows the network the board turned round."""
        if state.outcome:
            raise GameOver("the game is over")
        win, loss, policy = self._analyser.search.network.raw_output(state, bool(symmetry))
        white_win, white_loss = (win, loss) if state.to_move is Colour.BLUE else (loss, win)
        shares = [f"{policy[c]:.6f}" if c in policy else "    NAN" for c in state.board.cells]
        width = state.board.columns
        lines = (
            f"symmetry {symmetry}",
            f"whiteWin {white_win:.6f}",
            f"whiteLoss {white_loss:.6f}",
            f"noResult {max(0.0, 1 - win - loss):.6f}",
            "policy",
            *(" ".join(shares[at : at + width]) for at in range(0, len(shares), width)),
            "policyPass     NAN",
        )
        return "\n".join(lines)

    def stream(
        self, state: GameState, scale: int, interval: float, stop: Stop, say: Callable[[str], None]
    ) -> None:
        """Report until `stop`, at least once, and at most every `interval` seconds."""
        due = 0.0

        def report(found: Analysis) -> None:
            nonlocal due
            if time.monotonic() >= due:
                due = time.monotonic() + interval
                say(self._info(state, found, scale))

        last = self._analyser.analyse_stones(state, math.inf, stop, report)
        # After a proof, or with a full table, there is no more to learn.
        say(self._info(state, last, scale))
        due = time.monotonic() + interval
        while not stop():
            time.sleep(0.02)
            report(last)

    def _info(self, state: GameState, found: Analysis, scale: int) -> str:
        def scaled(share: float) -> str:
            return f"{share:.4f}" if scale == 1 else str(round(scale * share))

        search = self._analyser.search
        infos = search.move_infos(state, search.run(state, 0, never))
        priors = {info.cell: info.prior for info in infos}
        counts = {info.cell: info.visits for info in infos}
        entries = []
        for order, each in enumerate(found.candidates):
            assert each.cell
            visits = max(1, counts.get(each.cell, 0))
            prior = priors.get(each.cell, 0.0)
            margin = 1.96 * math.sqrt(each.chance * (1 - each.chance) / visits)
            entries.append(
                f"info move {each.cell} visits {visits} winrate {scaled(each.chance)}"
                f" prior {scaled(prior)} lcb {scaled(max(0, each.chance - margin))}"
                f" order {order} pv {' '.join(map(str, each.line))}"
            )
        return " ".join(entries)

    @property
    def _proof_seconds(self) -> float:
        return max(_PROOF_SECONDS, self._seconds)

    def _unsolved(self) -> HexError:
        if self._interrupted():
            return HexError("interrupted before it was solved")
        return HexError(f"not solved in {self._proof_seconds:g} s")

    def _analyse(self, state: GameState) -> Analysis:
        if state.outcome:
            raise GameOver("the game is over")
        return self._analyser.analyse_stones(state, self._seconds, self._interrupted)

    def _solve(self, state: GameState) -> Findings:
        if state.outcome:
            raise GameOver("the game is over")
        return self._analyser.solve(state, self._proof_seconds, self._interrupted)
