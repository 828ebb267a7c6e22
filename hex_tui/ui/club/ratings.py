"""The leaderboard."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical

from hex_tui.club.club import Club
from hex_tui.club.guests import Guest
from hex_tui.ui.club.navigation import OpenProfile, OpenResult
from hex_tui.ui.club.page import BACK, PAGE_KEYS, ClubScreen
from hex_tui.ui.club.rating_chart import RatingChart
from hex_tui.ui.club.result_rows import RESULT_COLUMNS, result_row
from hex_tui.ui.club.rows import MORE, PAGE, Column, Row, RowList, remark

LATEST_GAMES = 20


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
        self._latest = RowList("Latest games", *RESULT_COLUMNS)
        self._most = PAGE

    def body(self) -> ComposeResult:
        yield Horizontal(self._list, Vertical(self._chart, self._latest, id="chosen"))

    def redraw(self) -> None:
        members, me = self.club.members, self.guest.member
        leaders = members.leaders()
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
        self._show_chosen()

    @on(RowList.OptionHighlighted, "#leaders")
    def _show_chosen(self) -> None:
        if isinstance(self._list.subject, int):
            member, results = self.club.members.get(self._list.subject), self.club.results
            self._chart.show(member.name, results.ratings_of(member))
            latest = results.newest(LATEST_GAMES, member)
            self._latest.show([result_row(result, member.id) for result in latest])

    def on_option_list_option_selected(self, event: RowList.OptionSelected) -> None:
        if event.option_list is self._latest:
            self.post_message(OpenResult(self._latest.subject))
        elif self._list.subject == MORE.subject:
            self._most += PAGE
            self._list.let_go()
            self.redraw()
        else:
            self.post_message(OpenProfile(self._list.subject))
