"""What every page has: a template, parts that are kept live, chat, news and actions."""

import hashlib
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, NamedTuple

from markupsafe import Markup

from hex_tui.club import lobby
from hex_tui.club.club import Club
from hex_tui.club.errors import GuestRefused
from hex_tui.club.guests import Guest, News
from hex_tui.club.tables.table import Table
from hex_tui.club.tables.visit import Visit
from hex_tui.pages.rendering import asset, environment

HERE = "hex_tui.web"
_SHARED_PARTS = ("alerts", "chat")


@cache
def static_files() -> dict[str, str]:
    return {
        "club.css": asset("board.css") + asset("club.css", HERE),
        "club.js": "".join(
            [asset("board.js"), asset("viewer.js"), asset("club.js", HERE), asset("table.js", HERE)]
        ),
        "icon.svg": asset("icon.svg", HERE),
    }


@cache
def _version() -> str:
    return hashlib.sha256("".join(static_files().values()).encode()).hexdigest()[:8]


def _macro(template: str, name: str, *values: object) -> Markup:
    return Markup(getattr(environment(HERE).get_template(f"{template}.html").module, name)(*values))


def document(title: str, body: Markup, page: "Page | None" = None) -> str:
    layout = environment(HERE).get_template("layout.html")
    return layout.render(title=title, body=body, page=page, version=_version())


def notice(name: str, title: str, *values: object) -> str:
    """A page that is not live, and shows nothing of the club but its `values`."""
    return document(title, _macro("notices", name, *values))


class Order(NamedTuple):
    """What a browser asks for, and the revision of the game that it was showing."""

    action: str
    value: str = ""
    revision: int = -1


class Page:
    """A browser's view of the club, which needs no socket.

    Its template has a macro `body`, and one for each of its `PARTS`. An action is a method named
    `do_…`, which may return words to show.
    """

    TEMPLATE: ClassVar[str]
    PARTS: ClassVar[tuple[str, ...]] = ()
    title = ""
    # Whether it follows the club as a whole, and so takes turns with others to be redrawn.
    is_listing = True

    def __init__(self, club: Club, guest: Guest, subject: str = "") -> None:
        self.club, self.guest, self.subject, self.lobby = club, guest, subject, lobby
        self.visit: Visit | None = None
        self.wake: Callable[[], None] = lambda: None
        # Where the browser is to go next.
        self.destination = ""
        self.news = News("")

    def open(self, wake: Callable[[], None]) -> None:
        """`wake` is called whenever the page may have changed."""
        self.club.enter(self.guest)
        self.wake = wake
        self.guest.news.connect(self._hear)
        try:
            self.follow()
        except GuestRefused:
            self.close()
            raise
        # A phone that slept has missed its summons.
        if (table := self.missed_game) and not lobby.is_playing_live(self.visit):
            seat = table.seating.own_seat(self.guest)
            if seat is not None and table.timekeeper.expects(seat):
                self.go_to(table)

    def follow(self) -> None:
        self.club.changed.connect(self.wake)

    def close(self) -> None:
        self.guest.news.disconnect(self._hear)
        self.club.changed.disconnect(self.wake)
        self.club.leave(self.guest)

    def _hear(self, news: News) -> None:
        table = self.club.tables.get(news.table)
        if lobby.is_about_own_table(news, self.visit):
            return
        if table and news.is_summons and not lobby.is_playing_live(self.visit):
            self.go_to(table)
        elif news.topic != "announcement":
            self.news = news
        self.wake()

    def go_to(self, table: Table) -> None:
        self.destination = f"/table/{table.name}"

    def act(self, order: Order) -> str:
        if (method := getattr(self, f"do_{order.action}", None)) is None:
            raise GuestRefused("this page cannot do that")
        return str(method(order) or "")

    def do_dismiss(self, order: Order) -> None:
        self.news = News("")

    # What it shows

    @property
    def missed_game(self) -> Table | None:
        return lobby.missed_game(self.club, self.guest, self.visit)

    @property
    def news_address(self) -> str:
        kind, _, id = self.news.topic.partition(" ")
        return (
            f"/tournament/{id}"
            if kind == "tournament"
            else self.news.table and f"/table/{self.news.table}"
        )

    @property
    def tab_title(self) -> str:
        return f"{self.what_is_due}{self.title}"

    @property
    def what_is_due(self) -> str:
        """Anywhere in the club, as the start of a tab's title."""
        club, guest = self.club, self.guest
        if lobby.check_ins(club, guest):
            return "Check in · "
        if turns := len(club.tables.turns(guest)):
            return f"({turns}) Your move · "
        challenges = len(club.tables.challenges_to(guest))
        return f"({challenges}) Challenge · " if challenges else ""

    @property
    def last_commit(self) -> int:
        """What must be on the disk before this is shown."""
        return self.club.store.database.commits

    @property
    def seconds_fresh(self) -> float:
        """How long what it shows stays true, if nothing happens."""
        return float("inf")

    def part(self, name: str) -> Markup:
        return _macro("parts" if name in _SHARED_PARTS else self.TEMPLATE, name, self)

    def html(self) -> str:
        return document(self.tab_title, self.part("body"), self)

    def state(self) -> dict[str, Any]:
        """For the script. A key that begins with # holds the HTML of the element with that id."""
        parts = {f"#{name}": self.part(name) for name in ("alerts", *self.PARTS)}
        return {"title": self.tab_title, "go": self.destination, **parts}
