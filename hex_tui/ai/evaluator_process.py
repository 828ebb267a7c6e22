"""Processes that evaluate positions for the search, so that it can use more than one core.

Threads would not do: a third of an evaluation runs in Python, under its one lock.
"""

import contextlib
import multiprocessing
import signal
from collections import deque
from typing import Any, Generic, TypeVar

from hex_tui.ai.evaluator import Evaluations, Position
from hex_tui.ai.loading import load
from hex_tui.ai.weights import Weights
from hex_tui.engine import Board, HexError

Ticket = TypeVar("Ticket")

# With one batch in hand and one waiting, an evaluator is never idle.
_BACKLOG = 2


def _serve(pipe: Any, weights: Weights) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # However the search's process ended, the pipe has closed. A network's faults are its to report.
    with contextlib.suppress(EOFError, OSError, HexError):
        network = load(weights)
        pipe.send(None)
        while True:
            pipe.send(network.top_moves(*pipe.recv()))


class EvaluatorProcess(Generic[Ticket]):
    """Answers in the order asked. One that dies answers None to all it owes, and takes no more."""

    def __init__(self, weights: Weights) -> None:
        spawning = multiprocessing.get_context("spawn")
        self._pipe, theirs = spawning.Pipe()
        self.process = spawning.Process(target=_serve, args=(theirs, weights), daemon=True)
        self.process.start()
        theirs.close()
        self._started = False
        self.tickets: deque[Ticket] = deque()

    def has_room(self) -> bool:
        if not self._started and not self._pipe.closed and self._has_news():
            self._receive()
            self._started = True
        return self._started and not self._pipe.closed and len(self.tickets) < _BACKLOG

    def ask(self, ticket: Ticket, board: Board, positions: list[Position], rotate: bool) -> None:
        self.tickets.append(ticket)
        try:
            self._pipe.send((board, positions, rotate))
        except OSError:
            self._pipe.close()

    def has_answer(self) -> bool:
        return bool(self.tickets) and self._has_news()

    def answer(self) -> tuple[Ticket, Evaluations | None]:
        """The oldest question's ticket and answer, waiting if need be."""
        return self.tickets.popleft(), self._receive()

    def _has_news(self) -> bool:
        try:
            return bool(self._pipe.poll())
        except OSError:
            return True

    def _receive(self) -> Any:
        try:
            return self._pipe.recv()
        except (EOFError, OSError):
            self._pipe.close()
            return None
