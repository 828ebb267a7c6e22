"""The game screen, as a guest sees it."""

import contextlib

from hex_tui.play.view import Change, View
from hex_tui.records.errors import Inexpressible
from hex_tui.records.hexworld import write_link
from hex_tui.server.guests import Guest, TurnedAway
from hex_tui.server.hall import Hall
from hex_tui.server.hosted_table import HostedTable
from hex_tui.ui import errands
from hex_tui.ui.board.layout import MIN_HEIGHT, Box
from hex_tui.ui.commands import Command
from hex_tui.ui.screens.assisted_game import AssistedGameScreen
from hex_tui.ui.screens.dialog import Notice
from hex_tui.ui.screens.form import Field, Form, Text
from hex_tui.ui.spans import Action, Span
from hex_tui.ui.widgets.canvas import Canvas


class HostedGameScreen(AssistedGameScreen):
    leave_hint = "leave"

    def __init__(self, hall: Hall, hosted: HostedTable, guest: Guest, to_play: bool = True) -> None:
        super().__init__(hosted.arrive(guest, to_play), lambda: hall.pool)
        self.hall, self.hosted, self.guest = hall, hosted, guest
        self._away = self.table.view.away
        self._link_strip, self._link_hidden, self._link = Canvas(), False, ""
        self.canvases.append(self._link_strip)

    @property
    def _holds_by_code(self) -> bool:
        return any(self.hosted.owners[seat].startswith("code:") for seat in self.table.seats)

    def on_mount(self) -> None:
        if self._holds_by_code:
            command = f"join {self.hosted.name} {self.guest.code}"
            self.host.parting_words = f"To return, add this to ssh -t: {command}\n"

    def release(self) -> None:
        was_seated = not self.released
        super().release()
        if was_seated:
            self.hosted.depart(self.table)

    def extra_commands(self) -> list[Command]:
        record, seated = self.table.match.record, bool(self.table.seats)
        can_reclaim = not seated and bool(self.table.view.away)
        return [
            *(self.assistance() if seated and not self.hosted.is_between_people else ()),
            Command(
                ("w",),
                lambda: errands.show_link(self.host, record),
                "copy link" * bool(self._link),
                "copy the HexWorld link",
            ),
            Command(("escape",), self._hide_link, "hide link" * bool(self._link)),
            Command(("J",), self._rejoin, "rejoin" * can_reclaim, "how to get your seat back"),
        ]

    def standing_message(self) -> str:
        view, name = self.table.view, self.hosted.name
        if usual := super().standing_message():
            return usual
        if not self.table.seats:
            return f"You are watching table {name}." + " Lost your seat? Press J." * bool(view.away)
        news = []
        if self.hosted.free_seats:
            news.append(f"Waiting for a player to join {name}.")
        elif view.away:
            news.append(f"{' and '.join(view.names[seat] for seat in sorted(view.away))} is away.")
        elif view.state.moves_played < 3:
            news.append(f"You are {view.state.colour_of(min(self.table.seats)).label}.")
        if self._holds_by_code and view.state.moves_played < 3:
            news.append(f"Your rejoin code: {self.guest.code}")
        return " ".join(news)

    def announce(self, view: View) -> None:
        super().announce(view)
        if view.change is Change.PRESENCE:
            back = [view.names[seat] for seat in sorted(self._away - view.away - self.table.seats)]
            self.message = f"{' and '.join(back)} is back." * bool(back)
        self._away = view.away

    def _link_to_show(self) -> str:
        if not self.state.outcome:
            self._link_hidden = False
        elif not self._link_hidden:
            with contextlib.suppress(Inexpressible):
                return write_link(self.table.match.record)
        return ""

    def _hide_link(self) -> None:
        self._link_hidden = True

    def place(self, width: int, height: int) -> None:
        self._link = link = self._link_to_show()
        parts = [link[at : at + width] for at in range(0, len(link), width)]
        parts = parts if height - len(parts) >= MIN_HEIGHT else []
        super().place(width, height - len(parts))
        box = Box(0, height - len(parts), width if parts else 0, len(parts))
        self._link_strip.place(box, self.palette.background)
        self._link_strip.show([[Span(part, self.palette.muted)] for part in parts])

    def draw(self) -> None:
        if self._link != self._link_to_show():
            self.place(*self.host.size)
        super().draw()

    def _rejoin(self) -> None:
        if not self.table.seats:
            self.host.open(RejoinDialog(self))
            return
        text = f"Your seat belongs to your SSH key. Connect again and join {self.hosted.name}."
        if self._holds_by_code:
            text = f"Add this to your ssh -t command:\njoin {self.hosted.name} {self.guest.code}"
        self.host.open(Notice("If your connection drops", text))


class RejoinDialog(Form):
    heading = "Take your seat back"

    def __init__(self, game: HostedGameScreen) -> None:
        self.game, self.code = game, Text("Your code", "", "shown when you sat down", 20)
        super().__init__(self.code)

    def fields(self) -> list[Field]:
        return [self.code]

    def submit(self) -> Action:
        game, host = self.game, self.host
        guest = game.guest.with_code(self.code.value)
        if not game.hosted.seats_of(guest):
            raise TurnedAway("that code has no seat at this table")
        return lambda: host.replace(game, HostedGameScreen(game.hall, game.hosted, guest))
