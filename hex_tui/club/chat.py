"""Chat, in the lobby and at each table."""

import re
import time
import unicodedata
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from hex_tui.club.database import Database
from hex_tui.club.guests import Guest, account_of
from hex_tui.club.limits import Limits, Rations
from hex_tui.club.names import marked
from hex_tui.club.refusal import GuestRefused
from hex_tui.club.signal import Signal
from hex_tui.text import printable

LONGEST_LINE = 300
KEPT_LINES = 100
# Among a guest's `muted` setting, beside the accounts of single people.
EVERYONE, GUESTS = "everyone", "guests"


class Line(NamedTuple):
    said: float
    member: int | None
    name: str
    text: str
    # Said by a spectator during a game, and not for its players yet.
    is_hidden: bool

    @property
    def label(self) -> str:
        return marked(self.name, self.member is None)


def has_muted(guest: Guest, member: int | None, name: str, by_name: bool = False) -> bool:
    """With `by_name`, turning off all chat does not count."""
    muted = guest.settings.get("muted")
    if not muted or account_of(member, name) == account_of(guest.member_id, guest.name):
        return False
    if EVERYONE in muted and not by_name:
        return True
    return account_of(member, name) in muted or (member is None and GUESTS in muted)


def _tidy(text: str) -> str:
    """One printable line, without towers of accents that would spill over the lines above."""
    runs = groupby(printable(text), lambda c: unicodedata.category(c).startswith("M"))
    kept = "".join("".join(run)[: 4 if is_mark else None] for is_mark, run in runs)
    return re.sub(" +", " ", kept).strip()


class Room:
    def __init__(self, name: str, database: Database, limits: Limits, rations: Rations) -> None:
        self._name, self._database, self._limits, self._rations = name, database, limits, rations
        self.changed: Signal[[]] = Signal()

    @cached_property
    def _lines(self) -> list[Line]:
        rows = self._database.rows(
            """SELECT said, member, coalesce(members.name, chat.name), text, hidden
               FROM chat LEFT JOIN members ON members.id = member
               WHERE room = ? ORDER BY chat.id""",
            self._name,
        )
        return [Line(*row) for row in rows]

    def lines_for(self, guest: Guest, is_playing: bool = False) -> list[Line]:
        return [
            line
            for line in self._lines
            if not (line.is_hidden and is_playing) and not has_muted(guest, line.member, line.name)
        ]

    def say(self, guest: Guest, text: str, is_hidden: bool = False) -> None:
        if len(text) > LONGEST_LINE:
            raise GuestRefused(f"a line of chat is at most {LONGEST_LINE} characters")
        if not (text := _tidy(text)):
            return
        self._rations.spend(self._limits.chat, guest.account, guest.network)
        line = Line(time.time(), guest.member_id, guest.name, text, is_hidden)
        with self._database.transaction():
            self._database.write("INSERT INTO chat VALUES (NULL,?,?,?,?,?,?)", self._name, *line)
            # Counted apart, so that spectators cannot push out what the players said.
            self._database.write(
                """DELETE FROM chat WHERE id IN (SELECT id FROM chat WHERE room = ? AND hidden = ?
                   ORDER BY id DESC LIMIT -1 OFFSET ?)""",
                self._name, is_hidden, KEPT_LINES,
            )  # fmt: skip
        self.reload()

    def reveal(self) -> None:
        self._database.write("UPDATE chat SET hidden = 0 WHERE room = ? AND hidden", self._name)

    def erase(self) -> None:
        self._database.write("DELETE FROM chat WHERE room = ?", self._name)

    def reload(self) -> None:
        vars(self).pop("_lines", None)
        self.changed.send()
