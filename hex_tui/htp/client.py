"""Runs an outside engine and asks it for moves."""

import asyncio
import contextlib
import ctypes
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from itertools import zip_longest
from typing import IO

from hex_tui.engine import SWAP, Cell, Colour, Concede, GameState, HexError, Move, parse_move
from hex_tui.play.bot import PlayerFailed, Turn
from hex_tui.text import clean_name, printable

DEFAULT_PATIENCE = 120.0
_NAMES = {Colour.RED: "black", Colour.BLUE: "white"}
_LONGEST_REPLY = 10_000
_PR_SET_PDEATHSIG = 1


class BadEngineCommand(HexError):
    pass


class _Refusal(PlayerFailed):
    """The engine answered `?`."""


def split_command(command: str) -> list[str]:
    """The words of a command line, whose program must exist. No shell is involved."""
    try:
        words = shlex.split(command, posix=os.name == "posix")
    except ValueError as error:
        raise BadEngineCommand(f"cannot read the engine command: {error}") from None
    if not words or not shutil.which(os.path.expanduser(words[0])):
        raise BadEngineCommand(f"cannot find the engine {words[0] if words else command!r}")
    return [os.path.expanduser(words[0]), *words[1:]]


def _die_with_parent() -> Callable[[], object] | None:
    """An engine that has hung would not notice its input closing."""
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _exchange(process: "subprocess.Popen[bytes]", command: str) -> str | None:
    """Blocks until the reply is whole. None if the engine has gone."""
    assert process.stdin and process.stdout
    reply = ""
    with contextlib.suppress(OSError, ValueError):
        process.stdin.write(f"{command}\n".encode())
        process.stdin.flush()
        while raw := process.stdout.readline(_LONGEST_REPLY):
            line = raw.decode(errors="replace").strip()
            if reply and not line:
                return reply
            # Some engines chatter on standard output between replies.
            if reply or line.startswith(("=", "?")):
                reply = f"{reply} {line}".strip()[:_LONGEST_REPLY]
    return None


class OutsideEngine:
    """A player. The protocol cannot interrupt a search, so cancelling ends the process, and the
    next turn starts another.
    """

    def __init__(self, command: list[str], patience: float = DEFAULT_PATIENCE) -> None:
        self._command, self._patience = command, patience
        self._process: subprocess.Popen[bytes] | None = None
        self._complaints: IO[bytes] | None = None
        self._known: GameState | None = None

    async def choose(self, turn: Turn) -> Move:
        state = turn.node.state
        async with self._conversation():
            return self._read_move(state, await self._generate(state, turn.seconds_left))

    async def name(self) -> str:
        """What the engine calls itself; empty if it will not say."""
        async with self._conversation():
            try:
                return clean_name(await self._ask("name"))
            except _Refusal:
                return ""

    def close(self) -> None:
        process, self._process, self._known = self._process, None, None
        if process is None:
            return
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                process.kill()
            elif process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        for file in (process.stdin, self._complaints):
            with contextlib.suppress(OSError):
                assert file
                file.close()

    @contextlib.asynccontextmanager
    async def _conversation(self) -> AsyncIterator[None]:
        """Start the engine if need be, and end it if anything goes wrong."""
        try:
            if self._process is None:
                self._start()
            async with asyncio.timeout(self._patience):
                yield
        except TimeoutError:
            self.close()
            raise PlayerFailed(f"the engine gave no answer in {self._patience:g} s") from None
        except BaseException:
            self.close()
            raise

    async def _generate(self, state: GameState, seconds_left: float | None) -> str:
        assert state.to_move is not None
        await self._show(state)
        with contextlib.suppress(_Refusal):
            await self._ask(f"param_game allow_swap {int(state.can_swap)}")
        if seconds_left is not None:
            with contextlib.suppress(_Refusal):
                await self._ask(f"time_left {_NAMES[state.to_move]} {int(seconds_left)} 0")
        return await self._ask(f"genmove {_NAMES[state.to_move]}")

    def _read_move(self, state: GameState, reply: str) -> Move:
        assert state.to_move is not None
        # After anything but a stone, engines differ on what their board holds: send it again.
        self._known = None
        if reply.lower() == "resign":
            return Concede(state.to_move)
        if reply.lower() == "pass":
            raise PlayerFailed("the engine passed, which is illegal in Hex")
        try:
            move = SWAP if reply.lower() in ("swap-pieces", "swap-sides") else parse_move(reply)
            after = state.play(move)
        except HexError as error:
            raise PlayerFailed(f"the engine made an illegal move: {error}") from None
        self._known = after if isinstance(move, Cell) else None
        return move

    def _start(self) -> None:
        try:
            self._complaints = tempfile.TemporaryFile()  # noqa: SIM115
            self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._complaints,
                start_new_session=True,
                preexec_fn=_die_with_parent(),
            )
        except OSError as error:
            raise PlayerFailed(f"the engine could not start: {error.strerror}") from None

    def _obituary(self) -> PlayerFailed:
        assert self._complaints
        self._complaints.seek(max(0, self._complaints.seek(0, os.SEEK_END) - 1000))
        last_line = self._complaints.read(1000).decode(errors="replace").strip().rpartition("\n")[2]
        saying = f", saying {printable(last_line)[:200]!r}" * bool(last_line)
        return PlayerFailed(f"the engine exited{saying}")

    async def _show(self, state: GameState) -> None:
        board, known = state.board, self._known
        held = known.masks if known and known.board is board else None
        if held is None or any(old & ~new for old, new in zip(held, state.masks)):
            try:
                await self._ask(f"boardsize {board.columns} {board.rows}")
            except _Refusal:
                if board.columns != board.rows:
                    raise
                await self._ask(f"boardsize {board.columns}")
            await self._ask("clear_board")
            held = (0, 0)
        missing = (board.cells_in(new & ~old) for old, new in zip(held, state.masks))
        for pair in zip_longest(*missing):
            for colour, cell in zip(_NAMES.values(), pair):
                if cell:
                    await self._ask(f"play {colour} {cell}")

    async def _ask(self, command: str) -> str:
        assert self._process
        reply = await asyncio.to_thread(_exchange, self._process, command)
        if reply is None:
            raise self._obituary()
        text = printable(reply[1:]).strip()
        if reply.startswith("?"):
            raise _Refusal(f"the engine refused {command!r}: {text[:80]}")
        return text
