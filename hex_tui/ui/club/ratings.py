"""The leaderboard."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from hex_tui.club.club import Club
from hex_tui.club.guests import Guest
from hex_tui.club.leaderboard import DAYS_TO_BE_RANKED
from hex_tui.engine import VARIANTS
from hex_tui.ui.club.navigation import OpenProfile, OpenResult
from hex_tui.ui.club.page import BACK, PAGE_KEYS, ClubScreen
from hex_tui.ui.club.rating_chart import RatingChart
from hex_tui.ui.club.result_rows import RESULT_COLUMNS, result_row
from hex_tui.ui.club.rows import MORE, PAGE, Column, Row, RowList, heading, remark
from hex_tui.ui.common.screen import Availability, Parameters, available

LATEST_GAMES = 20


class RatingsScreen(ClubScreen):
    PAGE = "Ratings"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "next_variant", "Variant", tooltip="The next variant"),
        *PAGE_KEYS,
        *BACK,
    ]

    def __init__(self, club: Club, guest: Guest) -> None:
        super().__init__(club, guest)
        columns = (Column(4, "", "right"), Column(), Column(6, "", "right"))
        self._list = RowList(
            "Leaderboard", *columns, Column(5, "dim"), Column(5, "dim", "right"), id="leaders"
        )
        self._chart = RatingChart()
        self._latest = RowList("Latest games", *RESULT_COLUMNS)
        self._most, self._variant = PAGE, club.variant

    def body(self) -> ComposeResult:
        yield Horizontal(self._list, Vertical(self._chart, self._latest, id="chosen"))

    def availability(self, action: str, parameters: Parameters) -> Availability:
        others = set(self.club.leaderboard.variants) - {self._variant}
        return available(action != "next_variant" or others)

    def action_next_variant(self) -> None:
        ring = list(dict.fromkeys([self.club.variant, *self.club.leaderboard.variants]))
        self._variant = ring[
            (ring.index(self._variant) + 1) % len(ring) if self._variant in ring else 0
        ]
        self.redraw()

    def redraw(self) -> None:
        entries, me = self.club.leaderboard.entries(self._variant), self.guest.member
        rows = [Row(None, ("#", "Name", "Rating", "", "Games"), "$muted")]
        for at, (rank, member, form) in enumerate(entries[: self._most]):
            if rank is None and (at == 0 or entries[at - 1].rank):
                rows.append(heading(f"Provisional: rated on fewer than {DAYS_TO_BE_RANKED} days"))
            value, deviation = (f"{number:.0f}" for number in form.rating)
            cells = (str(rank or ""), member.name, value, f"± {deviation}", str(form.games))
            rows.append(Row(member.id, cells, "bold" if member is me else ""))
        if len(entries) > self._most:
            rows.append(MORE)
        self._list.show(rows if entries else [remark("Nobody has played a rated game yet.")])
        self._list.border_title = f"Leaderboard · {VARIANTS[self._variant].title}"
        own = next((each.rank for each in entries if each.member is me), None)
        self._list.border_subtitle = f"You are number {own}" if own else ""
        self._show_chosen()
        self.refresh_bindings()

    @on(RowList.OptionHighlighted, "#leaders")
    def _show_chosen(self) -> None:
        if isinstance(self._list.subject, int):
            member, results = self.club.members.get(self._list.subject), self.club.results
            self._chart.show(member.name, results.ratings_of(member, self._variant))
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
