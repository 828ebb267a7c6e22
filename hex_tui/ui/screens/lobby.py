"""The lobby: start, join or watch a game, or play the computer."""

from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message

from hex_tui.club.directory import TableDirectory
from hex_tui.club.guests import Guest, GuestRefused
from hex_tui.club.table import Table
from hex_tui.engine import Seat
from hex_tui.play import words
from hex_tui.ui.list_screen import ListScreen

REFRESH_SECONDS = 0.3


def _columns(table: Table) -> tuple[str, ...]:
    view = table.match.view
    names = ("(open)" if seat in table.free_seats else name for seat, name in zip(Seat, view.names))
    winner = view.state.winner
    status = (
        f"move {view.state.moves_played + 1}" if winner is None else f"{view.name_of(winner)} won"
    )
    return table.name, " v ".join(names), status


class LobbyScreen(ListScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w", "visit(False)", "Watch", tooltip="Watch this game"),
        Binding("n", "app.new_game", "New game", tooltip="New game"),
        Binding("c", "app.new_game(True)", "Play the computer", tooltip="Play the computer"),
        Binding("escape", "app.menu", "Menu", tooltip="Menu"),
        Binding("q", "app.back", "Quit", tooltip="Quit"),
    ]

    @dataclass
    class Chosen(Message):
        table: Table
        to_play: bool

    def __init__(self, directory: TableDirectory, guest: Guest) -> None:
        super().__init__("Table", "Players", "Game")
        self._directory, self._guest = directory, guest
        self._tables: list[Table] = []
        self._is_stale = False

    def on_mount(self) -> None:
        self.heading.update(f"Hex lobby: {self._guest.name}")
        self._directory.watchers.add(self._hear)

    def on_unmount(self) -> None:
        self._directory.watchers.discard(self._hear)

    def on_screen_resume(self) -> None:
        self._list_tables()

    def _hear(self) -> None:
        # Called from other guests' apps: only post to ourselves, and not for every move.
        if not self._is_stale:
            self._is_stale = True
            self.call_later(self.set_timer, REFRESH_SECONDS, self._list_tables)

    def _list_tables(self) -> None:
        def rank(table: Table) -> tuple[bool, bool, bool, str]:
            is_over = table.match.view.state.outcome is not None
            return is_over, not table.seats_of(self._guest), not table.free_seats, table.name

        if not self.is_active:
            return
        chosen = self._tables[self.table.cursor_row] if self._tables else None
        self._is_stale, self._tables = False, sorted(self._directory.tables.values(), key=rank)
        self.table.clear()
        for table in self._tables:
            self.table.add_texts(_columns(table))
        self.table.move_cursor(row=self._tables.index(chosen) if chosen in self._tables else 0)
        self.on_data_table_row_highlighted()

    def on_data_table_row_highlighted(self) -> None:
        if not self._tables:
            self.say("No games yet. Press n to start one, or c to play the computer.")
            self.show_chosen(None, "")
            return
        match = self._tables[self.table.cursor_row].match
        state, clock = match.view.state, match.record.control or ""
        self.say("")
        self.show_chosen(
            state, f"{state.rules.variant.title} {words.board_size(state.board)} {clock}"
        )

    async def on_data_table_row_selected(self) -> None:
        await self.run_action("visit(True)")

    def action_visit(self, to_play: bool) -> None:
        if not self._tables:
            raise GuestRefused("there are no games yet; press n to start one")
        table = self._directory.find(self._tables[self.table.cursor_row].name)
        self.post_message(self.Chosen(table, to_play))
