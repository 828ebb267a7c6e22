"""Starts line mode."""

import asyncio
import signal
import sys
from pathlib import Path

from hex_tui.plain.reader import play_by_lines, speaker
from hex_tui.records.tree import Record
from hex_tui.services import LocalServices


def run_lines(
    services: LocalServices, record: Record, path: Path | None, news: str, ascii_only: bool
) -> int:
    say = services.writer.on_failure = speaker(ascii_only)
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    if news:
        say(news)
    asyncio.run(play_by_lines(services, record, path, say))
    return 0
