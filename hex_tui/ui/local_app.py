"""The app at this keyboard, with the data folder and the computer players behind it."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.screen import Screen

from hex_tui.engine import HexError, new_game
from hex_tui.play.options import DEFAULT_LEVEL, LEVELS, GameOptions, computer, parse_size
from hex_tui.play.participant import Participant
from hex_tui.records.errors import RecordError
from hex_tui.records.tree import HUMAN, Node, Record
from hex_tui.services import LocalServices
from hex_tui.storage.autosave import Autosave
from hex_tui.terminal.capabilities import Capabilities
from hex_tui.text import sentence
from hex_tui.ui.app import HexApp
from hex_tui.ui.display import DisplaySettings
from hex_tui.ui.navigation import (
    FindGames,
    MistakesFound,
    OpenPasted,
    PlayGame,
    ResumeGame,
    StudyGame,
)
from hex_tui.ui.screens.game import GameScreen

if TYPE_CHECKING:
    from hex_tui.coach import Card
    from hex_tui.storage.study_file import StudyFile
    from hex_tui.ui.dialogs.menu import MenuEntry

WELCOME = "Click a cell, or use the arrows and Enter. Esc: the computer, lessons and more."


class LocalApp(HexApp):
    """`start` opens the first screen."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+z", "suspend_process", show=False, priority=True, tooltip="Suspend")
    ]
    menu_bar: ClassVar[dict[str, str]] = {
        "Play": "new_game",
        "Learn": "learn",
        "Puzzles": "puzzles",
        "Study": "study",
        "My games": "my_games",
        "Settings": "settings",
        "Help": "help",
    }

    def __init__(
        self,
        services: LocalServices,
        start: Callable[["LocalApp"], object],
        capabilities: Capabilities,
        driver: type[Driver] | None = None,
    ) -> None:
        super().__init__(capabilities, DisplaySettings.read(services.settings.values), driver)
        self.services, self._start = services, start
        self._has_chosen = False
        # The work on the live game, and the position of that game which it began from.
        self._studied: tuple[Node, StudyFile] | None = None

    def on_mount(self) -> None:
        self._start(self)

    def watch_display_settings(self, settings: DisplaySettings) -> None:
        super().watch_display_settings(settings)
        self.services.settings.update(**settings._asdict())

    @property
    def _game(self) -> GameScreen | None:
        """A live game is always the lowest screen."""
        return next((s for s in self.screens[:1] if isinstance(s, GameScreen)), None)

    @property
    def _saver(self) -> Autosave | None:
        saver = self._game and self._game.me.session.saver
        return saver if isinstance(saver, Autosave) else None

    @property
    def _level(self) -> int:
        level = self.services.settings.values.get("level", DEFAULT_LEVEL)
        return int(level) if level in LEVELS else DEFAULT_LEVEL

    def places(self) -> list["MenuEntry | None"]:
        from hex_tui.learn.courses import course_lengths
        from hex_tui.ui.dialogs.menu import MenuEntry

        lessons, puzzles = (
            f"{len(self.services.progress.done(name))} of {length}"
            for name, length in course_lengths().items()
        )
        due = len(self.services.deck.due(date.today()))
        return [
            MenuEntry("Play the computer", "play_computer", level=self._level),
            MenuEntry("Play a friend", "play_friend", "at this keyboard"),
            MenuEntry("New game…", "new_game", "size, clock, variants"),
            None,
            MenuEntry("Learn", "learn", f"{lessons} lessons done"),
            MenuEntry("Puzzles", "puzzles", f"{puzzles} solved"),
            MenuEntry("Find a better move", "practise", f"{due} of your mistakes" if due else ""),
            MenuEntry("Progress", "progress", "results by level"),
            None,
            MenuEntry("Study", "study", "analyse, set up, annotate"),
            MenuEntry("My games", "my_games", f"{self.services.library.count():,} saved"),
        ]

    def play(self, record: Record, path: Path | None = None, news: str = "") -> None:
        if self._game:
            self._game.me.leave()
        me, fits = Participant(self.services.session(record, path)), len(news) < 90
        if not news and not self.services.library.folder.exists() and len(me.seats) > 1:
            news = WELCOME
        self.open_above(0, GameScreen(me, lambda: self.services.pool, news if fits else ""))
        if not fits:
            self.show_notice("Before you play", news)

    def study(
        self,
        record: Record,
        analyse: bool = False,
        path: Path | None = None,
        source: Path | None = None,
        shows_best: bool = False,
    ) -> "StudyFile":
        """`path` is the record's own file in the library, and `source` what it was opened from."""
        from hex_tui.storage.study_file import Origin, StudyFile
        from hex_tui.ui.screens.study import StudyScreen

        services = self.services
        origin = Origin.at(source)
        file = StudyFile(services.library, services.writer, record, path, origin, self._saver)
        screen = StudyScreen(
            record,
            services.pool,
            analyse,
            file=file,
            index=services.index,
            engine=services.outside_analyser(),
            shows_best=shows_best or record.root is record.root.end(),
        )
        self.push_screen(screen)
        return file

    def open_games(
        self,
        games: list[Record | RecordError],
        source: Path | None = None,
        shows_best: bool = False,
    ) -> None:
        """Study a single game, or offer a choice of many."""
        if len(games) > 1:
            from hex_tui.ui.screens.library import LibraryScreen

            self.push_screen(LibraryScreen(games))
        elif isinstance(games[0], RecordError):
            raise games[0]
        else:
            self.study(games[0], source=source, shows_best=shows_best)

    def on_play_game(self, event: PlayGame) -> None:
        self.play(event.record, None, event.news)

    def on_study_game(self, event: StudyGame) -> None:
        record, path, game, saver = event.record, event.path, self._game, self._saver
        for depth, screen in enumerate(self.screen_stack):
            if path and (file := getattr(screen, "file", None)) and file.path == path:
                # It is under study already.
                self.close_above(depth)
                return
        is_live = self.screen is game or bool(path and saver and path == saver.path)
        if game and saver and self.screen is game:
            record, path = self._work_on(game) or (record, saver.path)
        file = self.study(record, event.analyse, path)
        file.is_copy |= event.is_in_library
        if game and is_live:
            self._studied = game.view.node, file

    def _work_on(self, game: GameScreen) -> tuple[Record, Path] | None:
        """What an earlier look at this game saved, as its file now holds it."""
        if self._studied and self._studied[0] is game.view.node:
            path = self._studied[1].path
            with contextlib.suppress(RecordError):
                if path and (saved := self.services.library.saved_at(path)):
                    return saved.read(), path
        return None

    def on_find_games(self, event: FindGames) -> None:
        from hex_tui.ui.screens.library import LibraryScreen

        self.push_screen(LibraryScreen(library=self.services.library, position=event.position))

    def on_mistakes_found(self, event: MistakesFound) -> None:
        self.services.deck.add(event.cards, date.today())
        if event.to_practise:
            self._practise(event.cards)

    def _practise(self, cards: list["Card"]) -> None:
        from hex_tui.ui.screens.practice import PracticeScreen

        self.push_screen(PracticeScreen(cards, self.services.deck, self.services.pool))

    def on_resume_game(self, event: ResumeGame) -> None:
        if self._saver and self._saver.path == event.game.path:
            self.pop_screen()
            return
        try:
            resumed = self.services.library.resume(event.game)
        except RecordError as error:
            self.say(sentence(error))
        else:
            self.play(resumed.record, resumed.path, resumed.message)

    def on_open_pasted(self, event: OpenPasted) -> None:
        from hex_tui.storage.sources import read_pasted

        try:
            self.open_games(read_pasted(event.text))
        except RecordError as error:
            self.show_notice("Cannot open what was pasted", sentence(error))

    def _replace_game(self, options: GameOptions) -> None:
        from hex_tui.ui.dialogs.base import Question

        game = self._game

        def answered(agreed: bool | None) -> None:
            if agreed and game and self._saver:
                self._saver.shelve(game.record)
                self.play(options.start())

        if game and game.view.state.moves_played and not game.view.state.outcome:
            text = "This game is not finished. It will stay in My games."
            self.push_screen(
                Question("Abandon this game?", text, "Abandon", "Keep playing"), answered
            )
        else:
            self.play(options.start())

    def _usual_options(self) -> GameOptions:
        """The last choices of the dialog, unless flags or a saved game have since set others."""
        with contextlib.suppress(HexError):
            if self._game is None or self._prefers_stored():
                return GameOptions.from_stored(self.services.settings.values.get("new_game"))
        return GameOptions.like(self._game.record) if self._game else GameOptions()

    def _prefers_stored(self) -> bool:
        assert self._game
        options = GameOptions.like(self._game.record)
        return self._has_chosen or options == GameOptions.like(GameOptions().start())

    def action_new_game(self) -> None:
        from hex_tui.ui.dialogs.new_game import NewGameDialog

        def chosen(options: GameOptions | None) -> None:
            if options:
                self._has_chosen = True
                self.services.settings.update(new_game=options.stored())
                self._replace_game(options)

        self.push_screen(NewGameDialog(self._usual_options()), chosen)

    def _quick_game(self, rival: str) -> None:
        """Standard Hex, with the usual size, clock and names."""
        usual = self._usual_options()
        if usual.variant != "standard":
            usual = replace(GameOptions(), control=usual.control)
        names = [name for name, who in zip(usual.names, usual.controllers) if who == HUMAN]
        names = names[: 2 if rival == HUMAN else 1]
        self._replace_game(replace(usual, names=tuple(names), controllers=(HUMAN, rival)))

    def action_play_computer(self, level: int | None = None) -> None:
        self.services.settings.update(level=level or self._level)
        self._quick_game(computer(self._level))

    def action_play_friend(self) -> None:
        self._quick_game(HUMAN)

    def _open_place(self, screen: Screen[None]) -> None:
        """A live game waits beneath it."""
        self.open_above(1 if self._game else 0, screen)

    def action_learn(self) -> None:
        from hex_tui.learn.courses import lesson_course
        from hex_tui.ui.screens.lesson import LessonScreen

        self._open_place(LessonScreen(self.services.progress, lesson_course()))

    def action_puzzles(self) -> None:
        from hex_tui.learn.courses import puzzle_course
        from hex_tui.ui.screens.lesson import LessonScreen

        self._open_place(LessonScreen(self.services.progress, puzzle_course()))

    def action_my_games(self) -> None:
        from hex_tui.ui.screens.library import LibraryScreen

        self.services.writer.flush()
        self._open_place(LibraryScreen(library=self.services.library))

    def action_progress(self) -> None:
        from hex_tui.ui.screens.progress import ProgressScreen

        self.services.writer.flush()
        self._open_place(ProgressScreen(self.services.index))

    def action_practise(self) -> None:
        deck = self.services.deck
        if cards := deck.due(date.today()):
            self._practise(cards)
        elif day := deck.next_day():
            self.show_notice("Nothing is due", f"The next of your mistakes comes back on {day}.")
        else:
            text = "After a game, press a for its report. Your mistakes then wait for you here."
            self.show_notice("No mistakes yet", deck.problem or text)

    def action_study(self) -> None:
        usual = self._usual_options()
        self.study(
            Record.starting_at(new_game(usual.size if usual.variant == "standard" else None))
        )

    def action_new_study(self) -> None:
        from hex_tui.ui.dialogs.text_prompt import TextPrompt

        def empty_board(text: str) -> Record:
            return Record.starting_at(new_game(parse_size(text)))

        def chosen(record: Record | None) -> None:
            if record:
                self.pop_screen()
                self.study(record)

        label = self.record.root.state.board.label
        self.push_screen(TextPrompt("Size of the board", "11, or 9x7", empty_board, label), chosen)

    def action_save_copy(self) -> None:
        from hex_tui.storage.library import STUDY
        from hex_tui.storage.sources import export

        record, game = self.record, self._game
        # Notes made in the study screen are in the game's file, but not in the live record.
        if game and self.screens[-1] is game and (work := self._work_on(game)):
            record = record if STUDY in work[0].root.extra else work[0]
        path = export(record, (Path(), self.services.home / "exports"))
        self.show_notice("Saved a copy", str(path))

    def action_suspend_process(self) -> None:
        if self._game:
            self._game.me.session.pause_clocks()
        super().action_suspend_process()
