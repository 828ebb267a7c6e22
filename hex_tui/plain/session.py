"""Reads lines, while clocks run and computers think."""

import asyncio
import contextlib
import io
import os
import sys
import threading
from collections.abc import Callable

from hex_tui.plain.commands import Commands
from hex_tui.play.bot import Bots, PlayerFactory
from hex_tui.play.match import Match
from hex_tui.play.options import human_seats
from hex_tui.play.table import Table
from hex_tui.text import sentence, to_ascii

_LONGEST_LINE = 4096


def speaker(ascii_only: bool) -> Callable[[str], None]:
    return lambda text: print(to_ascii(text) if ascii_only else text, flush=True)


def play_by_lines(match: Match, players: PlayerFactory, say: Callable[[str], None]) -> None:
    asyncio.run(_play(match, players, say))


def _read_lines(deliver: Callable[[str | None], object], wanted: threading.Semaphore) -> None:
    # A private reader: a daemon thread that blocks in sys.stdin aborts the interpreter's exit.
    with contextlib.suppress(OSError, RuntimeError):
        with contextlib.suppress(OSError):
            source = io.BufferedReader(io.FileIO(os.dup(0)))
            while wanted.acquire() and (line := source.readline(_LONGEST_LINE)):
                deliver(line.decode("utf-8-sig", "replace"))
        deliver(None)


async def _play(match: Match, players: PlayerFactory, say: Callable[[str], None]) -> None:
    table = Table(match, human_seats(match.record))
    commands = Commands(table, say)
    commands.announce(match.view)
    match.subscribe(commands.announce)
    bots = Bots(match, players, lambda problem: say(f"{sentence(problem)} Type retry to go on."))
    loop, lines, wanted = (
        asyncio.get_running_loop(),
        asyncio.Queue[str | None](),
        threading.Semaphore(),
    )
    deliver = lambda line: loop.call_soon_threadsafe(lines.put_nowait, line)  # noqa: E731
    threading.Thread(target=_read_lines, args=(deliver, wanted), daemon=True).start()
    watcher = asyncio.create_task(_watch_clock(match))
    interactive = sys.stdin is not None and sys.stdin.isatty()
    try:
        while True:
            line = await lines.get()
            word = (line or "").strip().lower()
            # A script's next line is meant for the position after the computer's reply.
            if not interactive or word not in ("quit", "exit", "undo", "pause", ""):
                while bots.thinking and not bots.thinking.done():
                    await asyncio.wait([bots.thinking])
            if line is None or word in ("quit", "exit"):
                return
            if word == "retry":
                bots.retry()
            else:
                commands.run(line)
            wanted.release()
    finally:
        watcher.cancel()
        bots.close()


async def _watch_clock(match: Match) -> None:
    while match.record.control:
        await asyncio.sleep(0.05)
        match.check_clock()
