"""Lists of games: the saved ones, or those of a file."""

import time
from functools import partial

from hex_tui.desk import Desk
from hex_tui.play.words import board_size, how_it_ended
from hex_tui.records.errors import RecordError
from hex_tui.records.tree import Record
from hex_tui.storage.library import SavedGame
from hex_tui.text import clean_name, sentence
from hex_tui.ui import errands
from hex_tui.ui.commands import Command
from hex_tui.ui.screens.dialog import Question
from hex_tui.ui.screens.list_screen import ListScreen
from hex_tui.ui.screens.local_game import LocalGameScreen
from hex_tui.ui.spans import Line, wrap
from hex_tui.ui.widgets.preview import preview


class GameListScreen(ListScreen):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk

    def game(self, index: int) -> Record | RecordError:
        raise NotImplementedError

    def date(self, index: int) -> str:
        raise NotImplementedError

    def chosen(self) -> Record:
        game = self.game(self.index) if self.count() else RecordError("there are no games")
        if isinstance(game, RecordError):
            raise game
        return game

    def describe(self, index: int) -> tuple[str, str]:
        game = self.game(index)
        if isinstance(game, RecordError):
            return "Unreadable", str(game)
        state = game.current.state
        names = " v ".join(clean_name(game.name_of(seat)) for seat in state.seating)
        result = (
            f"{state.moves_played} moves" if state.winner is None else f"{state.winner.label} won"
        )
        facts = (self.date(index), board_size(state.board), state.rules.variant.name, result)
        return names, " ".join(filter(None, facts))

    def detail(self, index: int, width: int) -> list[Line]:
        game, palette = self.game(index), self.palette
        if isinstance(game, RecordError):
            return wrap(f"{game}.", width, palette.accent)
        state = game.current.state
        outcome = f"Unfinished, after {state.moves_played} moves."
        if state.winner is not None:
            name = clean_name(game.name_of(state.seat_of(state.winner)))
            outcome = sentence(f"{state.winner.label} wins: {name}, {how_it_ended(state)}")
        return [*preview(state, width, palette), [], *wrap(outcome, width, palette.text)]

    def review(self) -> None:
        errands.open_review(self.host, self.desk, self.chosen().copy())

    def shared_commands(self) -> list[Command]:
        save, link = errands.sharing_commands(self, self.desk, self.chosen)
        return [
            Command(("s", "e"), save.run, "export"),
            Command(link.keys, link.run, "link"),
            *self.movement(),
        ]


class CollectionScreen(GameListScreen):
    heading = "Choose a game"

    def __init__(self, desk: Desk, games: list[Record | RecordError]) -> None:
        super().__init__(desk)
        self._games = games
        if bad := sum(isinstance(game, RecordError) for game in games):
            self.message = f"{bad} of these could not be read."

    def count(self) -> int:
        return len(self._games)

    def game(self, index: int) -> Record | RecordError:
        return self._games[index]

    def date(self, index: int) -> str:
        game = self._games[index]
        return game.date[:10] if isinstance(game, Record) else ""

    def activate(self) -> None:
        self.review()

    def commands(self) -> list[Command]:
        return [
            Command(("enter", " ", "v"), self.review, "review"),
            *self.shared_commands(),
            Command(("q", "escape"), self.close, "close"),
        ]


class LibraryScreen(GameListScreen):
    heading = "Saved games"
    when_empty = "Every game is saved here as you play it."

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._saved = desk.library.games()
        self._read: dict[SavedGame, Record | RecordError] = {}

    def count(self) -> int:
        return len(self._saved)

    def game(self, index: int) -> Record | RecordError:
        saved = self._saved[index]
        if saved not in self._read:
            if len(self._read) > 200:
                self._read.clear()
            try:
                self._read[saved] = saved.read()
            except RecordError as error:
                self._read[saved] = error
        return self._read[saved]

    def date(self, index: int) -> str:
        return time.strftime("%Y-%m-%d", time.localtime(self._saved[index].modified))

    def commands(self) -> list[Command]:
        game = self.game(self.index) if self.count() else None
        can_resume = isinstance(game, Record) and not game.current.state.outcome
        return [
            Command(("enter", " "), self.activate, "resume" if can_resume else ""),
            Command(("v",), self.review, "review"),
            *self.shared_commands(),
            Command(("d", "delete"), self._ask_delete, "delete"),
            Command(("q", "escape", "g"), self.close, "back"),
        ]

    def activate(self) -> None:
        if self.chosen().current.state.outcome:
            self.review()
            return
        saved, beneath = self._saved[self.index], self.host.screens[0]
        if isinstance(beneath, LocalGameScreen) and beneath.autosave.path == saved.path:
            self.close()
            return
        resumed = self.desk.library.resume(saved)
        errands.open_game(self.host, self.desk, resumed.record, resumed.path, resumed.message)

    def _ask_delete(self) -> None:
        if self._saved:
            saved, text = self._saved[self.index], "\n".join(self.describe(self.index))
            delete = partial(self._delete, saved)
            self.host.open(Question("Delete this game for good?", text, ("delete", "keep"), delete))

    def _delete(self, saved: SavedGame) -> None:
        self.desk.library.delete(saved)
        self._saved.remove(saved)
