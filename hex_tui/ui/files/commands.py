"""The steps of Open, Import and Save as. Each is to run as a worker, since it waits for dialogs."""

import asyncio
import os
import re
from pathlib import Path

from hex_tui.engine import HexError
from hex_tui.records.errors import RecordError
from hex_tui.records.tree import Record
from hex_tui.storage.exports import save_as, with_sgf_suffix
from hex_tui.storage.index.game_index import GameIndex
from hex_tui.storage.origin import Origin, SgfFile
from hex_tui.storage.sources import first_games, read_source
from hex_tui.text import clean_name, sentence
from hex_tui.ui.common.dialog import Question
from hex_tui.ui.common.display import DisplayApp
from hex_tui.ui.files.import_dialog import ImportDialog
from hex_tui.ui.files.picker import FilePicker, Purpose

Opened = tuple[list[Record | RecordError], SgfFile | None]


def _read(path: Path) -> Opened:
    # Read before the games are, so that no change in between can be overwritten.
    source = SgfFile.at(path)
    return first_games(read_source([str(path)])), source


def _name_for(record: Record) -> str:
    words = re.findall(r"\w+", " ".join(map(clean_name, record.names)))
    return f"{'-'.join(words)[:60] or 'game'}.sgf"


class FileCommands:
    """Each starts in the folder where the last one ended."""

    def __init__(self, app: DisplayApp) -> None:
        self._app, self._folder = app, Path(os.path.realpath(os.curdir))

    async def _pick(self, purpose: Purpose, name: str = "") -> Path | None:
        path = await self._app.push_screen_wait(FilePicker(purpose, self._folder, name))
        self._folder = path.parent if path else self._folder
        return path

    async def open(self) -> Opened | None:
        if not (path := await self._pick(Purpose.OPEN)):
            return None
        self._app.say(f"Opening {clean_name(path.name)}…")
        games, source = await asyncio.to_thread(_read, path)
        self._app.say("")
        if not any(isinstance(game, Record) for game in games):
            self._app.show_notice("Cannot open that file", sentence(games[0]))
            return None
        return games, source

    async def import_to(self, index: GameIndex) -> bool:
        """Whether anything was tried."""
        if path := await self._pick(Purpose.IMPORT):
            await self._app.push_screen_wait(ImportDialog(index, path))
        return path is not None

    async def save_as(self, record: Record) -> Origin | None:
        if not (chosen := await self._pick(Purpose.SAVE, _name_for(record))):
            return None
        path = with_sgf_suffix(chosen)
        name, old = clean_name(path.name), await asyncio.to_thread(SgfFile.at, path)
        text = f"{name} exists already. All that it holds now would be lost."
        question = Question("Replace this file?", text, "Replace", "Keep it")
        if old and not await self._app.push_screen_wait(question):
            return None
        try:
            origin = await asyncio.to_thread(save_as, record, path, old)
        except HexError as error:
            self._app.show_notice("Nothing was saved", sentence(error))
            return None
        self._app.say(f"Saved as {name}.")
        return origin
