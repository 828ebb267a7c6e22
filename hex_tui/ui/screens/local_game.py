"""The game at this keyboard: saved as it goes, with the computer in any seat."""

from functools import partial
from pathlib import Path

from hex_tui.desk import Desk
from hex_tui.play.bot import Bots
from hex_tui.play.match import Match
from hex_tui.play.options import GameOptions, human_seats
from hex_tui.play.table import Table
from hex_tui.records.tree import Record
from hex_tui.storage.autosave import Autosave
from hex_tui.text import sentence
from hex_tui.ui import errands
from hex_tui.ui.commands import Command
from hex_tui.ui.screens.assisted_game import AssistedGameScreen
from hex_tui.ui.screens.dialog import Question


class LocalGameScreen(AssistedGameScreen):
    def __init__(
        self, desk: Desk, record: Record, path: Path | None = None, message: str = ""
    ) -> None:
        super().__init__(Table(Match(record), human_seats(record)), lambda: desk.pool)
        self.desk, self.message = desk, message
        self.autosave = Autosave(self.table.match, desk.library, desk.writer, path)
        self._bots: Bots | None = None
        if len(self.table.seats) == len(record.names):
            self.status.tips = ["n: play the computer"]
        if not desk.library.folder.exists():
            self.status.tips.append("New? L for lessons")

    @property
    def record(self) -> Record:
        return self.table.match.record

    def on_mount(self) -> None:
        if not self.released:
            self._bots = Bots(self.table.match, self.desk.player, self._report_failure)

    def release(self) -> None:
        if not self.released:
            if self._bots:
                self._bots.close()
            self.autosave.close()
        super().release()

    def hidden(self) -> None:
        clocks = self.table.view.clocks
        if clocks and clocks.running is not None:
            self.table.match.set_paused(True)

    def place(self, width: int, height: int) -> None:
        super().place(width, height)
        if self.arrangement is None:
            self.hidden()

    def extra_commands(self) -> list[Command]:
        desk, over = self.desk, self.state.outcome is not None
        return [
            Command(("n",), self._offer_new_game, "new", "new game (person or computer)"),
            *self.assistance(),
            Command(("v",), self._review, "review" * over, "review this game"),
            Command(("a",), partial(self._review, True), "analyse" * over, "analyse this game"),
            Command(("g",), partial(errands.open_library, self, desk), help="saved games"),
            *errands.sharing_commands(self, desk, lambda: self.record),
            Command(("L",), partial(errands.open_lessons, self.host, desk), help="lessons"),
            Command(("P",), partial(errands.open_puzzles, self.host, desk), help="puzzles"),
        ]

    def paste(self, text: str) -> None:
        if self.typed is not None and len(text.strip()) <= 4:
            self.typed += text.strip()
            self.redraw()
        else:
            self.perform(partial(errands.open_pasted, self.host, self.desk, text))

    def standing_message(self) -> str:
        return super().standing_message() or self.desk.writer.warning

    def leave(self) -> None:
        self.desk.writer.flush()
        if self.desk.writer.warning and self.state.moves_played and not self.state.outcome:
            text = "This game could not be saved. If you stay, w shows a link that holds it."
            self.host.open(Question("Abandon it?", text, ("quit", "stay"), self.host.leave))
        else:
            self.host.leave()

    def _review(self, analyse: bool = False) -> None:
        errands.open_review(self.host, self.desk, self.record.copy(), analyse)

    def _report_failure(self, problem: str) -> None:
        text = f"{sentence(problem)} The game is kept, and paused."
        self.host.open(Question("No move came", text, ("try again", "not now"), self._retry))
        self.redraw()

    def _retry(self) -> None:
        if self._bots:
            self._bots.retry()

    def _offer_new_game(self) -> None:
        from hex_tui.ui.screens.new_game import NewGameDialog

        self.host.open(NewGameDialog(GameOptions.like(self.record), self._replace_game))

    def _replace_game(self, options: GameOptions) -> None:
        def start() -> None:
            self.host.open_alone(LocalGameScreen(self.desk, options.start()))

        def abandon() -> None:
            self.autosave.shelve()
            start()

        if self.state.moves_played and not self.state.outcome:
            text = "This game is not finished. It will stay among your saved games (g)."
            self.host.open(
                Question("Abandon this game?", text, ("abandon", "keep playing"), abandon)
            )
        else:
            start()
