"""The app at this keyboard, with the data folder and the computer players behind it."""

import asyncio
from collections.abc import Callable
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.binding import Binding, BindingType
from textual.driver import Driver

from hex_tui.engine import HexError, new_game
from hex_tui.play.options import GameOptions, computer, parse_size
from hex_tui.play.participant import Participant
from hex_tui.records.errors import RecordError
from hex_tui.records.tree import HUMAN, Record
from hex_tui.services import LocalServices
from hex_tui.storage.autosave import Autosave
from hex_tui.storage.game_file import GameFile
from hex_tui.terminal.capabilities import Capabilities
from hex_tui.text import sentence
from hex_tui.ui.app import HexApp, styles_of
from hex_tui.ui.common import navigation
from hex_tui.ui.common.display import DisplaySettings
from hex_tui.ui.common.screen import HexScreen, Parameters
from hex_tui.ui.common.unsaved import UnsavedWork
from hex_tui.ui.game.screen import GameScreen
from hex_tui.ui.game.usual_options import UsualOptions
from hex_tui.ui.game.welcome import Experience

if TYPE_CHECKING:
    from hex_tui.coach.cards import Card
    from hex_tui.storage.origin import SgfFile
    from hex_tui.ui.common.menu import MenuEntry
    from hex_tui.ui.files.commands import FileCommands
    from hex_tui.ui.study.model import Study
    from hex_tui.ui.study.opening import Studies

# The menu opens without the number of games if the disk takes longer.
_COUNTING_SECONDS = 0.15


