"""Starts line mode."""

import signal
import sys
from pathlib import Path

from hex_tui.desk import Desk
from hex_tui.plain.session import play_by_lines, speaker
from hex_tui.play.match import Match
from hex_tui.records.tree import Record
from hex_tui.storage.autosave import Autosave


def run_lines(desk: Desk, record: Record, path: Path | None, news: str, ascii_only: bool) -> int:
    say, match = speaker(ascii_only), Match(record)
    desk.writer.on_failure = say
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    if news:
        say(news)
    autosave = Autosave(match, desk.library, desk.writer, path)
    try:
        play_by_lines(match, desk.player, say)
    finally:
        autosave.close()
    return 0
