"""Where a study at this keyboard is saved: in the library, and on request in its own file."""

import asyncio
from typing import TYPE_CHECKING

from hex_tui.storage.files import Conflict
from hex_tui.text import clean_name, sentence

if TYPE_CHECKING:
    from hex_tui.storage.index.game_index import GameIndex
    from hex_tui.storage.origin import Origin
    from hex_tui.storage.study_file import StudyFile


class Saving:
    """Each method returns what to tell the user, or raises a `HexError`."""

    def __init__(
        self, file: "StudyFile", index: "GameIndex", origin: "Origin | None" = None
    ) -> None:
        self.file, self.index, self.origin = file, index, origin
        self._path_told = file.path
        self._one_at_a_time = asyncio.Lock()

    def news(self) -> str:
        before, self._path_told = self._path_told, self.file.path
        if self.file.is_copy and self.file.path != before:
            return "Saved in My games as a study, beside the game as it was played."
        return ""

    async def add_to_library(self) -> str:
        file = self.file
        if file.path is None:
            added = await asyncio.to_thread(self.index.add, [file.record.copy()])
            file.is_copy = True
            if added.new:
                return "Added to My games."
        return "This is in My games already."

    async def save_to_origin(self) -> str:
        assert self.origin
        try:
            async with self._one_at_a_time:
                await asyncio.to_thread(self.origin.save, self.file.record.copy())
        except Conflict as conflict:
            self.file.save()
            self._path_told = self.file.path
            return f"{sentence(conflict)} It stays as it is, and your version is in My games."
        return f"Saved to {clean_name(self.origin.file.path.name)}."
