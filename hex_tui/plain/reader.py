"""Reads lines, while clocks run and computers think."""

import asyncio
import contextlib
import threading
from collections.abc import Callable
from typing import BinaryIO

from hex_tui.plain.commands import Commands
from hex_tui.play.participant import Participant
from hex_tui.records.tree import Record
from hex_tui.services import LocalServices
from hex_tui.standard_input import take_standard_input
from hex_tui.storage.autosave import Autosave
from hex_tui.storage.game_file import GameFile
from hex_tui.text import sentence, to_ascii

_LONGEST_LINE = 4096


def speaker(ascii_only: bool) -> Callable[[str], None]:
    return lambda text: print(to_ascii(text) if ascii_only else text, flush=True)


def _read_lines(
    source: BinaryIO, deliver: Callable[[str | None], object], wanted: threading.Semaphore
) -> None:
    with contextlib.suppress(OSError, RuntimeError):
        with contextlib.suppress(OSError):
            while wanted.acquire() and (line := source.readline(_LONGEST_LINE)):
                deliver(line.decode("utf-8-sig", "replace"))
        deliver(None)


async def play_by_lines(
    services: LocalServices, record: Record, file: GameFile | None, say: Callable[[str], None]
) -> None:
    session = services.session(record, Autosave(services.library, file))
    session.on_failure = lambda problem: say(f"{sentence(problem)} Type retry to go on.")
    commands = Commands(Participant(session), say, lambda: services.pool)
    commands.announce(session.match.view)
    # What has been said must survive a kill.
    session.match.subscribe(lambda _: services.writer.wait())
    session.match.subscribe(commands.announce)
    loop, wanted = asyncio.get_running_loop(), threading.Semaphore()
    lines = asyncio.Queue[str | None]()
    deliver = lambda line: loop.call_soon_threadsafe(lines.put_nowait, line)  # noqa: E731
    source = take_standard_input()
    interactive = source.isatty()
    threading.Thread(target=_read_lines, args=(source, deliver, wanted), daemon=True).start()
    with contextlib.closing(session):
        while True:
            line = await lines.get()
            word = (line or "").strip().lower()
            # A script's next line is meant for the position after the computer's reply.
            if not interactive or word not in ("quit", "exit", "undo", "pause", ""):
                await session.computers_done()
            if line is None or word in ("quit", "exit"):
                return
            await commands.run(line)
            wanted.release()
