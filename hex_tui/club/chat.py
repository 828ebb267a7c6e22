"""Chat, in the lobby and at each table."""

import re
import time
import unicodedata
from itertools import groupby
from typing import NamedTuple, Protocol

from hex_tui.club.errors import GuestRefused
from hex_tui.club.guests import Guest, account_of
from hex_tui.club.limits import Limits, Rations
from hex_tui.club.names import marked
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


class ChatHistory(Protocol):
    def lines(self, room: str) -> list[Line]: ...

    def add(self, room: str, line: Line) -> None: ...


class Room:
    def __init__(self, name: str, history: ChatHistory, limits: Limits, rations: Rations) -> None:
        self.name, self._history, self._limits, self._rations = name, history, limits, rations
        self._lines: list[Line] | None = None
        self.changed: Signal[[]] = Signal()

    def lines_for(self, guest: Guest, is_playing: bool = False) -> list[Line]:
        if self._lines is None:
            self._lines = self._history.lines(self.name)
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
        self._history.add(self.name, line)
        self.reload()

    def reload(self) -> None:
        self._lines = None
        self.changed.send()


def room_of(table: str) -> str:
    return f"table:{table}"
