"""A running club: its parts, who is in it, and the passing of time."""

import contextlib
import logging
from collections.abc import Callable
from pathlib import Path

from hex_tui.ai.pool import Pool
from hex_tui.club.chat import EVERYONE, GUESTS
from hex_tui.club.errors import GuestRefused, NotSaved
from hex_tui.club.guests import Guest, account_of
from hex_tui.club.limits import Limits
from hex_tui.club.logins import Logins
from hex_tui.club.names import checked_player_name, marked
from hex_tui.club.services import Services
from hex_tui.club.study_room import StudyRoom
from hex_tui.club.tables.registry import Tables
from hex_tui.club.tournaments.director import Director
from hex_tui.play.options import GameOptions

# A kill gives back to the clocks at most this much time.
HEARTBEAT_SECONDS = 5
MOST_MUTED = 200

log = logging.getLogger(__name__)


class Club(Services):
    """Needs a running event loop, and `keep_time` every second or so.

    `default_options` are those of a table that `join` makes.
    """

    def __init__(self, folder: Path, default_options: GameOptions, limits: Limits) -> None:
        super().__init__(folder, limits)
        self.default_options = default_options
        self.logins = Logins(self.members, limits, self.rations)
        self.tables = Tables(self)
        self.director = Director(self, self.tables)
        self.lobby_chat = self.room("lobby")
        self.study_room = StudyRoom()
        self._heartbeat, self._can_save = self.clock.now(), True
        self._follow_organiser()

    def enter(self, guest: Guest) -> None:
        if len(self.online.connections_of(guest.member_id)) >= self.limits.per_member:
            raise GuestRefused(f"you are at your limit of {self.limits.per_member} connections")
        self.online.append(guest)
        self.changed.send()

    def leave(self, guest: Guest) -> None:
        if guest in self.online:
            self.online.remove(guest)
            self.changed.send()

    def pool_for(self, guest: Guest) -> Pool:
        """Any position can be set up in the study of an old game, in a second window."""

        def is_playing() -> bool:
            tables = self.tables.games_of(guest)
            return any(t.is_live and t.terms.is_strict and not t.seating.free for t in tables)

        return self.pool.for_guest(guest, is_playing)

    def remove_key(self, guest: Guest, key: str) -> None:
        if key == guest.key:
            raise GuestRefused("that is the key you are using; log in with another to remove it")
        self.members.remove_key(guest.as_member("have keys"), key)
        self._recheck_logins()

    def keep_settings(self, guest: Guest, **changes: object) -> None:
        """They hold for this visit even if they cannot be stored."""
        guest.settings.update(changes)
        if guest.member:
            with contextlib.suppress(NotSaved):
                self.members.change(guest.member, settings=guest.member.settings | changes)

    def chat(self, guest: Guest, say: Callable[[str], None], text: str) -> str:
        """Pass a line to `say`, or obey `/mute` or `/unmute` and return the answer."""
        command, _, who = text.strip().partition(" ")
        if command.lower() not in ("/mute", "/unmute"):
            say(text)
            return ""
        is_muting, who = command.lower() == "/mute", who.strip()
        if not who and not is_muting:
            self.keep_settings(guest, muted=[])
            return "Nobody is muted."
        account = label = who.lower() or EVERYONE
        if account not in (EVERYONE, GUESTS):
            member = self.members.find(who)
            name = member.name if member else checked_player_name(who.removesuffix(" (guest)"))
            account = account_of(member.id if member else None, name)
            label = marked(name, not member)
        self.set_muted(guest, account, is_muting)
        return f"Muted {label}. /unmute undoes it." if is_muting else f"Unmuted {label}."

    def set_muted(self, guest: Guest, account: str, muted: bool) -> None:
        others = [each for each in guest.settings.get("muted", ()) if each != account]
        self.keep_settings(guest, muted=[*others, account][-MOST_MUTED:] if muted else others)

    def keep_time(self) -> None:
        if self.store.database.changed_elsewhere():
            self.members.reload(self.store.members.load())
            self._follow_organiser()
        if self.clock.now() - self._heartbeat >= HEARTBEAT_SECONDS:
            self._beat()
        # First, so that a tournament has its results before their tables are cleared away.
        self.director.keep_time()
        self.tables.keep_time()

    def _beat(self) -> None:
        self._heartbeat = self.clock.now()
        self.rations.forget_unused()
        try:
            self.store.save_uptime(self.clock.now())
        except NotSaved as problem:
            if self._can_save:
                log.error("%s", problem)
            self._can_save = False
        else:
            self._can_save = True
            for table in self.tables:
                table.match.release()

    def _recheck_logins(self) -> None:
        for guest in list(self.online):
            self.logins.recheck(guest)

    def _follow_organiser(self) -> None:
        """Take up what `hex-tui club` has changed."""
        self._recheck_logins()
        with contextlib.suppress(NotSaved):
            for table in self.tables:
                table.show_players()
                if table.is_offer and any(m.is_banned for m in table.seating.members.values()):
                    table.match.call_off("the offer was withdrawn")
            for tournament in list(self.director.tournaments.values()):
                for player in tournament.active if tournament.is_open else ():
                    if self.members.get(player).is_banned:
                        self.director.withdraw(player, tournament.id)
        for room in self.rooms.values():
            room.reload()
        self.changed.send()

    def close(self) -> None:
        self.tables.close()
        self.pool.close()
        with contextlib.suppress(NotSaved):
            self.store.save_uptime(self.clock.now())
        self.store.close()
