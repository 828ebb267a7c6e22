"""The lobby: games and offers, who is here, chat and recent results."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content

from hex_tui.club.club import Club
from hex_tui.club.guests import Guest, News
from hex_tui.club.refusal import GuestRefused
from hex_tui.club.table import Table
from hex_tui.club.tournament import Stage, Tournament
from hex_tui.engine import new_game
from hex_tui.play.words import counted
from hex_tui.ui.board.view import BoardPreview
from hex_tui.ui.board_screen import HELP
from hex_tui.ui.club_navigation import OpenPerson, OpenResult, OpenTable, OpenTournament
from hex_tui.ui.club_screen import PAGE_KEYS, ClubScreen
from hex_tui.ui.widgets.chat_box import ChatBox
from hex_tui.ui.widgets.rows import Column, Row, RowList, heading, remark

RESULTS = 20
# Of other people's games by correspondence, the latest.
SLOW_GAMES = 20


def _roughly(seconds: float | None) -> str:
    """Coarse, because the lobby is not redrawn as time passes."""
    if seconds is None:
        return ""
    return f"{seconds / 86_400:.0f}d" if seconds >= 2 * 86_400 else f"{seconds // 3600:.0f}h"


class LobbyScreen(ClubScreen):
    PAGE = "Lobby"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "app.new_game", "New game", tooltip="Offer a game"),
        Binding("x", "turn_down", "Remove", tooltip="Withdraw or decline an offer"),
        Binding("w", "watch", "Watch", tooltip="Watch this game"),
        Binding("c", "app.new_game(True)", "Computer", tooltip="Play the computer"),
        Binding("T", "talk", "Chat", tooltip="Chat"),
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", show=False, key_display="tab", tooltip="Next list"),
        *PAGE_KEYS,
        Binding("escape", "stop_talking", "Back to the games"),
        Binding("escape", "app.menu", "Menu", tooltip="Menu"),
        HELP,
        Binding("q", "app.back", "Quit", tooltip="Quit"),
    ]

    def __init__(self, club: Club, guest: Guest) -> None:
        super().__init__(club, guest)
        self._games = RowList(
            "Games", Column(), Column(17, "dim"), Column(4, "", "right"), id="games"
        )
        self._people = RowList("Here", Column(), Column(5, "dim", "right"), id="people")
        self._results = RowList("Results", Column(), id="results")
        send = partial(club.chat, guest, partial(club.lobby_chat.say, guest))
        self._chat = ChatBox(send, "T to say something", classes="box")
        self._chat.border_title = "Chat"
        self._preview = BoardPreview(new_game())

    def body(self) -> ComposeResult:
        with Horizontal(id="upper"):
            yield self._games
            yield Vertical(self._preview, id="preview", classes="box")
            yield self._people
        with Horizontal(id="lower"):
            yield self._chat
            yield self._results

    def on_mount(self) -> None:
        self.club.lobby_chat.changed.connect(self.hear)
        self.guest.news.connect(self._hear_news)

    def on_unmount(self) -> None:
        self.club.lobby_chat.changed.disconnect(self.hear)
        self.guest.news.disconnect(self._hear_news)

    def _hear_news(self, news: News) -> None:
        self.hear()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "stop_talking" or self._chat.entry.has_focus

    def applies_now(self, action: str) -> bool:
        table = self._games.subject if self._games.has_focus else None
        if action == "turn_down":
            return isinstance(table, Table) and self.club.directory.may_turn_down(table, self.guest)
        if action == "watch":
            return isinstance(table, Table) and table.is_offer and not self.applies_now("turn_down")
        return True

    def redraw(self) -> None:
        self._games.show(list(self._game_rows()))
        people = {guest.account: guest for guest in self.club.here}.values()
        self._people.border_title = f"Here · {len(people)}"
        self._people.show([self._person_row(each) for each in sorted(people, key=_by_name)])
        results = self.club.results.newest(RESULTS)
        self._results.show([Row(r.id, (str(r),)) for r in results] or [remark("None yet.")])
        self._chat.history.show(self.club.lobby_chat.lines_for(self.guest))

    def _person_row(self, guest: Guest) -> Row:
        rating = str(guest.member.rating) if guest.member else "guest"
        is_me = guest.account == self.guest.account
        return Row((guest.name, guest.member_id), (guest.name, rating), "bold" if is_me else "")

    def _game_rows(self) -> Iterator[Row]:
        directory, guest = self.club.directory, self.guest
        turns, mine = directory.turns(guest), set(directory.games_of(guest))
        unfinished = [t for t in directory.tables.values() if not t.match.view.is_over]
        offers = [table for table in unfinished if table.is_offer]
        invitations = [t for t in offers if guest.member and t.terms.invited == guest.member.id]
        others = [table for table in unfinished if table not in mine and not table.is_offer]
        slow = sorted((t for t in others if not t.is_live), key=lambda t: -t.last_used)
        groups = {
            "Your move": turns,
            "Challenges to you": [table for table in invitations if table not in mine],
            "Offers": [t for t in offers if t not in mine and t.is_open_to_all],
            "Your games and offers": [t for t in unfinished if t in mine and t not in turns],
            "Live games": [table for table in others if table.is_live and table.visitors],
            "By correspondence": slow[:SLOW_GAMES],
        }
        for title, tables in groups.items():
            if tables:
                yield heading(title)
                yield from (self._table_row(table, table in turns) for table in tables)
        if not any(groups.values()):
            yield remark("No games yet.")
            yield remark("Press n to offer one, or c to play the computer.")
        if events := [each for each in self.club.director.listed() if each.is_open]:
            yield heading("Tournaments")
            yield from map(self._tournament_row, events)

    def _table_row(self, table: Table, is_our_move: bool) -> Row:
        title, terms = table.title, table.terms
        if table.is_offer and terms.invited is not None:
            title = f"{title} v {self.club.members.get(terms.invited).name}?"
        elif table.is_offer:
            ratings = "".join(f" {member.rating}" for member in table.members.values())
            title = f"{title}{ratings} v (open)"
        left = _roughly(table.seconds_to_move) if is_our_move and not table.is_live else ""
        rules = f"{table.rules} rated" if terms.rated else table.rules
        return Row(table, (f" {title}", rules, left), "bold" if is_our_move else "")

    def _tournament_row(self, tournament: Tournament) -> Row:
        detail = tournament.status
        if tournament.stage is Stage.SIGN_UP:
            detail = f"open, {counted(len(tournament.players), 'player')}"
        return Row(tournament.id, (f" {tournament.name}", detail, ""))

    @on(RowList.OptionHighlighted, "#games")
    def _show_chosen(self) -> None:
        table = self._games.subject
        is_table = isinstance(table, Table)
        self._games.border_subtitle = Content(table.summary if is_table else "")
        if is_table and self.has_class("-spacious"):
            self._preview.show(table.match.view.state)
        self.refresh_bindings()

    @on(RowList.OptionSelected, "#games")
    def _open_game(self) -> None:
        chosen = self._games.subject
        self.post_message(
            OpenTable(chosen) if isinstance(chosen, Table) else OpenTournament(chosen)
        )

    @on(RowList.OptionSelected, "#people")
    def _open_person(self) -> None:
        self.post_message(OpenPerson(*self._people.subject))

    @on(RowList.OptionSelected, "#results")
    def _open_result(self) -> None:
        self.post_message(OpenResult(self._results.subject))

    def on_chat_box_sent(self, event: ChatBox.Sent) -> None:
        self.say(event.answer)
        self.catch_up()

    def _chosen_table(self) -> Table:
        if not isinstance(self._games.subject, Table):
            raise GuestRefused("choose a game first, or press n to start one")
        return self._games.subject

    def action_watch(self) -> None:
        self.post_message(OpenTable(self._chosen_table(), to_play=False))

    def action_turn_down(self) -> None:
        self.club.directory.turn_down(self._chosen_table(), self.guest)

    def action_talk(self) -> None:
        self.set_focus(self._chat.entry)

    def action_stop_talking(self) -> None:
        self.set_focus(self._games)


def _by_name(guest: Guest) -> tuple[bool, str]:
    return guest.member is None, guest.name.casefold()
