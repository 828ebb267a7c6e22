"""Passes on what has happened elsewhere in the club."""

from hex_tui.club.club import Club
from hex_tui.club.guests import Guest, News
from hex_tui.club.tables.visit import Visit
from hex_tui.ui.club.navigation import OpenTable
from hex_tui.ui.common.display import DisplayApp


def deliver(
    app: DisplayApp, club: Club, guest: Guest, news: News, visit: Visit | None, is_busy: bool
) -> None:
    """A summons takes them to its table, unless they are busy or in a live game."""
    table = club.tables.get(news.table)
    if visit and visit.seats:
        if visit.table is table:
            return
        is_busy = is_busy or (visit.table.is_live and not visit.view.is_over)
    if table and news.is_summons and not is_busy:
        app.post_message(OpenTable(table))
    elif table and guest.member and table.seating.seats_of(guest) and not table.match.view.is_over:
        app.say(f"{news.text} N goes there.")
    else:
        app.say(news.text)
    if table and app.display_settings.bell:
        app.bell()
