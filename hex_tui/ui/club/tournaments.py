"""The club's tournaments."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from hex_tui.club.club import Club
from hex_tui.club.guests import Guest
from hex_tui.club.tournaments.tournament import Stage, Tournament
from hex_tui.play.words import counted
from hex_tui.ui.club.navigation import OpenTournament
from hex_tui.ui.club.offers import new_tournament
from hex_tui.ui.club.page import BACK, PAGE_KEYS, ClubScreen
from hex_tui.ui.club.rows import Column, Row, RowList, heading, remark
from hex_tui.ui.common.screen import Availability, Parameters, available

PAST_TOURNAMENTS = 50


class TournamentsScreen(ClubScreen):
    PAGE = "Tournaments"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "new_tournament", "New tournament", tooltip="New tournament"),
        *PAGE_KEYS,
        *BACK,
    ]

    def __init__(self, club: Club, guest: Guest) -> None:
        super().__init__(club, guest)
        self._list = RowList("Tournaments", Column(), Column(8), Column(16), Column(26, "dim"))

    def body(self) -> ComposeResult:
        yield self._list

    def availability(self, action: str, parameters: Parameters) -> Availability:
        return available(action != "new_tournament" or self.guest.is_organiser)

    def redraw(self) -> None:
        rows, listed = [], self.club.director.listed()
        for title, stage in (
            ("Open for sign-up", Stage.SIGN_UP),
            ("Being played", Stage.PLAYING),
            ("Finished", Stage.FINISHED),
        ):
            if found := [each for each in listed if each.stage is stage][:PAST_TOURNAMENTS]:
                rows += [heading(title), *map(self._row, found)]
        self._list.show(rows or [remark("None yet. An organiser can start one with n.")])

    def _row(self, tournament: Tournament) -> Row:
        is_in, status = self.guest.member_id in tournament.active, tournament.status
        if tournament.stage is Stage.SIGN_UP and not tournament.is_checking_in:
            status = counted(len(tournament.players), "player")
        elif tournament.stage is Stage.FINISHED:
            status = f"★ {self.club.director.winners(tournament)}"
        entered = "entered" if is_in and tournament.is_open else ""
        return Row(tournament.id, (f" {tournament.name}", entered, status, tournament.description))

    def on_option_list_option_selected(self) -> None:
        self.post_message(OpenTournament(self._list.subject))

    def action_new_tournament(self) -> None:
        new_tournament(self.app, self.club, self.guest)
