"""Starts line mode."""

import asyncio
import signal
import sys

from hex_tui.plain.reader import play_by_lines, speaker
from hex_tui.records.tree import Record
from hex_tui.services import LocalServices
from hex_tui.storage.game_file import GameFile


def _exit_on_signal(number: int, _: object) -> None:
    sys.exit(128 + number)


def run_line_mode(
    services: LocalServices, record: Record, file: GameFile | None, news: str, ascii_only: bool
) -> int:
    say = services.writer.on_news = speaker(ascii_only)
    services.writer.on_warning = lambda warning: say(warning or "Everything is saved again.")
    signal.signal(signal.SIGTERM, _exit_on_signal)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, _exit_on_signal)
    if news:
        say(news)
    asyncio.run(play_by_lines(services, record, file, say))
    return 0
