"""A controller's lines, read ahead so that they can stop the command that is running."""

import contextlib
import queue
import threading
from typing import BinaryIO

_LONGEST_LINE = 10_000
# What HexGui's Stop sends. To an engine that cannot be interrupted, it is only a comment.
_INTERRUPT = "# interrupt"


class Inbox:
    def __init__(self, source: BinaryIO) -> None:
        self._lines = queue.Queue[str | None](maxsize=100)
        self._interrupts_read = self._interrupts_passed = 0
        threading.Thread(target=self._listen, args=(source,), daemon=True).start()

    def _listen(self, source: BinaryIO) -> None:
        with contextlib.suppress(OSError):
            while raw := source.readline(_LONGEST_LINE):
                line = raw.decode("utf-8-sig", "replace").strip()
                self._interrupts_read += line == _INTERRUPT
                self._lines.put(line)
                while raw and not raw.endswith(b"\n"):
                    raw = source.readline(_LONGEST_LINE)
        self._lines.put(None)

    def next_line(self) -> str | None:
        """Waits for it. None at the end of the input."""
        line = self._lines.get()
        self._interrupts_passed += line == _INTERRUPT
        return line

    def has_more(self) -> bool:
        return not self._lines.empty()

    def interrupted(self) -> bool:
        """Whether an interrupt was sent after the line in hand."""
        return self._interrupts_read > self._interrupts_passed
