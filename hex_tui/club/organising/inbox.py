"""How `hex-tui club` hands a change to the running server, which is the database's one writer.

The command leaves a request in a folder, and the server leaves its reply beside it. Whoever
deletes the request has it, so it is carried out once at most.
"""

import contextlib
import json
import secrets
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from hex_tui.engine import HexError
from hex_tui.storage.files import StorageError, reason, write_file

# After this long, whoever left a file has given up on it.
STALE_SECONDS = 600


def _delete(path: Path) -> bool:
    try:
        path.unlink()
    except OSError:
        return False
    return True


class Request:
    def __init__(self, path: Path) -> None:
        self._path, self._reply = path, path.with_suffix(".reply")

    def withdraw(self) -> bool:
        """False if the server has taken it."""
        return _delete(self._path)

    def answer(self, text: str, is_refusal: bool) -> None:
        with contextlib.suppress(OSError):
            write_file(self._reply, json.dumps([text, is_refusal]).encode())

    def reply(self) -> str | None:
        """None until there is one. A refusal is raised."""
        if not self._reply.exists():
            return None
        text, is_refusal = json.loads(self._reply.read_bytes())
        _delete(self._reply)
        if is_refusal:
            raise HexError(text)
        return str(text)


class Inbox:
    def __init__(self, club_folder: Path) -> None:
        self.folder = club_folder / "inbox"

    def send(self, words: Sequence[str]) -> Request:
        path = self.folder / f"{time.time_ns()}-{secrets.token_hex(4)}.request"
        try:
            write_file(path, json.dumps(words).encode())
        except OSError as error:
            raise StorageError(f"cannot write in {self.folder}: {reason(error)}") from None
        return Request(path)

    def take(self) -> Iterator[tuple[Request, list[str]]]:
        for path in sorted(self.folder.glob("[0-9]*")):
            try:
                is_stale = time.time() - path.stat().st_mtime > STALE_SECONDS
                words = [str(word) for word in json.loads(path.read_bytes())]
            except (OSError, ValueError, TypeError):
                continue
            if (is_stale or path.suffix == ".request") and _delete(path) and not is_stale:
                yield Request(path), words
