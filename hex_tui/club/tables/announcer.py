"""Tells players who are elsewhere in the club what happens at their table."""

import logging

from hex_tui.club.chat import room_of
from hex_tui.club.guests import News
from hex_tui.club.services import Services
from hex_tui.club.tables.table import Table
from hex_tui.play.view import View

log = logging.getLogger(__name__)


def tell_absent_players(club: Services, table: Table, news: News, but_for: str = "") -> None:
    """`but_for` is a claim."""
    for seat, owner in table.seating.owners.items():
        if owner.claim != but_for and not table.attendance.is_present(seat):
            club.online.tell(owner.claim, news)


class Announcer:
    def __init__(self, club: Services, table: Table) -> None:
        self._club, self._table, self._seen = club, table, table.match.view
        table.match.subscribe(self._follow)

    def _follow(self, view: View) -> None:
        club, table, before, self._seen = self._club, self._table, self._seen, view
        if view.revision == before.revision:
            return
        if view.is_over != before.is_over:
            if view.is_over:
                self._announce_end(view)
            club.room(room_of(table.name)).reload()
            club.changed.send()
        for seat, owner in table.seating.owners.items():
            is_due = seat is view.state.seat_to_move and not view.is_over
            if is_due and not (table.attendance.is_present(seat) or table.planned_move):
                club.online.tell(owner.claim, News(f"Your move: {table.title}.", table.name))

    def _announce_end(self, view: View) -> None:
        table = self._table
        result = None if table.game is None else self._club.results.get(table.game)
        words = str(result) if result else f"Called off: {view.called_off}"
        kind = "rated" if result and result.rated else "unrated"
        log.info("table %s: %s (%s)", table.name, words, kind)
        tell_absent_players(self._club, table, News(f"{words}.", table.name))
