"""Adds a file or a folder to the library, and shows how far that has got."""

import asyncio
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.widgets import ProgressBar

from hex_tui.engine import HexError
from hex_tui.records.tree import Record
from hex_tui.storage.importing import Import
from hex_tui.storage.index.game_index import GameIndex
from hex_tui.text import clean_name, sentence
from hex_tui.ui.common.dialog import Dialog
from hex_tui.ui.common.fields import button
from hex_tui.ui.common.panels import Panel


class ImportDialog(Dialog[None]):
    """Closing it before the end stops the import, which keeps the games that it has read."""

    CSS_PATH = "files.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "Close")]

    def __init__(self, index: GameIndex, path: Path) -> None:
        super().__init__(f"Import {clean_name(path.name)}")
        self._index, self._path = index, path
        self._bar, self._report = ProgressBar(100, show_eta=False), Panel()
        self._button = button("Stop", "screen.close")
        self._stopped, self._is_over = threading.Event(), False

    def body(self) -> ComposeResult:
        yield from (self._bar, self._report)
        yield HorizontalGroup(self._button, classes="buttons")

    def on_mount(self) -> None:
        self._report.show("Adding to My games…")
        self._run_import()

    def on_unmount(self) -> None:
        self._stopped.set()

    def clicked_outside(self) -> None:
        """A stray click does not stop it."""

    def action_close(self, result: None = None) -> None:
        if self._is_over:
            super().action_close()
        self._stopped.set()

    def _games(self, job: Import) -> Iterator[Record]:
        percent = 0
        for game in job.games():
            if self._stopped.is_set():
                return
            if int(100 * job.share) > percent:
                percent = int(100 * job.share)
                self.call_later(self._bar.update, progress=percent)
            yield game

    def _add(self) -> str:
        job = Import([str(self._path)])
        report = job.report(self._index.add(self._games(job)))
        return f"{report}\n{sentence(job.first_problem)}" if job.first_problem else report

    @work
    async def _run_import(self) -> None:
        try:
            report = await asyncio.to_thread(self._add)
        except HexError as error:
            report = sentence(error)
        else:
            if self._stopped.is_set():
                report = f"Stopped. {report}"
            else:
                self._bar.update(progress=100)
        self._report.show(report)
        self._is_over, self._button.label = True, "Close"
        self._button.refresh(layout=True)
