"""Writes files on another thread, so that a slow disk never delays the screen."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

from hex_tui.storage.files import reason, write_atomically


class BackgroundWriter:
    """Only the newest text for a path is written. `on_failure` is called on the writing thread,
    once, and not again until a write has succeeded.
    """

    def __init__(self, on_failure: Callable[[str], object] = lambda warning: None) -> None:
        self.on_failure = on_failure
        # Empty while writes succeed.
        self.warning = ""
        self._pending: dict[Path, tuple[str | None, Future[None]]] = {}
        self._busy = False
        self._changed = threading.Condition()

    def delete(self, path: Path) -> None:
        self.write(path, None)

    def write(self, path: Path, text: str | None) -> Future[None]:
        """The future is done once this text or a newer one is in place, or has failed."""
        with self._changed:
            done = self._pending[path][1] if path in self._pending else Future()
            self._pending[path] = (text, done)
            if not self._busy:
                self._busy = True
                threading.Thread(target=self._drain, name="writer").start()
        return done

    def flush(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._busy, timeout=30)

    def _drain(self) -> None:
        while True:
            with self._changed:
                if not self._pending:
                    self._busy = False
                    self._changed.notify_all()
                    return
                path = next(iter(self._pending))
                text, done = self._pending.pop(path)
            try:
                if text is None:
                    path.unlink(missing_ok=True)
                else:
                    write_atomically(path, text)
                self.warning = ""
            except OSError as error:
                if not self.warning:
                    self.warning = f"Cannot save ({reason(error)}); play goes on."
                    self.on_failure(self.warning)
            done.set_result(None)
