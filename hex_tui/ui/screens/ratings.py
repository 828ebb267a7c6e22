"""The leaderboard."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from hex_tui.club.club import Club
from hex_tui.club.guests import Guest
from hex_tui.ui.club_navigation import OpenProfile
from hex_tui.ui.club_screen import BACK, PAGE_KEYS, ClubScreen
from hex_tui.ui.widgets.rating_chart import RatingChart
from hex_tui.ui.widgets.rows import MORE, PAGE, Column, Row, RowList, remark


class RatingsScreen(ClubScreen):
    PAGE = "Ratings"
    BINDINGS: ClassVar[list[BindingType]] = [*PAGE_KEYS, *BACK]

    def __init__(self, club: Club, guest: Guest) -> None:
        super().__init__(club, guest)
        columns = (Column(4, "", "right"), Column(), Column(6, "", "right"))
        self._list = RowList(
            "Leaderboard", *columns, Column(5, "dim"), Column(5, "dim", "right"), id="leaders"
        )
        self._chart = RatingChart()
        self._most = PAGE

    def body(self) -> ComposeResult:
        yield Horizontal(self._list, self._chart)

    def redraw(self) -> None:
        members, me = self.club.members, self.guest.member
        leaders = members.leaders(self._most + 1)
        rows = [Row(None, ("#", "Name", "Rating", "", "Games"), "$muted")]
        for rank, member in enumerate(leaders[: self._most], 1):
            value, deviation = (f"{number:.0f}" for number in member.rating)
            cells = (str(rank), member.name, value, f"± {deviation}", str(member.games))
            rows.append(Row(member.id, cells, "bold" if member.id == self.guest.member_id else ""))
        if len(leaders) > self._most:
            rows.append(MORE)
        self._list.show(rows if leaders else [remark("Nobody has played a rated game yet.")])
        self._list.border_subtitle = (
            f"You are number {members.rank_of(me)}" if me and me.games else ""
        )
        self.on_option_list_option_highlighted()

    def on_option_list_option_highlighted(self) -> None:
        if isinstance(self._list.subject, int):
            member = self.club.members.get(self._list.subject)
            self._chart.show(member.name, self.club.results.ratings_of(member))

    def on_option_list_option_selected(self) -> None:
        if self._list.subject == MORE.subject:
            self._most += PAGE
            self._list.show(self._list.rows[:-1])
            self.redraw()
        else:
            self.post_message(OpenProfile(self._list.subject))
