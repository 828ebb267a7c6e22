"""The lobby: games and offers, who is here, chat and recent results."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import ClassVar, NamedTuple, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.message import Message

from hex_tui.club.club import Club
from hex_tui.club.errors import GuestRefused
from hex_tui.club.guests import Guest, News
from hex_tui.club.tables.table import Table
from hex_tui.club.tournaments.tournament import Stage, Tournament
from hex_tui.engine import new_game
from hex_tui.play.words import counted
from hex_tui.ui.board.view import BoardPreview
from hex_tui.ui.club.chat_box import ChatBox
from hex_tui.ui.club.navigation import OpenPerson, OpenResult, OpenTable, OpenTournament
from hex_tui.ui.club.next_key import watch_for_lone_n
from hex_tui.ui.club.page import PAGE_KEYS, ClubScreen
from hex_tui.ui.club.rows import MORE, PAGE, Column, Row, RowList, heading, remark
from hex_tui.ui.common.keys import HELP
from hex_tui.ui.common.screen import Availability, Parameters, available

RESULTS = 20
# Of the people, and of each kind of game, until more are asked for. A crowd is costly to list.
FIRST_ROWS = 25


Listed = TypeVar("Listed")


class _More(NamedTuple):
    """The subject of the row that ends a group which goes on."""

    group: str


def _roughly(seconds: float | None) -> str:
    """Coarse, because the lobby is not redrawn as time passes."""
    if seconds is None:
        return ""
    return f"{seconds / 86_400:.0f}d" if seconds >= 2 * 86_400 else f"{seconds // 3600:.0f}h"


class _Said(Message, bubble=False):
    pass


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
        self._results = RowList(
            "Results", Column(), Column(14, "dim"), Column(17, "dim"), id="results"
        )
        send = partial(club.chat, guest, partial(club.lobby_chat.say, guest))
        self._chat = ChatBox(send, "T to say something", classes="box")
        self._chat.border_title = "Chat"
        self._preview = BoardPreview(new_game())
        self._frame = Vertical(self._preview, id="preview", classes="box")
        self._chosen: object = None
        self._most: dict[str, int] = {}

    def body(self) -> ComposeResult:
        with Horizontal(id="upper"):
            yield self._games
            yield self._frame
            yield self._people
        with Horizontal(id="lower"):
            yield self._chat
            yield self._results

    def on_mount(self) -> None:
        self.club.lobby_chat.changed.connect(self._hear_chat)
        self.guest.news.connect(self._hear_news)
        watch_for_lone_n(
            self._chat.entry, lambda: bool(self.club.tables.next_game(self.guest, None))
        )

    def on_unmount(self) -> None:
        self.club.lobby_chat.changed.disconnect(self._hear_chat)
        self.guest.news.disconnect(self._hear_news)

    def _hear_chat(self) -> None:
        """A line costs little to draw, and waits for no turn."""
        self.post_message(_Said())

    def _hear_news(self, news: News) -> None:
        """What concerns this guest waits for no turn."""
        self.call_later(self.catch_up)

    def availability(self, action: str, parameters: Parameters) -> Availability:
        table = self._games.subject if self._games.has_focus else None
        if action == "stop_talking":
            return available(self._chat.entry.has_focus)
        if action not in ("turn_down", "watch"):
            return available()
        if not isinstance(table, Table):
            return available(in_footer=False)
        is_theirs = self.club.tables.may_turn_down(table, self.guest)
        may_watch = table.is_offer and not is_theirs
        return available(in_footer=is_theirs if action == "turn_down" else may_watch)

    def redraw(self) -> None:
        self._games.show(list(self._game_rows()))
        people = {guest.account: guest for guest in self.club.online}.values()
        if self._people.border_title != (title := f"Here · {len(people)}"):
            self._people.border_title = title
        self._people.show(self._some_of("Here", sorted(people, key=self._order), self._person_row))
        results = self.club.results.newest(RESULTS)
        rows = [Row(each.id, (each.who_won, each.how, each.terms)) for each in results]
        self._results.show(rows or [remark("None yet.")])
        self._show_chosen()
        self._show_chat()

    @on(_Said)
    def _show_chat(self) -> None:
        if self.is_current:
            self._chat.history.show(self.club.lobby_chat.lines_for(self.guest))

    def _some_of(
        self, group: str, items: Sequence[Listed], row_of: Callable[[Listed], Row]
    ) -> list[Row]:
        most = self._most.get(group, FIRST_ROWS)
        rows = [row_of(item) for item in items[:most]]
        return [*rows, Row(_More(group), MORE.cells)] if len(items) > most else rows

    def _order(self, guest: Guest) -> tuple[bool, bool, str]:
        return guest.account != self.guest.account, guest.member is None, guest.name.casefold()

    def _person_row(self, guest: Guest) -> Row:
        rating = str(self.club.rating_of(guest.member)) if guest.member else "guest"
        is_me = guest.account == self.guest.account
        return Row((guest.name, guest.member_id), (guest.name, rating), "bold" if is_me else "")

    def _game_rows(self) -> Iterator[Row]:
        every, guest = self.club.tables, self.guest
        turns, mine = every.turns(guest), set(every.games_of(guest))
        unfinished = [t for t in every if not t.match.view.is_over]
        offers = [table for table in unfinished if table.is_offer]
        others = [table for table in unfinished if table not in mine and not table.is_offer]
        slow = sorted((t for t in others if not t.is_live), key=lambda t: -t.last_used)
        groups = {
            "Your move": turns,
            "Challenges to you": every.challenges_to(guest),
            "Offers": [t for t in offers if t not in mine and t.seating.is_open_to_all],
            "Your games and offers": [t for t in unfinished if t in mine and t not in turns],
            "Live games": [
                table for table in others if table.is_live and table.attendance.visitors
            ],
            "By correspondence": slow,
        }
        for title, tables in groups.items():
            if tables:
                yield heading(title)
                row_of = partial(self._table_row, is_our_move=tables is turns)
                yield from self._some_of(title, tables, row_of)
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
            board, members = self.club.leaderboard, table.seating.members.values()
            ratings = "".join(f" {board.rating_of(each.id, table.variant)}" for each in members)
            title = f"{title}{ratings} v ({'members' if terms.members_only else 'open'})"
        left = (
            _roughly(table.timekeeper.seconds_to_move) if is_our_move and not table.is_live else ""
        )
        rules = f"{table.rules} rated" if terms.rated else table.rules
        return Row(table, (f" {title}", rules, left), "bold" if is_our_move else "")

    def _tournament_row(self, tournament: Tournament) -> Row:
        detail = tournament.status
        if tournament.stage is Stage.SIGN_UP:
            detail = (
                "check in now"
                if tournament.is_checking_in
                else f"open, {counted(len(tournament.players), 'player')}"
            )
        return Row(tournament.id, (f" {tournament.name}", detail, ""))

    @on(RowList.OptionHighlighted, "#games")
    def _show_chosen(self) -> None:
        table = self._games.subject
        is_table = isinstance(table, Table)
        state = table.match.view.state if is_table else None
        chosen = (table, state, is_table and table.is_offer)
        if chosen == self._chosen:
            return
        self._chosen, self._preview.visible = chosen, is_table
        self._games.border_subtitle = Content(table.summary if is_table else "")
        self._frame.border_title = Content(table.title if is_table else "")
        if state:
            self._preview.show(state)
        self.refresh_bindings()

    def on_option_list_option_selected(self, event: RowList.OptionSelected) -> None:
        rows = event.option_list
        assert isinstance(rows, RowList)
        match rows.subject:
            case _More(group):
                self._most[group] = self._most.get(group, FIRST_ROWS) + PAGE
                rows.let_go()
                self.redraw()
            case Table() as table:
                self.post_message(OpenTable(table))
            case (name, member):
                self.post_message(OpenPerson(name, member))
            case int(id):
                self.post_message(OpenResult(id) if rows is self._results else OpenTournament(id))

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
        self.club.tables.turn_down(self._chosen_table(), self.guest)

    def action_talk(self) -> None:
        self.set_focus(self._chat.entry)

    def action_stop_talking(self) -> None:
        self.set_focus(self._games)
