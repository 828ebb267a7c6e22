"""The app of a guest at a club. It has no action that reaches the host's files."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.driver import Driver
from textual.message import Message
from textual.screen import Screen

from hex_tui.club.chat import has_muted
from hex_tui.club.club import Club
from hex_tui.club.guests import Guest, News, account_of
from hex_tui.club.members import fingerprint_of
from hex_tui.club.names import marked
from hex_tui.club.refusal import GuestRefused
from hex_tui.club.table import Table
from hex_tui.club.visit import Visit
from hex_tui.engine import HexError
from hex_tui.play.options import DEFAULT_LEVEL, GameOptions, computer
from hex_tui.records.hexworld import write_link
from hex_tui.records.tree import HUMAN, Record, TimeControl
from hex_tui.terminal.capabilities import Capabilities
from hex_tui.text import sentence
from hex_tui.ui.app import HexApp, styles_of
from hex_tui.ui.club import navigation
from hex_tui.ui.club.chat_dialog import ChatDialog
from hex_tui.ui.club.chat_entry import ChatEntry
from hex_tui.ui.club.crosstable import CrosstableScreen
from hex_tui.ui.club.following import Following
from hex_tui.ui.club.lobby import LobbyScreen
from hex_tui.ui.club.offer_dialog import OfferDialog, TournamentDialog
from hex_tui.ui.club.page import ClubScreen
from hex_tui.ui.club.profile import ProfileScreen
from hex_tui.ui.club.ratings import RatingsScreen
from hex_tui.ui.club.table_chat import TableChat
from hex_tui.ui.club.tournaments import TournamentsScreen
from hex_tui.ui.common.dialog import Picker
from hex_tui.ui.common.display import DisplaySettings
from hex_tui.ui.common.menu import MenuEntry
from hex_tui.ui.common.navigation import LOCAL_ACTIONS, StudyGame
from hex_tui.ui.common.text_prompt import TextPrompt
from hex_tui.ui.game.result_card import LEAVE
from hex_tui.ui.game.screen import GameScreen
from hex_tui.ui.study.analysis import Analyst
from hex_tui.ui.study.model import Study
from hex_tui.ui.study.screen import StudyScreen

Choices = dict[str, Callable[[], object]]


class GuestApp(HexApp):
    """It opens at the table of `visit`, or else in the lobby, with a `notice` over it if given.

    Without `has_lobby`, leaving the table ends the app.
    """

    # All at once, since each that a screen brought later would restyle the whole app.
    CSS_PATH = styles_of("common", "board", "forms", "game", "study", "club")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("F", "follow", "Follow", tooltip="Follow someone's board"),
        Binding("T", "talk", show=False, tooltip="Chat"),
        Binding("N", "next_game", show=False, tooltip="Next game that waits for you"),
    ]
    menu_bar: ClassVar[dict[str, str]] = {
        "Lobby": "lobby", "Ratings": "ratings", "Tournaments": "tournaments",
        "Profile": "profile", "Settings": "settings", "Help": "help",
    }  # fmt: skip

    @dataclass
    class Heard(Message):
        news: News

    def __init__(
        self,
        club: Club,
        guest: Guest,
        visit: Visit | None,
        has_lobby: bool,
        capabilities: Capabilities,
        driver: type[Driver] | None = None,
        notice: tuple[str, str] | None = None,
    ) -> None:
        super().__init__(capabilities, DisplaySettings.read(guest.settings), driver)
        self._club, self._guest, self._last_visit = club, guest, visit
        self._has_lobby, self._notice = has_lobby, notice
        self._pool = club.pool_for(guest)
        self._following: Following | None = None

    def on_mount(self) -> None:
        self._guest.news.connect(self._hear)
        if self._last_visit:
            self._sit(self._last_visit)
        else:
            self.action_lobby()
        if self._notice:
            self.show_notice(*self._notice)

    def leave_club(self) -> None:
        """However the app ended, the others must hear that this guest has gone."""
        self._guest.news.disconnect(self._hear)
        self._stop_studying()
        if self._last_visit:
            self._last_visit.leave()
        self._club.leave(self._guest)

    @property
    def parting_words(self) -> str:
        """For the ordinary screen, after the app has ended."""
        visit, lines = self._last_visit, []
        if visit and visit.view.state.outcome:
            with contextlib.suppress(HexError):
                lines.append(write_link(visit.match.record))
        if visit and visit.way_back:
            lines.append(f"To return, add this to ssh -t: {visit.way_back}")
        return "".join(f"{line}\n" for line in lines)

    def watch_display_settings(self, settings: DisplaySettings) -> None:
        super().watch_display_settings(settings)
        self._club.keep_settings(self._guest, **settings._asdict())

    # What applies where

    @property
    def _visit(self) -> Visit | None:
        """The table that they are at, perhaps beneath a study of its game."""
        is_at_table = any(isinstance(screen, GameScreen) for screen in self.screens)
        return self._last_visit if is_at_table else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        visit, member = self._visit, self._guest.member
        match action:
            case "new_game":
                return visit is None
            case "talk":
                return visit is not None
            case "rejoin":
                return bool(visit and (visit.code or not visit.seats))
            case "abandon":
                return bool(visit and visit.may_abandon)
            case "claim":
                return bool(visit and visit.seats and visit.table.is_between_people)
            case "follow":
                return bool(self._following and self._following.is_on(self.screens[-1]))
            case "next_game" | "keys":
                return member is not None
            case "new_tournament":
                return bool(member and member.is_organiser)
        return action not in LOCAL_ACTIONS

    def places(self) -> list[MenuEntry | None]:
        entries = [
            MenuEntry("Play the computer", "new_game(True)"),
            MenuEntry("Play a friend", "new_game", "offer or challenge"),
            MenuEntry("Chat", "talk", "T"),
            MenuEntry("Follow someone's board", "follow", "F"),
            MenuEntry("Abandon the game", "abandon", "with no result"),
            MenuEntry("Next game", "next_game", "N"),
            MenuEntry("Lobby", "lobby"),
            MenuEntry("Ratings", "ratings"),
            MenuEntry("Tournaments", "tournaments"),
            MenuEntry("My profile", "profile", "games and keys"),
        ]
        if self._visit:
            entries.insert(3, MenuEntry("Copy the link", "link"))
        return [each for each in entries if self.check_action(each.action.partition("(")[0], ())]

    def _attempt(self, act: Callable[[], object]) -> None:
        try:
            act()
        except HexError as refusal:
            self.say(sentence(refusal))

    def _choose(self, title: str, choices: Choices) -> None:
        def chosen(at: int | None) -> None:
            if at is not None:
                self._attempt(list(choices.values())[at])

        self.push_screen(Picker(title, [Content(f" {words}") for words in choices]), chosen)

    # The club's pages

    def _open(self, screen: Screen[Any], over_pages: bool = False) -> None:
        """Over the lobby, or over all the pages that are open. Never over a table."""
        pages = [each for each in self.screens if isinstance(each, ClubScreen)]
        if not over_pages:
            pages = [each for each in pages if isinstance(each, LobbyScreen)]
        self._stop_studying()
        self.open_above(len(pages), screen)

    def action_lobby(self) -> None:
        self._has_lobby = True
        if self.screens and isinstance(self.screens[0], LobbyScreen):
            self._stop_studying()
            while len(self.screen_stack) > 2:
                self.pop_screen()
        else:
            self._stop_studying()
            self.open_above(0, LobbyScreen(self._club, self._guest))

    async def action_back(self) -> None:
        """The lobby is made only when it is first needed."""
        if self._following and self._following.is_on(self.screens[-1]):
            self._stop_studying()
        is_last = len(self.screens) == 1 and not isinstance(self.screens[0], LobbyScreen)
        if is_last and (self._has_lobby or isinstance(self.screens[0], ClubScreen)):
            self.action_lobby()
        else:
            await super().action_back()

    async def action_leave_app(self) -> None:
        await self.run_action("quit")

    def action_ratings(self) -> None:
        self._open(RatingsScreen(self._club, self._guest))

    def action_tournaments(self) -> None:
        self._open(TournamentsScreen(self._club, self._guest))

    def action_profile(self) -> None:
        member = self._guest.as_member("have a profile")
        self._open(ProfileScreen(self._club, self._guest, member.id))

    def on_open_profile(self, event: navigation.OpenProfile) -> None:
        self._open(ProfileScreen(self._club, self._guest, event.member), over_pages=True)

    def on_open_tournament(self, event: navigation.OpenTournament) -> None:
        self._open(CrosstableScreen(self._club, self._guest, event.id), over_pages=True)

    def on_open_person(self, event: navigation.OpenPerson) -> None:
        club, guest, id = self._club, self._guest, event.member
        choices: Choices = {}
        if id is not None and not self._visit:
            choices["Profile"] = partial(self.post_message, navigation.OpenProfile(id))
            if id != guest.member_id:
                choices["Challenge"] = partial(self.action_challenge, id)
            for table in filter(None, map(club.directory.live_game_of, club.connections_of(id))):
                choices["Watch their game"] = partial(self._go_to, table, False)
        if (event.name, id) != (guest.name, guest.member_id):
            is_muted = has_muted(guest, id, event.name, by_name=True)
            mute = partial(club.set_muted, guest, account_of(id, event.name), not is_muted)
            choices["Unmute" if is_muted else "Mute"] = mute
        if choices:
            self._choose(marked(event.name, id is None), choices)

    def action_new_tournament(self) -> None:
        usual = self._club.default_options
        options = replace(usual, control=usual.control or TimeControl(600, 5), handicap=0)
        dialog = TournamentDialog(self._club, self._guest, options)

        def closed(_: object) -> None:
            if dialog.tournament:
                self.post_message(navigation.OpenTournament(dialog.tournament.id))

        self.push_screen(dialog, closed)

    def action_keys(self) -> None:
        club, member = self._club, self._guest.as_member("have keys")

        def add(text: str) -> None:
            club.members.add_key(member, fingerprint_of(text))
            self.say("The key has been added.")

        def remove(key: str) -> None:
            club.remove_key(self._guest, key)
            self.say("The key has been removed.")

        hint = "paste the line in your .pub file"
        choices: Choices = {
            "Add a key": lambda: self.push_screen(TextPrompt("Add a key", hint, add))
        }
        for key in club.members.keys_of(member):
            if key != self._guest.key:
                choices[f"Remove {key[:30]}…"] = partial(remove, key)
        self._choose("Your keys", choices)

    # Tables

    def _go_to(self, table: Table, to_play: bool = True) -> None:
        self._sit(self._club.directory.visit(table, self._guest, to_play))

    def _sit(self, visit: Visit) -> None:
        if self._last_visit and self._last_visit is not visit:
            self._last_visit.leave()
        self._last_visit = visit
        screen = GameScreen(visit, lambda: self._pool, extras=[TableChat(visit)], way_out=LEAVE)
        self._open(screen, over_pages=True)

    def on_open_table(self, event: navigation.OpenTable) -> None:
        self._attempt(partial(self._go_to, event.table, event.to_play))

    def action_new_game(self, against_computer: bool = False, rival: str = "") -> None:
        """A person's last offer, or last game with the computer, gives the choices."""
        setting = "computer_game" if against_computer else "offer"
        last, other = self._guest.settings.get(setting, {}), HUMAN
        if against_computer:
            other = computer(DEFAULT_LEVEL)
        options = replace(self._club.default_options, controllers=(HUMAN, other, other))
        with contextlib.suppress(HexError):
            options = GameOptions.from_stored(last)
        dialog = OfferDialog(self._club, self._guest, options, bool(last.get("rated")), rival)

        def closed(options: GameOptions | None) -> None:
            if options and (visit := dialog.visit):
                if visit.table.is_between_people != against_computer:
                    chosen = options.stored() | {"rated": visit.table.terms.rated}
                    self._club.keep_settings(self._guest, **{setting: chosen})
                self._sit(visit)

        self.push_screen(dialog, closed)

    def action_challenge(self, member: int) -> None:
        self.action_new_game(rival=self._club.members.get(member).name)

    def action_next_game(self) -> None:
        here = self._visit.table if self._visit else None
        table = self._club.directory.next_game(self._guest, here)
        if table is None:
            raise GuestRefused(f"no {'other ' if here else ''}game is waiting for you")
        self._go_to(table)

    async def action_talk(self, in_full: bool = False) -> None:
        visit, screen = self._visit, self.screen
        if visit is None or screen.is_modal:
            return
        send = partial(self._club.chat, self._guest, visit.say)
        if in_full or not isinstance(screen, GameScreen):
            self.push_screen(ChatDialog(visit, send))
            return
        if not screen.query(ChatEntry):
            await screen.stage.mount(ChatEntry(lambda text: self.say(send(text))))
        whom = " to the spectators" if visit.is_unheard_by_players else ", or /mute NAME"
        screen.query_one(ChatEntry).open(f"Say something{whom}. ↑ shows all the chat")

    def action_abandon(self) -> None:
        if visit := self._visit:
            visit.abandon()

    def action_claim(self) -> None:
        if visit := self._visit:
            visit.claim()

    def action_rejoin(self) -> None:
        visit = self._visit
        if visit is None:
            return

        def with_code(code: str) -> Table:
            self._club.directory.use_code(visit.table, self._guest, code)
            return visit.table

        def proved(table: Table | None) -> None:
            if table:
                self.post_message(navigation.OpenTable(table))

        if visit.seats:
            text = f"Add this to your ssh -t command:\n{visit.way_back}"
            self.show_notice("If your connection drops", text)
        else:
            prompt = TextPrompt("Take your seat back", "your rejoin code", with_code)
            self.push_screen(prompt, proved)

    # News

    def _hear(self, news: News) -> None:
        self.post_message(self.Heard(news))

    def on_guest_app_heard(self, event: Heard) -> None:
        news, visit = event.news, self._visit
        table = self._club.directory.tables.get(news.table)
        if not self.screens or (visit and visit.table is table and visit.seats):
            return
        is_busy = (
            self.screen.is_modal
            or isinstance(self.screen, StudyScreen)
            or self.is_typing
            or bool(visit and visit.seats and visit.table.is_live and not visit.view.is_over)
        )
        if table and news.is_summons and not is_busy:
            self._attempt(partial(self._go_to, table))
        elif (
            table
            and self._guest.member
            and table.seats_of(self._guest)
            and not table.match.view.is_over
        ):
            self.say(f"{news.text} N goes there.")
        else:
            self.say(news.text)
        if table and self.display_settings.bell:
            self.bell()

    # Study

    def on_study_game(self, event: StudyGame) -> None:
        if visit := self._visit:
            self._study(event.record, visit.table.game, event.analyse)

    def on_open_result(self, event: navigation.OpenResult) -> None:
        results = self._club.results
        self._attempt(lambda: self._study(results.record_of(results.get(event.game)), event.game))

    def _study(self, record: Record, game: int | None, analyse: bool = False) -> None:
        self._stop_studying()
        screen = StudyScreen(Study(record, Analyst(self._pool)), analyse)
        self.push_screen(screen)
        if game is not None:
            room = self._club.study_room
            self._following = Following(room, game, self._guest, screen, self.say)
            if leaders := self._following.leaders:
                self.say(
                    f"{leaders[0].guest.label} is studying this game too. F follows their board."
                )

    def _stop_studying(self) -> None:
        if self._following:
            self._following.close()
            self._following = None

    def on_study_screen_moved(self) -> None:
        if self._following:
            self._following.moved()

    def action_follow(self) -> None:
        following = self._following
        if following is None:
            return
        if following.leader:
            following.stop("This is your own board again.")
        elif len(leaders := following.leaders) == 1:
            following.follow(leaders[0])
        elif leaders:
            self._choose("Follow", {b.guest.label: partial(following.follow, b) for b in leaders})
        else:
            raise GuestRefused("nobody else has this game open")
