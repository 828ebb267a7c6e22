"""Copies of games that go outside the library, each to a file that did not exist."""

import itertools
import time
from collections.abc import Iterable
from pathlib import Path

from hex_tui.records.sgf_writer import write_sgf_for_others
from hex_tui.records.tree import Record
from hex_tui.storage.files import Conflict, StorageError, reason, write_file


def export(record: Record, folders: Iterable[Path]) -> Path:
    """Save a copy for other programs. Blocks."""
    return save_in_first_of(folders, write_sgf_for_others(record).encode())


def save_in_first_of(folders: Iterable[Path], sgf: bytes, mode: int = 0o666) -> Path:
    """Under a new name, in the first folder that accepts it. Raises `StorageError`."""
    stem, problem = f"hex-{time.strftime('%Y%m%d-%H%M')}", ""
    for folder in folders:
        for copy in itertools.count(1):
            path = folder / (f"{stem}-{copy}.sgf" if copy > 1 else f"{stem}.sgf")
            try:
                if not path.is_symlink():
                    write_file(path, sgf, mode=mode)
                    return path.absolute()
            except Conflict:
                continue
            except OSError as error:
                problem = reason(error)
                break
    raise StorageError(f"cannot save a copy: {problem}")
