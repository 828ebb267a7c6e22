"""The organiser's page: what they can do, the latest games to rule on, and the log."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical

from hex_tui.club.club import Club
from hex_tui.club.guests import Guest
from hex_tui.club.organising.reports import LATEST
from hex_tui.ui.club.menus import attempt
from hex_tui.ui.club.organiser_tasks import OrganiserTasks
from hex_tui.ui.club.page import BACK, PAGE_KEYS, ClubScreen
from hex_tui.ui.club.rows import Column, Row, RowList, heading, remark


class OrganiserScreen(ClubScreen):
    PAGE = "Organise"
    BINDINGS: ClassVar[list[BindingType]] = [*PAGE_KEYS, *BACK]

    def __init__(self, club: Club, guest: Guest) -> None:
        super().__init__(club, guest)
        self._tasks = RowList("Do", Column(), id="tasks")
        self._games = RowList(
            "Games to rule on", Column(6, "dim", "right"), Column(), Column(14, "dim")
        )
        self._entries = RowList("Log", Column(11, "dim"), Column(8), Column())
        self._acts: dict[str, Callable[[], object]] = {}

    def body(self) -> ComposeResult:
        yield Horizontal(self._tasks, Vertical(self._games, self._entries))

    def redraw(self) -> None:
        if not self.guest.is_organiser:
            for rows in (self._tasks, self._games, self._entries):
                rows.show([remark("For organisers only.")])
            return
        self._tasks.show(self._task_rows())
        results = self.club.results.newest(LATEST, with_void=True)
        games = [Row(each.id, (str(each.id), each.who_won, each.how)) for each in results]
        self._games.show(games or [remark("None yet.")])
        log = self.club.store.log.newest(LATEST)
        entries = [Row(each, (each.when[5:], each.who, each.what)) for each in log]
        self._entries.show(entries or [remark("Nothing has been done yet.")])

    def _task_rows(self) -> list[Row]:
        tasks, rows = OrganiserTasks(self.app, self.club, self.guest), []
        groups: dict[str, dict[str, Callable[[], object]]] = {
            "People": {
                "Invite someone": tasks.invite,
                "Kick": partial(tasks.ask, "kick"),
                "Silence": partial(tasks.ask, "silence"),
                "Delete a line of chat": tasks.choose_line,
                "Rename": partial(tasks.ask, "rename"),
                "Ban": partial(tasks.ask, "ban"),
                "Lift a ban": partial(tasks.ask, "unban"),
                "Remove a member": partial(tasks.ask, "remove"),
            },
            "Games": {
                "Void a game": partial(tasks.ask, "void"),
                "Change a result": partial(tasks.ask, "result"),
                "Run a tournament": tasks.choose_tournament,
            },
            "The club": {
                "Days of vacation": partial(tasks.ask, "vacation"),
                "Export all games": partial(tasks.export, "export"),
                "Back up": tasks.back_up,
            },
        }
        for title, acts in groups.items():
            rows += [heading(title), *(Row(words, (f" {words}",)) for words in acts)]
            self._acts |= acts
        return rows

    def on_option_list_option_selected(self, event: RowList.OptionSelected) -> None:
        if event.option_list is self._tasks:
            attempt(self.app, self._acts[self._tasks.subject])
        elif event.option_list is self._games:
            tasks = OrganiserTasks(self.app, self.club, self.guest)
            attempt(self.app, partial(tasks.rule_on, self._games.subject))
        else:
            entry = self._entries.subject
            self.app.show_notice(f"{entry.when} UTC, {entry.who}", entry.what)
