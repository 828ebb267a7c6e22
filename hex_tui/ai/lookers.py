"""Searches many positions, each on its own, so that the number of cores changes no result."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import cache

from hex_tui.ai.analyser import Analyser
from hex_tui.ai.loading import load
from hex_tui.ai.reports import Analysis
from hex_tui.ai.searchers import Searchers
from hex_tui.ai.weights import Weights
from hex_tui.engine import GameState
from hex_tui.tactics.stopping import Stop, check


def _end_with_parent() -> None:
    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@cache
def _analyser(weights: Weights) -> Analyser:
    return Analyser(Searchers(network=load(weights)))


def _look(weights: Weights, state: GameState, evaluations: int) -> Analysis:
    return _analyser(weights).look(state, evaluations)


class Lookers:
    """This process, and up to `threads` - 1 others until it is closed."""

    def __init__(self, analyser: Analyser, threads: int) -> None:
        self._analyser, self._others = analyser, analyser.network.processes_for(threads) - 1
        self._pool: ProcessPoolExecutor | None = None

    def look(
        self, states: Sequence[GameState], evaluations: int, stop: Stop
    ) -> Iterator[tuple[GameState, Analysis]]:
        """Each position with its analysis, in any order. Raises `Stopped`."""
        # The others work from the front and this process from the back, until they meet.
        shared = self._share(states, evaluations)
        for state in reversed(states):
            job, analysis = shared.get(state), None
            if job and not job.cancel():
                with contextlib.suppress(BrokenExecutor):
                    analysis = job.result()
            analysis = analysis or self._analyser.look(state, evaluations, stop)
            check(stop)
            yield state, analysis

    def _share(
        self, states: Sequence[GameState], evaluations: int
    ) -> dict[GameState, Future[Analysis]]:
        network, work = self._analyser.network, len(states) * evaluations
        is_worth_it = self._pool or (
            states and work >= network.effort(states[0].board).worth_sharing
        )
        if self._others and is_worth_it:
            # Without room for more processes, the work is only slower.
            with contextlib.suppress(OSError, BrokenExecutor):
                context = multiprocessing.get_context("spawn")
                self._pool = self._pool or ProcessPoolExecutor(
                    self._others, context, _end_with_parent
                )
                weights = network.weights
                return {s: self._pool.submit(_look, weights, s, evaluations) for s in states[:-1]}
        return {}

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
