"""Worker processes, seen from an event loop."""

import asyncio
import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, cast

from hex_tui.ai import ONE_THREAD
from hex_tui.ai.levels import DEFAULT_SECONDS, time_for_move
from hex_tui.ai.reports import Analysis
from hex_tui.engine import GameState, Move
from hex_tui.play.bot import PlayerFailed, Turn

# A worker that says nothing for this long has hung.
SILENCE_SECONDS = 60

# Windows ignores start_new_session. There a hidden console keeps Ctrl+C from reaching a child.
OWN_CONSOLE: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            # -P and PYTHONPATH: import what the parent did, not what lies in the working folder.
            [sys.executable, "-P", "-m", "hex_tui.ai.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **ONE_THREAD, "PYTHONPATH": _import_path()},
            start_new_session=True,
            creationflags=OWN_CONSOLE,
        )
        self._number = 0
        self._replies: asyncio.Queue[tuple[int, str, Any] | None] = asyncio.Queue()
        threading.Thread(
            target=self._listen, args=(asyncio.get_running_loop(),), daemon=True
        ).start()

    def _listen(self, loop: asyncio.AbstractEventLoop) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe, contextlib.suppress(RuntimeError):
            with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
                while True:
                    loop.call_soon_threadsafe(self._replies.put_nowait, pickle.load(pipe))
            loop.call_soon_threadsafe(self._replies.put_nowait, None)

    def _send(self, method: str | None, arguments: dict[str, Any]) -> None:
        assert self.process.stdin
        # If it has died, the listener says so.
        with contextlib.suppress(OSError, ValueError):
            self.process.stdin.write(pickle.dumps((self._number, method, arguments)))
            self.process.stdin.flush()

    async def ask(
        self, method: str, progress: Callable[[Any], None] | None, **arguments: Any
    ) -> Any:
        self._number += 1
        self._send(method, arguments | {"progress": progress is not None})
        try:
            while True:
                async with asyncio.timeout(SILENCE_SECONDS):
                    reply = await self._replies.get()
                if reply is None:
                    self.close()
                    raise PlayerFailed("its worker process died")
                number, kind, payload = reply
                if number == self._number and kind == "result":
                    return payload
                if number == self._number and kind == "error":
                    raise PlayerFailed(payload)
                if number == self._number and progress:
                    progress(payload)
        except TimeoutError:
            self.close()
            raise PlayerFailed("its worker process stopped answering") from None
        except asyncio.CancelledError:
            self._send(None, {})
            raise

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()


def _import_path() -> str:
    return os.pathsep.join(os.path.abspath(entry) for entry in sys.path)


class Pool:
    """At most `size` workers, started when first needed. Cancelling a call stops its work."""

    def __init__(self, size: int = 2) -> None:
        self._room = asyncio.Semaphore(size)
        self._idle: list[_Worker] = []
        self.workers: list[_Worker] = []

    def warm_up(self) -> None:
        if not self.workers:
            with contextlib.suppress(PlayerFailed):
                self._idle.append(self._start())

    def _start(self) -> _Worker:
        self.workers = [worker for worker in self.workers if worker.process.poll() is None]
        try:
            self.workers.append(_Worker())
        except OSError as error:
            raise PlayerFailed(f"no worker process could start: {error.strerror}") from None
        return self.workers[-1]

    async def _ask(
        self, method: str, progress: Callable[[Any], None] | None, **arguments: Any
    ) -> Any:
        async with self._room:
            worker = self._idle.pop() if self._idle else self._start()
            try:
                return await worker.ask(method, progress, **arguments)
            finally:
                if worker.process.poll() is None:
                    self._idle.append(worker)

    async def choose(self, state: GameState, level: int, seconds: float) -> Move:
        return cast(
            Move, await self._ask("choose", None, state=state, level=level, seconds=seconds)
        )

    async def analyse(
        self, state: GameState, seconds: float, progress: Callable[[Analysis], None] | None = None
    ) -> Analysis:
        return cast(Analysis, await self._ask("analyse", progress, state=state, seconds=seconds))

    async def review(
        self, states: Sequence[GameState], progress: Callable[[int], None]
    ) -> list[Analysis]:
        return cast(list[Analysis], await self._ask("review", progress, states=states))

    def close(self) -> None:
        for worker in self.workers:
            worker.close()
        self.workers, self._idle = [], []


class ComputerPlayer:
    def __init__(self, pool: Pool, level: int) -> None:
        self._pool, self._level = pool, level
        pool.warm_up()

    async def choose(self, turn: Turn) -> Move:
        state = turn.node.state
        empty_cells = state.empty_mask.bit_count()
        seconds = time_for_move(DEFAULT_SECONDS, turn.seconds_left, turn.increment, empty_cells)
        return await self._pool.choose(state, self._level, seconds)

    def close(self) -> None:
        """The pool outlives its players."""
