"""The folder of saved games."""

import os
import re
import time
from pathlib import Path
from typing import NamedTuple

from hex_tui.records.errors import RecordError
from hex_tui.records.tree import Record
from hex_tui.storage import claims
from hex_tui.storage.files import StorageError, reason

# How far back a bare launch looks for an unfinished game.
RECENT_GAMES = 200

SHELVED, COPY_OF = "HXSHELVED", "HXCOPYOF"

# A property follows a `]` that is not escaped, as any inside a name or comment is.
_RESULT, _SHELVED = (re.compile(rf"(?<!\\)\]{name}\[".encode()) for name in ("RE", SHELVED))
_ORIGINAL = re.compile(rf"{COPY_OF}\[([^\]]*)\]".encode())


class SavedGame(NamedTuple):
    folder: Path
    name: str
    modified: float

    @property
    def path(self) -> Path:
        return self.folder / self.name

    def read(self) -> Record:
        """Raises `RecordError`, naming the file."""
        from hex_tui.records.reading import MOST_BYTES, read_game

        try:
            with self.path.open("rb") as file:
                return read_game(file.read(MOST_BYTES + 1))
        except OSError as error:
            raise RecordError(f"{self.path.name}: {reason(error)}") from None
        except RecordError as error:
            raise RecordError(f"{self.path.name}: {error}") from None


class Resumed(NamedTuple):
    """`path` is claimed. It is None when another copy has the game, which goes on in a new file."""

    record: Record
    path: Path | None

    @property
    def message(self) -> str:
        if self.path is None:
            return "Resumed a copy of your game, which is also open elsewhere."
        return "Resumed your game."


class Library:
    def __init__(self, home: Path) -> None:
        self.folder = home / "games"

    def games(self) -> list[SavedGame]:
        """Newest first. No file is opened."""
        found = []
        try:
            entries = [entry for entry in os.scandir(self.folder) if entry.name.endswith(".sgf")]
        except OSError:
            return []
        for entry in entries:
            try:
                found.append((entry.stat().st_mtime, entry.name))
            except OSError:
                continue
        return [SavedGame(self.folder, name, when) for when, name in sorted(found, reverse=True)]

    def count(self) -> int:
        try:
            return sum(name.endswith(".sgf") for name in os.listdir(self.folder))
        except OSError:
            return 0

    def new_path(self) -> Path:
        """Claimed, and unlike any other copy's."""
        while True:
            path = self.folder / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(4).hex()}.sgf"
            if claims.claim(path):
                return path

    def resume(self, game: SavedGame) -> Resumed:
        # Claim first: after that, nobody can change the file between reading and writing it.
        claimed = claims.claim(game.path)
        try:
            record = game.read()
        except RecordError:
            if claimed:
                claims.release(game.path)
            raise
        record.root.extra.pop(SHELVED, None)
        if not claimed:
            record.root.extra[COPY_OF] = [re.sub(r"[\\\]]", "", game.path.name)]
        return Resumed(record, game.path if claimed else None)

    def resume_latest(self) -> tuple[Resumed | None, list[RecordError]]:
        """The last unfinished game, and the unreadable files that are newer than it."""
        problems, superseded = [], set[bytes]()
        for game in self.games()[:RECENT_GAMES]:
            try:
                with game.path.open("rb") as file:
                    data = file.read(1 << 20)
            except OSError:
                data = b""
            is_passed_over = os.fsencode(game.path.name) in superseded or _SHELVED.search(data)
            superseded.update(_ORIGINAL.findall(data))
            ended = _RESULT.search(data) and b"HXHERE" not in data and data.rstrip().endswith(b")")
            if is_passed_over or ended:
                continue
            try:
                resumed = self.resume(game)
            except RecordError as problem:
                problems.append(problem)
                continue
            if not resumed.record.current.state.outcome:
                return resumed, problems
            if resumed.path:
                claims.release(resumed.path)
        return None, problems

    def delete(self, game: SavedGame) -> None:
        if not claims.claim(game.path):
            raise StorageError("that game is being played")
        try:
            game.path.unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(f"cannot delete it: {reason(error)}") from None
        finally:
            claims.release(game.path)
