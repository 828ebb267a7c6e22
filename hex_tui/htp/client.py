"""Asks an outside engine for moves and analysis."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator, Callable
from itertools import zip_longest
from pathlib import Path

from hex_tui.ai.levels import DEFAULT_SECONDS, TOP_LEVEL, time_for_move
from hex_tui.ai.pool import Pool
from hex_tui.ai.reports import Analysis, is_opening
from hex_tui.engine import SWAP, Board, Cell, Colour, Concede, GameState, HexError, Move
from hex_tui.htp.coordinates import Coordinates
from hex_tui.htp.info_lines import SCALES, Perspective, read_info
from hex_tui.htp.process import CommandFailed, EngineProcess
from hex_tui.play.bot import PlayerFailed, Turn
from hex_tui.text import clean_name

DEFAULT_PATIENCE = 120.0
_NAMES = {Colour.RED: "black", Colour.BLUE: "white"}
_REPORT_CENTISECONDS = 25


class _Session:
    """One run of an engine, and what has been learnt about it."""

    def __init__(self, command: list[str]) -> None:
        self.process = EngineProcess(command)
        # The position on its board, when that is certain.
        self.known: GameState | None = None
        self.perspective = Perspective()
        self._name: str | None = None
        self._doubled: bool | None = None
        self._has_swap: bool | None = None
        self._has_clock = False

    async def name(self) -> str:
        if self._name is None:
            try:
                self._name = clean_name(await self.process.ask("name"))
            except CommandFailed:
                self._name = ""
        return self._name

    async def has_swap(self, board: Board) -> bool:
        if self._has_swap is None:
            if (await self.name()).lower().startswith("kata"):
                self._has_swap = False
            elif await self.process.accepts("param_game allow_swap 1"):
                self._has_swap = True
            else:
                coordinates = await self._clear(board)
                await self.process.ask(f"play black {coordinates.name(board.centre)}")
                self._has_swap = await self.process.accepts("play white swap-pieces")
        return self._has_swap

    async def show(self, state: GameState) -> Coordinates:
        """Bring its board to this position, sending only new stones if that will do."""
        board, known, self.known = state.board, self.known, None
        held = known.masks if known and known.board is board else None
        if held is None or any(old & ~new for old, new in zip(held, state.masks)):
            await self._clear(board)
            held = (0, 0)
        coordinates = Coordinates(board, bool(self._doubled))
        missing = (board.cells_in(new & ~old) for old, new in zip(held, state.masks))
        for pair in zip_longest(*missing):
            for colour, cell in zip(_NAMES.values(), pair):
                if cell:
                    await self.process.ask(f"play {colour} {coordinates.name(cell)}")
        self.known = state
        return coordinates

    async def tell_time(self, colour: Colour, seconds_left: float) -> None:
        # KataHex heeds time_left only after time_settings, where 0 would mean no limit.
        seconds = max(1, int(seconds_left))
        if not self._has_clock:
            self._has_clock = True
            await self.process.accepts(f"time_settings {seconds} 0 0")
        await self.process.accepts(f"time_left {_NAMES[colour]} {seconds} 0")

    async def _clear(self, board: Board) -> Coordinates:
        self.known = None
        try:
            await self.process.ask(f"boardsize {board.columns} {board.rows}")
        except CommandFailed:
            if board.columns != board.rows:
                raise
            await self.process.ask(f"boardsize {board.columns}")
        if self._doubled is None:
            self._doubled = await self._takes_doubled_cells(board)
        await self.process.ask("clear_board")
        return Coordinates(board, self._doubled)

    async def _takes_doubled_cells(self, board: Board) -> bool:
        """The name is only a hint, as a configuration can change it. A stone is the test."""
        is_katago = (await self.name()).lower().startswith("katago")
        await self.process.ask("clear_board")
        if not is_katago and await self.process.accepts("play black a1"):
            return False
        # This row number is off a plain board.
        return await self.process.accepts(f"play black {Coordinates(board, True).name(Cell(0, 0))}")


class OutsideEngine:
    """A player and an analyser. Not every engine can interrupt its search for a move, so
    cancelling that ends the process, and the next call starts another.
    """

    def __init__(
        self, command: list[str], patience: float = DEFAULT_PATIENCE, log_folder: Path | None = None
    ) -> None:
        self._command, self._patience = command, patience
        self._session: _Session | None = None
        self._one_at_a_time = asyncio.Lock()
        # Our own computer, for what the engine cannot decide. It starts when first asked.
        self._fallback = Pool(1, log_folder=log_folder)

    async def name(self) -> str:
        """What the engine calls itself; empty if it will not say."""
        async with self._conversation(self._patience) as (session, _):
            return await session.name()

    async def choose(self, turn: Turn) -> Move:
        state, seconds_left = turn.node.state, turn.seconds_left
        if is_opening(state) or state.can_swap:
            async with self._conversation(self._patience) as (session, _):
                has_swap = await session.has_swap(state.board)
            if not has_swap:
                move = await self._fallback_move(turn)
                if move == SWAP or is_opening(state):
                    return move
        async with self._conversation(max(self._patience, seconds_left or 0)) as (session, _):
            answer = await self._generate(session, state, seconds_left)
        # KataHex may pass in a position that it counts as won.
        return await self._fallback_move(turn) if answer is None else answer

    async def analyse(
        self, state: GameState, seconds: float, progress: Callable[[Analysis], None] | None = None
    ) -> Analysis:
        """As `Pool.analyse`. The time runs from when the engine has the position, and is extended
        until its first report. Cancelling stops the search and keeps the engine running.
        """
        if state.winner is not None:
            return Analysis(state.winner, 1.0, proved=state.winner)
        if not state.rules.variant.is_classic:
            raise PlayerFailed(f"an engine cannot analyse the {state.rules.variant.name} variant")
        async with self._conversation(self._patience, survives_cancel=True) as (session, patience):
            coordinates, loop = await session.show(state), asyncio.get_running_loop()
            latest, deadline = None, loop.time() + seconds
            async with self._stream(session.process, state) as (scale, line):
                while True:
                    if line:
                        latest = read_info(line, scale, state, coordinates, session.perspective)
                        patience.reschedule(loop.time() + self._patience)
                        if loop.time() >= deadline:
                            break
                        if progress:
                            progress(latest)
                    line = await _line_before(session.process, deadline if latest else math.inf)
                    if not line:
                        break
            if latest is None:
                raise PlayerFailed("the engine gave no analysis")
            return latest

    def close(self) -> None:
        self._end_session()
        self._fallback.close()

    def _end_session(self) -> None:
        session, self._session = self._session, None
        if session:
            session.process.close()

    @contextlib.asynccontextmanager
    async def _conversation(
        self, seconds: float, survives_cancel: bool = False
    ) -> AsyncIterator[tuple[_Session, asyncio.Timeout]]:
        """Start the engine if need be, and end it if anything goes wrong."""
        async with self._one_at_a_time:
            try:
                self._session = self._session or _Session(self._command)
                async with asyncio.timeout(seconds) as patience:
                    yield self._session, patience
            except TimeoutError:
                self._end_session()
                raise PlayerFailed(f"the engine gave no answer in {seconds:g} s") from None
            except BaseException as error:
                if not (survives_cancel and isinstance(error, asyncio.CancelledError)):
                    self._end_session()
                raise

    @staticmethod
    @contextlib.asynccontextmanager
    async def _stream(process: EngineProcess, state: GameState) -> AsyncIterator[tuple[int, str]]:
        """Start the analysis. Gives the scale of its winrates, and its first line."""
        assert state.to_move is not None
        arguments = f"{_NAMES[state.to_move][0]} {_REPORT_CENTISECONDS}"
        try:
            for command, scale in SCALES.items():
                try:
                    first = await process.begin(f"{command} {arguments}")
                except CommandFailed:
                    continue
                yield scale, first
                return
            raise PlayerFailed("the engine knows neither kata-analyze nor lz-analyze")
        finally:
            # Any command ends it.
            process.send("protocol_version")

    async def _fallback_move(self, turn: Turn) -> Move:
        state = turn.node.state
        cells = state.empty_mask.bit_count()
        seconds = time_for_move(DEFAULT_SECONDS, turn.seconds_left, turn.increment, cells)
        return (await self._fallback.decide(state, TOP_LEVEL, seconds)).move

    @staticmethod
    async def _generate(
        session: _Session, state: GameState, seconds_left: float | None
    ) -> Move | None:
        """None for a pass."""
        assert state.to_move is not None
        coordinates = await session.show(state)
        swap_matters = state.can_swap or is_opening(state)
        await session.process.accepts(f"param_game allow_swap {int(swap_matters)}")
        if seconds_left is not None:
            await session.tell_time(state.to_move, seconds_left)
        # After anything but a stone, engines differ on what their board holds: send it again.
        session.known = None
        reply = (await session.process.ask(f"genmove {_NAMES[state.to_move]}")).lower()
        if reply in ("resign", "pass"):
            return Concede(state.to_move) if reply == "resign" else None
        try:
            is_swap = reply in ("swap", "swap-pieces", "swap-sides")
            move: Move = SWAP if is_swap else coordinates.cell(reply)
            after = state.play(move)
        except HexError as error:
            raise PlayerFailed(f"the engine made an illegal move: {error}") from None
        session.known = None if is_swap else after
        return move


async def _line_before(process: EngineProcess, deadline: float) -> str:
    """The next line of the reply; empty at its end or at the deadline."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout_at(deadline if math.isfinite(deadline) else None):
            return await process.next_line()
    return ""
