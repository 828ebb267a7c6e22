"""The file that a game was opened from. It changes only when the user asks."""

import os
from pathlib import Path
from typing import NamedTuple

from hex_tui.records.errors import RecordError, TooLarge
from hex_tui.records.limits import MOST_BYTES, TOO_MANY_BYTES
from hex_tui.records.sgf_collection import replace_game
from hex_tui.records.sgf_writer import write_sgf, write_sgf_for_others
from hex_tui.records.tree import Record
from hex_tui.storage.files import StorageError, reason, write_file
from hex_tui.storage.sgf_flags import without_flags

SUFFIXES = (".sgf", ".hsgf")


class SgfFile:
    """A file of one game or many, as it was last read or written here."""

    def __init__(self, path: Path, contents: bytes) -> None:
        self.path, self.contents = path, contents

    @classmethod
    def at(cls, path: Path) -> "SgfFile | None":
        """None for a link, typed moves, or a file that SGF must not replace."""
        if path.suffix.lower() not in SUFFIXES or not os.path.isfile(path):
            return None
        try:
            with path.open("rb") as file:
                return cls(path.absolute(), file.read(MOST_BYTES + 1))
        except OSError:
            return None

    def replace(self, number: int, sgf: str | None) -> None:
        """Replace or remove one game, and keep every other byte. Blocks.

        Raises `Conflict` if the file has changed or is read-only, and else `StorageError`.
        """
        try:
            contents = replace_game(self.contents, number, sgf)
            if len(contents) > MOST_BYTES:
                raise TooLarge(TOO_MANY_BYTES)
            write_file(self.path, contents, over=self.contents)
        except OSError as error:
            raise StorageError(f"cannot save to {self.path.name}: {reason(error)}") from None
        except (RecordError, TooLarge) as error:
            raise StorageError(f"cannot save to {self.path.name}: {error}") from None
        self.contents = contents


class Origin(NamedTuple):
    """A game's place in a file, counted from 0."""

    file: SgfFile
    number: int = 0
    # It was written for other programs, and stays in their form.
    is_export: bool = False

    def save(self, record: Record) -> None:
        """Blocks, so give it a copy of a record that is being edited."""
        write = write_sgf_for_others if self.is_export else write_sgf
        self.file.replace(self.number, write(without_flags(record)))
