"""The record files that the index describes. A name is a path below the folder of games."""

import contextlib
import os
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hex_tui.records.reading import MOST_BYTES, as_text

SUFFIXES = (".sgf", ".hsgf")


class Stamp(NamedTuple):
    """Changes whenever the file does."""

    modified: int
    length: int


def stamp_of(file: Path | os.DirEntry[str]) -> Stamp | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return Stamp(status.st_mtime_ns, status.st_size)


def record_files(folder: Path) -> dict[str, Stamp]:
    """Those in folders below too. Hidden ones are drafts, or the litter of other systems."""
    found, pending = {}, [""]
    while pending:
        prefix = pending.pop()
        with contextlib.suppress(OSError), os.scandir(folder / prefix) as entries:
            for entry in entries:
                if entry.name.startswith("."):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    pending.append(f"{prefix}{entry.name}/")
                elif _is_record(entry) and (stamp := stamp_of(entry)):
                    found[prefix + entry.name] = stamp
    return found


def top_level_count(folder: Path) -> int:
    try:
        names = os.listdir(folder)
    except OSError:
        return 0
    return sum(name.lower().endswith(SUFFIXES) and not name.startswith(".") for name in names)


def _is_record(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.name.lower().endswith(SUFFIXES) and entry.is_file()
    except OSError:
        return False


# A screen steps through the games of one large file.
@lru_cache(maxsize=2)
def text_of(path: Path, stamp: Stamp) -> str:
    """Raises `OSError` or `RecordError`."""
    with path.open("rb") as file:
        return as_text(file.read(min(stamp.length, MOST_BYTES) + 1))
