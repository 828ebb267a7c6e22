"""The lobby: start, join or watch a game, or play the computer."""

from dataclasses import replace
from functools import partial

from hex_tui.engine import Seat
from hex_tui.play.options import DEFAULT_LEVEL, GameOptions, computer
from hex_tui.play.words import board_size
from hex_tui.records.tree import HUMAN
from hex_tui.server.guests import Guest, TurnedAway
from hex_tui.server.hall import Hall
from hex_tui.server.hosted_game import HostedGameScreen
from hex_tui.server.hosted_table import HostedTable
from hex_tui.ui.commands import Command
from hex_tui.ui.screens.form import Field, Text
from hex_tui.ui.screens.list_screen import ListScreen
from hex_tui.ui.screens.new_game import NewGameDialog
from hex_tui.ui.spans import Action, Line
from hex_tui.ui.widgets.preview import preview

REFRESH_SECONDS = 0.3


class NewTableDialog(NewGameDialog):
    """The guest is Player 1, and the others bring their own names."""

    def __init__(self, lobby: "LobbyScreen", options: GameOptions) -> None:
        self.hall = lobby.hall
        self.table_name = Text("Table", lobby.hall.free_name(lobby.guest), "a name", 24)
        super().__init__(options, lambda chosen: lobby.start_table(self.table_name.value, chosen))
        for seat, choice in zip(Seat, self.kinds):
            choice.label = seat.label

    def fields(self) -> list[Field]:
        return [self.table_name, *super().fields()]

    def seat_fields(self, seat: Seat) -> list[Field]:
        return [] if seat is Seat.ONE else [self.kinds[seat]]

    def submit(self) -> Action:
        self.hall.check_can_create(self.table_name.value)
        return super().submit()


class LobbyScreen(ListScreen):
    when_empty = "No games yet. Press n to start one, or c to play the computer."

    def __init__(self, hall: Hall, guest: Guest) -> None:
        super().__init__()
        self.hall, self.guest = hall, guest
        self.heading = f"Hex lobby: {guest.name}"
        self._tables: list[HostedTable] = []
        self._refresh_due = False
        self._list_tables()
        hall.watchers.add(self._hear)

    def release(self) -> None:
        super().release()
        self.hall.watchers.discard(self._hear)

    def uncovered(self) -> None:
        self._refresh()

    def _hear(self) -> None:
        # Called from other guests' apps: only post to ourselves, and not for every move.
        if not self._refresh_due:
            self._refresh_due = True
            self.call_later(self.set_timer, REFRESH_SECONDS, self._refresh_if_seen)

    def _refresh_if_seen(self) -> None:
        if self.on_top:
            self._refresh()

    def _refresh(self) -> None:
        self._refresh_due = False
        self._list_tables()
        self.redraw()

    def _list_tables(self) -> None:
        def rank(table: HostedTable) -> tuple[bool, bool, bool, str]:
            over, own = bool(table.match.view.state.outcome), bool(table.seats_of(self.guest))
            return over, not own, not table.free_seats, table.name

        chosen = self._tables[self.index] if self.index < len(self._tables) else None
        self._tables = sorted(self.hall.tables.values(), key=rank)
        self.index = self._tables.index(chosen) if chosen in self._tables else 0

    def count(self) -> int:
        return len(self._tables)

    def describe(self, index: int) -> tuple[str, str]:
        table = self._tables[index]
        view, record = table.match.view, table.match.record
        state = view.state
        names = ("(open)" if seat in table.free_seats else n for seat, n in zip(Seat, view.names))
        status = (
            f"move {state.moves_played + 1}"
            if state.winner is None
            else f"{state.winner.label} won"
        )
        facts = (
            board_size(state.board),
            state.rules.variant.name,
            str(record.control or ""),
            status,
        )
        return f"{table.name}: {' v '.join(names)}", " ".join(filter(None, facts))

    def detail(self, index: int, width: int) -> list[Line]:
        return preview(self._tables[index].match.view.state, width, self.palette)

    def commands(self) -> list[Command]:
        enter = ""
        if self._tables:
            table = self._tables[self.index]
            enter = "return" if table.seats_of(self.guest) else "join" if table.free_seats else ""
        return [
            Command(("enter", " "), self.activate, enter),
            Command(("w",), partial(self._visit, False), "watch" * bool(self._tables)),
            Command(("n",), partial(self._offer_table, HUMAN), "new game"),
            Command(
                ("c",), partial(self._offer_table, computer(DEFAULT_LEVEL)), "play the computer"
            ),
            *self.movement(),
            Command(("q",), self.close, "quit"),
        ]

    def activate(self) -> None:
        self._visit(True)

    def _visit(self, to_play: bool) -> None:
        if not self._tables:
            raise TurnedAway("there are no games yet; press n to start one")
        table = self.hall.find(self._tables[self.index].name)
        self.host.open(HostedGameScreen(self.hall, table, self.guest, to_play))

    def _offer_table(self, rival: str) -> None:
        options = replace(self.hall.house_rules, controllers=(HUMAN, rival, rival))
        self.host.open(NewTableDialog(self, options))

    def start_table(self, name: str, options: GameOptions) -> None:
        self.host.open(HostedGameScreen(self.hall, self.hall.create(name, options), self.guest))
