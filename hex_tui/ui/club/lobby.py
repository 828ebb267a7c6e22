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

from hex_tui.club import lobby
from hex_tui.club.club import Club
from hex_tui.club.errors import GuestRefused
from hex_tui.club.guests import Guest, News
from hex_tui.club.tables.table import Table
from hex_tui.engine import new_game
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
        people = lobby.people(self.club, self.guest)
        if self._people.border_title != (title := f"Here · {len(people)}"):
            self._people.border_title = title
        self._people.show(self._some_of("Here", people, self._person_row))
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

    def _person_row(self, guest: Guest) -> Row:
        rating = str(self.club.rating_of(guest.member)) if guest.member else "guest"
        is_me = guest.account == self.guest.account
        return Row((guest.name, guest.member_id), (guest.name, rating), "bold" if is_me else "")

    def _game_rows(self) -> Iterator[Row]:
        groups = lobby.games(self.club, self.guest)
        for title, tables in groups.items():
            yield heading(title)
            row_of = partial(self._table_row, is_our_move=title == lobby.YOUR_MOVE)
            yield from self._some_of(title, tables, row_of)
        if not groups:
            yield remark("No games yet.")
            yield remark("Press n to offer one, or c to play the computer.")
        if events := [each for each in self.club.director.listed() if each.is_open]:
            yield heading("Tournaments")
            yield from (Row(e.id, (f" {e.name}", lobby.stage_of(e), "")) for e in events)

    def _table_row(self, table: Table, is_our_move: bool) -> Row:
        title, left = lobby.title_of(self.club, table), lobby.time_to_move(table) * is_our_move
        return Row(
            table, (f" {title}", table.rules_and_stakes, left), "bold" if is_our_move else ""
        )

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
