"""The app at this keyboard, with the data folder and the computer players behind it."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol, runtime_checkable

from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.message import Message
from textual.screen import Screen

from hex_tui.engine import HexError, new_game
from hex_tui.play.options import DEFAULT_LEVEL, LEVELS, GameOptions, computer, parse_size
from hex_tui.play.participant import Participant
from hex_tui.records.errors import RecordError
from hex_tui.records.tree import HUMAN, Node, Record
from hex_tui.services import LocalServices
from hex_tui.storage.autosave import Autosave
from hex_tui.storage.game_file import GameFile
from hex_tui.storage.library import SavedGame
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
    from hex_tui.storage.origin import Origin, SgfFile
    from hex_tui.storage.study_file import StudyFile
    from hex_tui.ui.dialogs.menu import MenuEntry

# The menu opens without the number of games if the disk takes longer.
_COUNTING_SECONDS = 0.15
WELCOME = "Click a cell, or use the arrows and Enter. Esc: the computer, lessons and more."


@runtime_checkable
class HoldsWork(Protocol):
    @property
    def has_unsaved_work(self) -> bool: ...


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

    @dataclass
    class SavingChanged(Message):
        news: str = ""

    def __init__(
        self,
        services: LocalServices,
        start: Callable[["LocalApp"], object],
        capabilities: Capabilities,
        driver: type[Driver] | None = None,
    ) -> None:
        super().__init__(capabilities, DisplaySettings.read(services.settings.values), driver)
        self.services, self._start = services, start
        self._has_chosen = self._asks_to_quit = False
        self._games_saved: int | None = None
        # The work on the live game, and the position of that game which it began from.
        self._studied: tuple[Node, StudyFile] | None = None

    def on_mount(self) -> None:
        writer = self.services.writer
        writer.on_warning = lambda warning: self.post_message(self.SavingChanged())
        writer.on_news = lambda news: self.post_message(self.SavingChanged(news))
        self._start(self)
        self.save_warning = writer.warning

    def on_local_app_saving_changed(self, event: SavingChanged) -> None:
        self.save_warning = self.services.writer.warning
        if event.news:
            self.show_notice("About your files", event.news)

    def _unless_unsaved(self, kept: int, close: Callable[[], object]) -> None:
        """Ask first if closing all but the lowest `kept` screens would put work out of reach."""
        closing = (screen for screen in self.screens[kept:] if isinstance(screen, HoldsWork))
        if any(screen.has_unsaved_work for screen in closing):
            later = "If you leave, it is saved as soon as the disk allows, unless you quit first."
            self._ask_about_unsaved_work("Leave", later, close)
        else:
            close()

    def _ask_about_unsaved_work(self, verb: str, outlook: str, then: Callable[[], object]) -> None:
        from hex_tui.ui.dialogs.base import Question

        def answered(agreed: bool | None) -> None:
            self._asks_to_quit = False
            if agreed:
                then()

        advice = "If you stay, s saves a copy elsewhere and w shows a link."
        text = f"{self.services.writer.warning}\n\n{advice} {outlook}"
        self.push_screen(Question(f"{verb} without saving?", text, verb, "Stay"), answered)

    async def action_quit(self) -> None:
        """A second Ctrl+C answers the question."""
        if self._asks_to_quit or not any(each.is_work for each in self.services.writer.failed()):
            self.exit()
            return
        self._asks_to_quit = True
        outlook = "If you quit, games go to another folder, or else are printed."
        self._ask_about_unsaved_work("Quit", outlook, self.exit)

    async def action_close_screen(self) -> None:
        if len(self.screens) > 1:
            self._unless_unsaved(-1, self.pop_screen)
        else:
            await self.action_quit()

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
        due, saved = len(self.services.deck.due(date.today())), self._games_saved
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
            MenuEntry("My games", "my_games", f"{saved:,} saved" if saved is not None else ""),
        ]

    async def action_menu(self) -> None:
        async def count() -> None:
            self._games_saved = await asyncio.to_thread(self.services.count_games)

        await asyncio.wait([asyncio.create_task(count())], timeout=_COUNTING_SECONDS)
        await super().action_menu()

    def play(self, record: Record, file: GameFile | None = None, news: str = "") -> None:
        if self._game:
            self._game.me.leave()
        me, fits = Participant(self.services.session(record, file)), len(news) < 90
        if not news and not self.services.library.folder.exists() and len(me.seats) > 1:
            news = WELCOME
        self.open_above(0, GameScreen(me, lambda: self.services.pool, news if fits else ""))
        if not fits:
            self.show_notice("Before you play", news)

    def study(
        self,
        record: Record,
        analyse: bool = False,
        saved: SavedGame | None = None,
        origin: "Origin | None" = None,
        shows_best: bool = False,
    ) -> "StudyFile":
        """`saved` is the record's own file in the library, and `origin` where `S` saves it."""
        from hex_tui.storage.study_file import StudyFile

        file = StudyFile(self.services.library, record, saved)
        self._open_study(file, analyse, origin, shows_best)
        return file

    def _open_study(
        self,
        file: "StudyFile",
        analyse: bool,
        origin: "Origin | None" = None,
        shows_best: bool = False,
    ) -> None:
        from hex_tui.ui.screens.study import StudyScreen

        services, record = self.services, file.record
        screen = StudyScreen(
            record,
            services.pool,
            analyse,
            file=file,
            origin=origin,
            index=services.index,
            engine=services.outside_analyser(),
            shows_best=shows_best or record.root is record.root.end(),
        )
        self.push_screen(screen)

    def open_games(
        self,
        games: list[Record | RecordError],
        source: "SgfFile | None" = None,
        shows_best: bool = False,
    ) -> None:
        """Study a single game, or offer a choice of many."""
        from hex_tui.storage.origin import Origin

        if len(games) > 1:
            from hex_tui.ui.screens.library import LibraryScreen

            self.push_screen(LibraryScreen(games, source=source))
        elif isinstance(games[0], RecordError):
            raise games[0]
        else:
            self.study(games[0], origin=Origin(source) if source else None, shows_best=shows_best)

    def on_play_game(self, event: PlayGame) -> None:
        self._unless_unsaved(0, lambda: self.play(event.record, None, event.news))

    def on_study_game(self, event: StudyGame) -> None:
        saved, game, live = event.saved, self._game, self._saver and self._saver.file
        for depth, screen in enumerate(self.screen_stack):
            if saved and (file := getattr(screen, "file", None)) and file.path == saved.path:
                # It is under study already.
                self.close_above(depth)
                return
        if game and self.screen is game:
            if work := self._work_on(game):
                self._open_study(work, event.analyse)
                return
            if live and live.contents:
                saved = SavedGame(live.path, live.contents, event.record, is_ours=True)
        file = self.study(event.record, event.analyse, saved, event.origin)
        file.is_copy |= event.is_in_library
        earlier = self._studied and self._studied[1].path
        if game and saved and saved.path in (live and live.path, earlier):
            self._studied = game.view.node, file

    def _work_on(self, game: GameScreen) -> "StudyFile | None":
        """The notes that were made on the live game as it stands."""
        node, file = self._studied or (None, None)
        return file if file and file.has_edits and node is game.view.node else None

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
        async def resume() -> None:
            self.play(*await asyncio.to_thread(self.services.library.resume, event.game))

        live = self._saver and self._saver.file
        if live and live.path == event.game.path:
            self.pop_screen()
        else:
            self._unless_unsaved(0, lambda: self.call_later(resume))

    def on_open_pasted(self, event: OpenPasted) -> None:
        from hex_tui.storage.sources import read_pasted

        try:
            self.open_games(read_pasted(event.text))
        except RecordError as error:
            self.show_notice("Cannot open what was pasted", sentence(error))

    def _replace_game(self, options: GameOptions) -> None:
        from hex_tui.ui.dialogs.base import Question

        game = self._game

        is_under_way = game and game.view.state.moves_played and not game.view.state.outcome

        def start(agreed: bool | None = True) -> None:
            if agreed:
                if game and is_under_way and self._saver:
                    self._saver.shelve(game.record)
                self.play(options.start())

        if game and is_under_way and not game.has_unsaved_work:
            text = "This game is not finished. It will stay in My games."
            question = Question("Abandon this game?", text, "Abandon", "Keep playing")
            self._unless_unsaved(0, lambda: self.push_screen(question, start))
        else:
            self._unless_unsaved(0, start)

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
        kept = 1 if self._game else 0
        self._unless_unsaved(kept, lambda: self.open_above(kept, screen))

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

        self._open_place(LibraryScreen(library=self.services.library))

    def action_progress(self) -> None:
        from hex_tui.ui.screens.progress import ProgressScreen

        self._open_place(ProgressScreen(self.services.index, self.services.writer))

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

        def switch(record: Record) -> None:
            self.pop_screen()
            self.study(record)

        def chosen(record: Record | None) -> None:
            if record:
                self._unless_unsaved(-1, lambda: switch(record))

        label = self.record.root.state.board.label
        self.push_screen(TextPrompt("Size of the board", "11, or 9x7", empty_board, label), chosen)

    def action_save_copy(self) -> None:
        record, game = self.record, self._game
        # Notes made in the study screen are in the game's file, but not in the live record.
        if game and self.screens[-1] is game and (work := self._work_on(game)):
            record = record if work.is_study else work.record
        self.run_worker(self._export(record.copy()))

    async def _export(self, record: Record) -> None:
        from hex_tui.storage.exports import export

        try:
            path = await asyncio.to_thread(export, record, (Path(), self.services.home / "exports"))
        except HexError as error:
            self.show_notice("No copy was saved", sentence(error))
        else:
            self.show_notice("Saved a copy", str(path))

    def action_suspend_process(self) -> None:
        if self._game:
            self._game.me.session.pause_clocks()
        super().action_suspend_process()
