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
from hex_tui.storage.recent import may_be_played, note_use, recent_files

SHELVED, COPY_OF, STUDY = "HXSHELVED", "HXCOPYOF", "HXSTUDY"
# The value of STUDY in notes on a game that the library also holds elsewhere.
COPIED = "copy"

# A property follows a `]` that is not escaped, as any inside a name or comment is.
_RESULT, _SHELVED = (re.compile(rf"(?<!\\)\]{name}\[".encode()) for name in ("RE", SHELVED))
_ORIGINAL = re.compile(rf"{COPY_OF}\[([^\]]*)\]".encode())
_END_OF_GAME = re.compile(rb"\]\s*\)")
_HEADER = re.compile(rb"(?<!\\)\]HXFORMAT\[[0-9]+\]")


def _is_collected(data: bytes) -> bool:
    """Another program's whole record, or many games: copied into the folder, not left there."""
    ours = len(_HEADER.findall(data))
    return ours > 1 or (b"HXFORMAT" not in data and bool(_END_OF_GAME.search(data)))


class SavedGame(NamedTuple):
    folder: Path
    name: str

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
        """The last ones played here, newest first. No game is opened; the index knows them all."""
        return [SavedGame(self.folder, name) for name in recent_files(self.folder)]

    def saved_at(self, path: Path) -> SavedGame | None:
        """None for a file that is not resumed in place, as one of added games."""
        is_ours = path.parent == self.folder and may_be_played(path.name)
        return SavedGame(self.folder, path.name) if is_ours else None

    def count(self) -> int:
        """No record is read: a file that the index has not seen yet counts as one game."""
        from hex_tui.storage.index import GameIndex

        try:
            return GameIndex(self.folder, lambda: None).estimate() if self.folder.exists() else 0
        except StorageError:
            return 0

    def new_path(self) -> Path:
        """Claimed, and unlike any other copy's."""
        while True:
            path = self.folder / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(4).hex()}.sgf"
            if claims.claim(path):
                note_use(path)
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
        if claimed:
            note_use(game.path)
        else:
            record.root.extra[COPY_OF] = [re.sub(r"[\\\]]", "", game.path.name)]
        return Resumed(record, game.path if claimed else None)

    def resume_latest(self) -> tuple[Resumed | None, list[RecordError]]:
        """The last unfinished game, and the unreadable files that are newer than it."""
        problems, superseded = [], set[bytes]()
        for game in self.games():
            try:
                with open(os.path.join(self.folder, game.name), "rb") as file:
                    data = file.read(1 << 18)
            except OSError:
                data = b""
            is_passed_over = os.fsencode(game.name) in superseded or _SHELVED.search(data)
            superseded.update(_ORIGINAL.findall(data))
            ended = _RESULT.search(data) and b"HXHERE" not in data and data.rstrip().endswith(b")")
            if is_passed_over or ended or _is_collected(data):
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
