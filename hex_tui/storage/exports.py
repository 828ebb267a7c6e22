"""Copies of games that go outside the library, in the form that other programs read."""

import itertools
import time
from collections.abc import Iterable
from pathlib import Path

from hex_tui.records.sgf_writer import write_sgf_for_others
from hex_tui.records.tree import Record
from hex_tui.storage.files import Conflict, StorageError, reason, write_file
from hex_tui.storage.origin import SUFFIXES, Origin, SgfFile
from hex_tui.storage.sgf_flags import without_flags


def export(record: Record, folders: Iterable[Path]) -> Path:
    """Save a copy for other programs. Blocks."""
    return save_in_first_of(folders, write_sgf_for_others(record).encode())


def with_sgf_suffix(path: Path) -> Path:
    return path if path.suffix.lower() in SUFFIXES else path.with_name(f"{path.name}.sgf")


def save_as(record: Record, path: Path, over: SgfFile | None = None) -> Origin:
    """Replaces only the file `over`, and only as it was read. Blocks; raises a `HexError`."""
    contents = write_sgf_for_others(without_flags(record)).encode()
    try:
        write_file(path, contents, over.contents if over else None)
    except OSError as error:
        raise StorageError(f"cannot save to {path.name}: {reason(error)}") from None
    return Origin(SgfFile(path, contents), is_export=True)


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