class LocalApp(HexApp):
    """`start` opens the first screen. A live game is always the lowest."""

    # The other features' screens bring their own styles.
    CSS_PATH = styles_of("common", "board", "forms", "game")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+z", "suspend_process", show=False, priority=True, tooltip="Suspend")
    ]
    menu_bar: ClassVar[dict[str, str]] = {
        "New game": "new_game",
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
        self._usual = UsualOptions(services.settings)
        self._experience = Experience(services.settings, services.library.folder.exists())
        self._unsaved = UnsavedWork(self, services.writer)
        self._autosave: Autosave | None = None
        self._games_saved: int | None = None

    def on_mount(self) -> None:
        self._start(self)
        self._unsaved.watch()

    @property
    def is_newcomer(self) -> bool:
        return self._experience.is_newcomer

    def check_action(self, action: str, parameters: Parameters) -> bool:
        return action not in navigation.CLUB_ACTIONS

    def watch_display_settings(self, settings: DisplaySettings) -> None:
        super().watch_display_settings(settings)
        self.services.settings.update(**settings._asdict())

    @property
    def levels(self) -> range:
        return self.services.networks.in_use().levels

    def action_settings(self) -> None:
        from hex_tui.ui.forms.settings import NetworkChoice, SettingsDialog

        shelf = self.services.networks
        choice = NetworkChoice(shelf.offered(), shelf.in_use().analysis, self.services.use_network)
        self.push_screen(SettingsDialog(self.display_settings, choice))

    # The menu, and leaving

    def places(self) -> list["MenuEntry | None"]:
        from hex_tui.learn.courses import course_lengths
        from hex_tui.ui.common.menu import MenuEntry

        lessons, puzzles = (
            f"{len(self.services.progress.done(name))} of {length}"
            for name, length in course_lengths().items()
        )
        due, saved = len(self.services.deck.due(date.today())), self._games_saved
        return [
            MenuEntry("Play the computer", "play_computer", level=self._usual.level(self.levels)),
            MenuEntry("Play a friend", "play_friend", "at this keyboard"),
            MenuEntry("New game…", "new_game", "size, clock, variants"),
            None,
            MenuEntry("Learn", "learn", f"{lessons} lessons done"),
            MenuEntry("Puzzles", "puzzles", f"{puzzles} solved"),
            MenuEntry("Find a better move", "practise", f"{due} of your mistakes" if due else ""),
            MenuEntry("Progress", "progress", "results by level"),
            None,
            MenuEntry("Study", "study", "analyse, set up, annotate"),
            MenuEntry("My games", "my_games", "" if saved is None else f"{saved:,} saved"),
            MenuEntry("Open a file…", "open_file", "Ctrl+O"),
            MenuEntry("Import games…", "import_games", "into My games"),
            MenuEntry("Save as…", "save_as", "F2"),
        ]

    async def action_menu(self) -> None:
        async def count() -> None:
            self._games_saved = await asyncio.to_thread(self.services.count_games)

        await asyncio.wait([asyncio.create_task(count())], timeout=_COUNTING_SECONDS)
        await super().action_menu()

    def _open_place(self, screen: HexScreen) -> None:
        """A live game waits beneath it."""
        kept = 1 if self._game else 0
        self._unsaved.before_closing(self.screens[kept:], lambda: self.open_above(kept, screen))

    async def action_back(self) -> None:
        if len(self.screens) > 1:
            self._unsaved.before_closing(self.screens[-1:], self.pop_screen)
        else:
            await self.action_quit()

    async def action_quit(self) -> None:
        self._unsaved.before_quitting(self.exit)

    def action_suspend_process(self) -> None:
        if self._game:
            self._game.me.look_away()
        super().action_suspend_process()

    # The live game

    @property
    def _game(self) -> GameScreen | None:
        return next((s for s in self.screens[:1] if isinstance(s, GameScreen)), None)

    @property
    def _live_record(self) -> Record | None:
        return self._game.record if self._game else None

    @property
    def _live_file(self) -> GameFile | None:
        return self._autosave.file if self._autosave else None

    def play(
        self,
        record: Record,
        file: GameFile | None = None,
        news: str = "",
        may_welcome: bool = False,
    ) -> None:
        if self._game:
            self._game.me.leave()
        self._autosave = Autosave(self.services.library, file)
        me, fits = Participant(self.services.session(record, self._autosave)), len(news) < 90
        me.match.subscribe(self._experience.follow)
        welcomes = may_welcome and self._experience.is_first_visit
        screen = GameScreen(me, lambda: self.services.pool, news if fits else "", welcomes=welcomes)
        self.open_above(0, screen)
        if not fits:
            self.show_notice("Before you play", news)

    def on_play_game(self, event: navigation.PlayGame) -> None:
        self._unsaved.before_closing(
            self.screens, lambda: self.play(event.record, None, event.news)
        )

    def on_resume_game(self, event: navigation.ResumeGame) -> None:
        async def resume() -> None:
            self.play(*await asyncio.to_thread(self.services.library.resume, event.game))

        if self._live_file and self._live_file.path == event.game.path:
            self.pop_screen()
        else:
            self._unsaved.before_closing(self.screens, lambda: self.call_later(resume))

    def _replace_game(self, options: GameOptions) -> None:
        from hex_tui.ui.common.dialog import Question

        game = self._game
        is_under_way = game and game.view.state.moves_played and not game.view.state.outcome

        def start(agreed: bool | None = True) -> None:
            if agreed:
                if game and is_under_way and self._autosave:
                    self._autosave.shelve(game.record)
                self.play(options.start())

        def ask() -> None:
            text = "This game is not finished. It stays in My games, where you can go on with it."
            question = Question("Start a new game?", text, "New game", "Keep playing")
            self.push_screen(question, start)

        asks = game and is_under_way and not game.has_unsaved_work
        self._unsaved.before_closing(self.screens, ask if asks else start)

    def action_new_game(self) -> None:
        from hex_tui.ui.forms.new_game import NewGameDialog

        def chosen(options: GameOptions | None) -> None:
            if options:
                self._usual.remember(options)
                self._replace_game(options)

        self.push_screen(NewGameDialog(self._usual.after(self._live_record)), chosen)

    def action_play_computer(self, level: int | None = None) -> None:
        self._usual.remember_level(level := level or self._usual.level(self.levels))
        self._replace_game(self._usual.quick_game(self._live_record, computer(level)))

    def action_play_friend(self) -> None:
        self._replace_game(self._usual.quick_game(self._live_record, HUMAN))

    # The study

    @cached_property
    def _studies(self) -> "Studies":
        from hex_tui.ui.study.opening import Studies

        return Studies(self.services)

    def _open_study(self, study: "Study", opens_report: bool = False) -> None:
        from hex_tui.ui.study.screen import StudyScreen

        self.push_screen(StudyScreen(study, opens_report))

    def study(self, record: Record) -> None:
        self._open_study(self._studies.of(record))

    def open_games(
        self,
        games: list[Record | RecordError],
        source: "SgfFile | None" = None,
        shows_best: bool = False,
    ) -> None:
        """Study a single game, or offer a choice of many."""
        from hex_tui.storage.origin import Origin

        if len(games) > 1:
            from hex_tui.ui.library.screen import LibraryScreen

            self.push_screen(LibraryScreen(games, source=source))
        elif isinstance(games[0], RecordError):
            raise games[0]
        else:
            origin = Origin(source) if source else None
            self._open_study(self._studies.of(games[0], origin, shows_best))

    def on_study_game(self, event: navigation.StudyGame) -> None:
        from hex_tui.ui.study.screen import StudyScreen

        for depth, screen in enumerate(self.screen_stack):
            saving = screen.study.saving if isinstance(screen, StudyScreen) else None
            if saving and event.saved and saving.file.path == event.saved.path:
                # It is under study already.
                self.close_above(depth)
                return
        if self._game and self.screen is self._game:
            study = self._studies.of_live_game(self._game.record, self._live_file)
        else:
            study = self._studies.of_listed_game(event, self._live_record, self._live_file)
        self._open_study(study, event.analyse)

    def on_open_pasted(self, event: navigation.OpenPasted) -> None:
        from hex_tui.storage.sources import read_pasted

        try:
            self.open_games(read_pasted(event.text))
        except RecordError as error:
            self.show_notice("Cannot open what was pasted", sentence(error))

    def action_study(self) -> None:
        usual = self._usual.after(self._live_record)
        size = usual.size if usual.variant == "standard" else None
        self.study(Record.starting_at(new_game(size)))

    def action_new_study(self) -> None:
        from hex_tui.ui.common.text_prompt import TextPrompt

        def empty_board(text: str) -> Record:
            return Record.starting_at(new_game(parse_size(text)))

        def switch(record: Record) -> None:
            self.pop_screen()
            self.study(record)

        def chosen(record: Record | None) -> None:
            if record:
                self._unsaved.before_closing(self.screens[-1:], lambda: switch(record))

        label = self.screens[-1].record.root.state.board.label
        self.push_screen(TextPrompt("Size of the board", "11, or 9x7", empty_board, label), chosen)

    # The library

    def action_my_games(self) -> None:
        from hex_tui.ui.library.screen import LibraryScreen

        self._open_place(LibraryScreen(library=self.services.library))

    def on_find_games(self, event: navigation.FindGames) -> None:
        from hex_tui.ui.library.screen import LibraryScreen

        library = self.services.library
        self.push_screen(LibraryScreen(library=library, position=event.position, among=event.among))

    # Files

    @cached_property
    def _files(self) -> "FileCommands":
        from hex_tui.ui.files.commands import FileCommands

        return FileCommands(self)

    def _record_to_save(self) -> Record:
        record = self.screens[-1].record
        # Notes made in the study are in the game's file, but not in the live record.
        notes = self._studies.notes_on(record) if self.screens[-1] is self._game else None
        return (notes.record if notes and not notes.is_study else record).copy()

    @work
    async def action_open_file(self) -> None:
        if opened := await self._files.open():
            self.open_games(*opened)

    @work
    async def action_import_games(self) -> None:
        if await self._files.import_to(self.services.index):
            self.action_my_games()

    def action_save_as(self) -> None:
        self._save_as(self.screens[-1], self._record_to_save())

    @work
    async def _save_as(self, screen: HexScreen, record: Record) -> None:
        if origin := await self._files.save_as(record):
            screen.post_message(navigation.SavedAs(origin))

    def action_save_copy(self) -> None:
        self.run_worker(self._export(self._record_to_save()))

    async def _export(self, record: Record) -> None:
        from hex_tui.storage.exports import export

        try:
            path = await asyncio.to_thread(export, record, (Path(), self.services.home / "exports"))
        except HexError as error:
            self.show_notice("No copy was saved", sentence(error))
        else:
            self.show_notice("Saved a copy", str(path))

    # Learning

    def action_learn(self) -> None:
        from hex_tui.learn.courses import lesson_course
        from hex_tui.ui.learn.lesson_screen import LessonScreen

        self._open_place(LessonScreen(self.services.progress, lesson_course()))

    def action_puzzles(self) -> None:
        from hex_tui.learn.courses import puzzle_course
        from hex_tui.ui.learn.lesson_screen import LessonScreen

        self._open_place(LessonScreen(self.services.progress, puzzle_course()))

    def on_open_lesson(self, event: navigation.OpenLesson) -> None:
        from hex_tui.learn.courses import lesson_course
        from hex_tui.ui.learn.lesson_screen import LessonScreen

        self.push_screen(LessonScreen(self.services.progress, lesson_course(), event.id))

    def on_open_puzzles(self, event: navigation.OpenPuzzles) -> None:
        from hex_tui.learn.courses import puzzle_course
        from hex_tui.ui.learn.lesson_screen import LessonScreen

        self.push_screen(LessonScreen(self.services.progress, puzzle_course(event.theme)))

    def action_progress(self) -> None:
        from hex_tui.ui.learn.progress_screen import ProgressScreen

        self._open_place(
            ProgressScreen(self.services.index, self.services.writer, self.services.deck)
        )

    def on_mistakes_found(self, event: navigation.MistakesFound) -> None:
        self.services.deck.add(event.cards, date.today())
        if event.to_practise:
            self._practise(event.cards)

    def action_practise(self) -> None:
        deck = self.services.deck
        if cards := deck.due(date.today()):
            self._practise(cards)
        elif day := deck.next_day():
            self.show_notice("Nothing is due", f"The next of your mistakes comes back on {day}.")
        else:
            text = "After a game, press a for its report. Your mistakes then wait for you here."
            self.show_notice("No mistakes yet", deck.problem or text)

    def _practise(self, cards: list["Card"]) -> None:
        from hex_tui.ui.learn.practice_screen import PracticeScreen

        self.push_screen(PracticeScreen(cards, self.services.deck, self.services.pool))
