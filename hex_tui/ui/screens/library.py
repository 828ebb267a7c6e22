"""Lists of games: the saved ones, or those of a file."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import DataTable

from hex_tui.play import words
from hex_tui.records.errors import RecordError
from hex_tui.records.tree import Record
from hex_tui.storage.library import Library, SavedGame
from hex_tui.text import clean_name, sentence
from hex_tui.ui.board_screen import BACK
from hex_tui.ui.dialogs.base import Question
from hex_tui.ui.list_screen import ListScreen
from hex_tui.ui.navigation import ResumeGame, StudyGame

# Games are read a page at a time, as the cursor nears the end.
_PAGE = 30


def _columns(game: Record | RecordError) -> tuple[str, ...]:
    if isinstance(game, RecordError):
        return "Unreadable", "", ""
    state = game.current.state
    names = " v ".join(clean_name(game.name_of(seat)) for seat in state.seating)
    result = words.counted(state.moves_played, "move")
    if state.winner is not None:
        result = f"{clean_name(game.name_of(state.seat_of(state.winner)))} won"
    return names, words.board_size(state.board), result


class LibraryScreen(ListScreen):
    """With a `library`, its games can be resumed and deleted."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "study", "Review", tooltip="Review this game"),
        Binding("s,e", "app.save_copy", "Export", tooltip="Save a copy as SGF"),
        Binding("w", "app.link", "Link", tooltip="Copy the HexWorld link"),
        Binding("d,delete", "delete", "Delete", tooltip="Delete this game"),
        Binding("g", "app.back", show=False),
        *BACK,
    ]

    def __init__(
        self, games: Sequence[SavedGame | Record | RecordError], library: Library | None = None
    ) -> None:
        super().__init__("Players", "Board", "Result")
        self._games, self._library = list(games), library
        self._read: list[Record | RecordError] = []

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "delete" or self._library is not None

    @property
    def record(self) -> Record:
        game = (
            self._read[self.table.cursor_row] if self._read else RecordError("there are no games")
        )
        if isinstance(game, RecordError):
            raise game
        return game

    def on_mount(self) -> None:
        self._read_more()
        if bad := sum(isinstance(game, RecordError) for game in self._games):
            self.say(f"{bad} of these could not be read.")

    def _read_more(self) -> None:
        for game in self._games[len(self._read) : len(self._read) + _PAGE]:
            try:
                self._read.append(game.read() if isinstance(game, SavedGame) else game)
            except RecordError as error:
                self._read.append(error)
            self.table.add_texts(_columns(self._read[-1]))
        self._describe()

    def _describe(self) -> None:
        title, at = "My games" if self._library else "Choose a game", self.table.cursor_row
        self.heading.update(
            f"{title}: {at + 1:,} of {len(self._games):,}" if self._games else title
        )
        if not self._read:
            self.show_chosen(None, "Every game is saved here as you play it.")
        elif isinstance(game := self._read[at], RecordError):
            self.show_chosen(None, sentence(game))
        else:
            state = game.current.state
            facts = f"{state.rules.variant.title} {game.date[:10]}"
            self.show_chosen(state, f"{facts}\n{words.outcome_of(game, state)}")

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        if event.cursor_row + _PAGE // 2 > len(self._read):
            self._read_more()
        self._describe()

    async def on_data_table_row_selected(self) -> None:
        await self.run_action("open")

    def action_open(self) -> None:
        saved = self._games[self.table.cursor_row] if self._games else None
        if isinstance(saved, SavedGame) and not self.record.current.state.outcome:
            self.post_message(ResumeGame(saved))
        else:
            self.action_study()

    def action_study(self) -> None:
        self.post_message(StudyGame(self.record.copy()))

    def action_delete(self) -> None:
        async def answered(agreed: bool | None) -> None:
            if agreed:
                await self.run_action("delete_for_good")

        if self._read:
            text = ", ".join(filter(None, _columns(self._read[self.table.cursor_row])))
            self.app.push_screen(
                Question("Delete this game for good?", text, "Delete", "Keep"), answered
            )

    def action_delete_for_good(self) -> None:
        at = self.table.cursor_row
        if self._library and isinstance(saved := self._games[at], SavedGame):
            self._library.delete(saved)
            del self._games[at], self._read[at]
            self.table.remove_row(self.table.ordered_rows[at].key)
            self._read_more()
