"""Adds and deletes games. The file changes first, so a kill leaves at worst a stale index."""

import contextlib
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from sqlite3 import Connection

from hex_tui.records.reading import as_text
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.tree import Record
from hex_tui.storage import claims
from hex_tui.storage.files import StorageError, reason, write_atomically
from hex_tui.storage.index import tables
from hex_tui.storage.index.database import writing
from hex_tui.storage.index.entries import Entry, entry_of
from hex_tui.storage.index.folder import Stamp, stamp_of, text_of
from hex_tui.storage.index.refreshing import BATCH
from hex_tui.storage.recent import ADDED_PREFIX

# In characters. Long studies must not add up to a file that is too long to read.
_LONGEST_FILE = 2_000_000


def batches(records: Iterable[Record]) -> Iterator[list[tuple[str, Entry]]]:
    """The slow part of adding, which needs no lock. Each batch is to be one file."""
    batch: list[tuple[str, Entry]] = []
    length = 0
    for record in records:
        text = as_text(write_sgf(record))
        length += len(text)
        if batch and (len(batch) == BATCH or length > _LONGEST_FILE):
            yield batch
            batch, length = [], len(text)
        batch.append((text, entry_of(record)))
    if batch:
        yield batch


def add_batch(database: Connection, folder: Path, games: list[tuple[str, Entry]]) -> int:
    """Write those that are new to one file, and return how many they are."""
    texts: dict[bytes, str] = {}
    places, at = [], 0
    with writing(database):
        for text, entry in games:
            mark = entry.facts.fingerprint
            held = database.execute("SELECT 1 FROM games WHERE fingerprint = ?", (mark,)).fetchone()
            if not held and mark not in texts:
                texts[mark] = text
                places.append((slice(at, at + len(text.rstrip())), entry))
                at += len(text)
        if places:
            name = f"{ADDED_PREFIX}{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(4).hex()}.sgf"
            stamp = _write(folder / name, "".join(texts.values()))
            tables.store(database, [tables.Reading(name, stamp, places)])
    return len(places)


def remove_drafts(database: Connection, folder: Path) -> None:
    """Those of a killed run. Batches are written only under the lock."""
    with writing(database), contextlib.suppress(OSError):
        for draft in folder.glob(f".{ADDED_PREFIX}*.part"):
            # A game with a file of its own may be in the middle of a save by whoever studies it.
            if time.time() - draft.stat().st_mtime > 60:
                draft.unlink()


def delete_file(database: Connection, folder: Path, name: str) -> None:
    path = folder / name
    if not claims.claim(path):
        raise StorageError("that game is open")
    try:
        path.unlink(missing_ok=True)
    finally:
        claims.release(path)
    tables.forget_files(database, [name])


def delete_part(database: Connection, path: Path, stamp: Stamp, game: int, place: slice) -> None:
    """The rest of the file's text stays, unreadable games too."""
    text = text_of(path, stamp)
    tables.cut_out(database, game, _write(path, text[: place.start] + text[place.stop :]))


def _write(path: Path, text: str) -> Stamp:
    try:
        write_atomically(path, text)
    except OSError as error:
        raise StorageError(f"cannot write to the library: {reason(error)}") from None
    return stamp_of(path) or Stamp(0, 0)
