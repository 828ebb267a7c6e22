"""What every part of a running club shares."""

import contextlib
from pathlib import Path

from hex_tui.ai.pool import ComputerPlayer
from hex_tui.club.analysis import SharedPool
from hex_tui.club.chat import Room
from hex_tui.club.database import Database
from hex_tui.club.guests import Guest, News
from hex_tui.club.limits import Limits, Rations
from hex_tui.club.members import Members
from hex_tui.club.refusal import NotSaved
from hex_tui.club.results import Results
from hex_tui.club.signal import Signal
from hex_tui.play.options import DEFAULT_LEVEL, level_of


class Facilities:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self.database, self.limits = Database(folder), limits
        self.members = Members(self.database)
        self.results = Results(self.database, self.members)
        self.rations = Rations(limits, self.now)
        self.pool = SharedPool(limits, self.rations, folder)
        # Everyone with a screen open, in the order that they came.
        self.here: list[Guest] = []
        # Sent when what the lobby lists has changed, which a move in a game does not do.
        self.changed: Signal[[]] = Signal()

    def now(self) -> float:
        """Stands still while the server is down."""
        return self.database.uptime()

    def room(self, name: str) -> Room:
        return Room(name, self.database, self.limits, self.rations)

    def computer(self, controller: str) -> ComputerPlayer:
        return ComputerPlayer(self.pool, level_of(controller) or DEFAULT_LEVEL)

    def connections_of(self, member: int | None) -> list[Guest]:
        return [guest for guest in self.here if guest.member and guest.member.id == member]

    def tell(self, claim: str, news: News) -> None:
        for guest in self.here:
            if guest.holds(claim):
                guest.news.send(news)

    def keep_settings(self, guest: Guest, **changes: object) -> None:
        """They hold for this visit even if they cannot be stored."""
        guest.settings.update(changes)
        if guest.member:
            with contextlib.suppress(NotSaved):
                stored = self.members.settings_of(guest.member)
                self.members.save_settings(guest.member, stored | changes)
