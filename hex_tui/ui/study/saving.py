"""Where a study at this keyboard is saved: in the library, and on request in its own file."""

import asyncio
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING

from hex_tui.play.session import SAVE_GRACE_SECONDS
from hex_tui.text import sentence

if TYPE_CHECKING:
    from hex_tui.storage.index.game_index import GameIndex
    from hex_tui.storage.origin import Origin
    from hex_tui.storage.study_file import StudyFile


class Saving:
    """A method that returns text returns what to tell the user, or raises a `HexError`."""

    def __init__(
        self, file: "StudyFile", index: "GameIndex", origin: "Origin | None" = None
    ) -> None:
        self.file, self.index, self.origin = file, index, origin
        self._path_told = file.path
        self._writing: Future[None] | None = None

    def save_edit(self) -> None:
        """Waits briefly for the disk, so that a kill cannot lose an edit that was shown.

        A disk that has once been too slow is not waited for until it has caught up.
        """
        is_behind = self._writing and not self._writing.done()
        self._writing = self.file.save()
        if not is_behind:
            wait([self._writing], SAVE_GRACE_SECONDS)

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
        """A save that fails is shown and retried like any other."""
        origin, writer = self.origin, self.file.writer
        assert origin
        # Shielded, since leaving the study must not take the save back.
        await asyncio.shield(asyncio.wrap_future(origin.save(self.file.record, writer)))
        if origin.conflict:
            self.file.save()
            self._path_told = self.file.path
            return (
                f"{sentence(origin.conflict)} It stays as it is, and your version is in My games."
            )
        return "" if origin in writer.failed() else f"Saved to {origin.title}."
