"""A running club: who may come in, and the passing of time."""

import contextlib
import logging
from collections.abc import Callable
from pathlib import Path

from hex_tui.ai.pool import Pool
from hex_tui.club.chat import EVERYONE, GUESTS
from hex_tui.club.director import Director
from hex_tui.club.directory import TableDirectory
from hex_tui.club.facilities import Facilities
from hex_tui.club.guests import Guest, account_of
from hex_tui.club.lessons import StudyRoom
from hex_tui.club.limits import Limits
from hex_tui.club.migration import migrate_tables
from hex_tui.club.names import checked_player_name, marked
from hex_tui.club.refusal import GuestRefused, NotSaved
from hex_tui.play.options import GameOptions

# A kill gives back to the clocks at most this much time.
HEARTBEAT_SECONDS = 5
MOST_MUTED = 200

log = logging.getLogger(__name__)


class Banned(GuestRefused):
    pass


class Club(Facilities):
    """Needs a running event loop, and `keep_time` every second or so.

    `default_options` are those of a table that `join` makes.
    """

    def __init__(self, folder: Path, default_options: GameOptions, limits: Limits) -> None:
        super().__init__(folder, limits)
        self.default_options = default_options
        migrate_tables(self, folder / "tables")
        self.directory = TableDirectory(self)
        self.director = Director(self, self.directory)
        self.lobby_chat = self.room("lobby")
        self.study_room = StudyRoom()
        self._heartbeat, self._can_save = self.now(), True
        self._follow_organiser()

    def is_foreign_key(self, name: str, key: str) -> bool:
        """Whether the name is a member's, and this key is not."""
        member = self.members.find(name)
        return member is not None and key not in self.members.keys_of(member)

    def log_in(self, name: str, key: str | None, network: str) -> Guest:
        """`key` must have been proved. The first to come under a name becomes its member."""
        aliases = self.members.using(key) if key else []
        if any(alias.is_banned for alias in aliases):
            raise Banned("you are banned from this club")
        name = checked_player_name(name)
        member = self.members.find(name)
        if member and key not in self.members.keys_of(member):
            raise GuestRefused(
                f"the name {member.name} belongs to a member; use their key, or another name"
            )
        if key is None:
            return Guest(name, network)
        if member is None:
            if len(aliases) >= self.limits.names_for_a_key:
                names = ", ".join(alias.name for alias in aliases)
                raise GuestRefused(f"your key is at its limit of names: {names}")
            self.rations.spend(self.limits.new_members, None, network)
            member = self.members.register(name, key)
            log.info("%s is a new member, with the key %s", name, key)
        elif member.is_banned:
            raise Banned("you are banned from this club")
        elif member not in aliases:
            with contextlib.suppress(NotSaved):
                self.members.prove_key(member, key)
        ids = tuple({member.id, *(alias.id for alias in aliases)})
        return Guest(member.name, network, key, member, ids, self.members.settings_of(member))

    def enter(self, guest: Guest) -> None:
        if len(self.connections_of(guest.member_id)) >= self.limits.per_member:
            raise GuestRefused(f"you are at your limit of {self.limits.per_member} connections")
        self.here.append(guest)
        self.changed.send()

    def leave(self, guest: Guest) -> None:
        if guest in self.here:
            self.here.remove(guest)
            self.changed.send()

    def pool_for(self, guest: Guest) -> Pool:
        """Any position can be set up in the study of an old game, in a second window."""

        def is_playing() -> bool:
            tables = self.directory.games_of(guest)
            return any(t.is_live and t.terms.is_strict and not t.free_seats for t in tables)

        return self.pool.for_guest(guest, is_playing)

    def remove_key(self, guest: Guest, key: str) -> None:
        if key == guest.key:
            raise GuestRefused("that is the key you are using; log in with another to remove it")
        self.members.remove_key(guest.as_member("have keys"), key)
        self._follow_keys()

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
            account, label = (
                account_of(member.id if member else None, name),
                marked(name, not member),
            )
        self.set_muted(guest, account, is_muting)
        return f"Muted {label}. /unmute undoes it." if is_muting else f"Unmuted {label}."

    def set_muted(self, guest: Guest, account: str, muted: bool) -> None:
        others = [each for each in guest.settings.get("muted", ()) if each != account]
        self.keep_settings(guest, muted=[*others, account][-MOST_MUTED:] if muted else others)

    def keep_time(self) -> None:
        if self.database.changed_elsewhere():
            self._follow_organiser()
        if self.now() - self._heartbeat >= HEARTBEAT_SECONDS:
            self._beat()
        # First, so that a tournament has its results before their tables are cleared away.
        self.director.keep_time()
        self.directory.keep_time()

    def _beat(self) -> None:
        self._heartbeat = self.now()
        self.rations.forget_unused()
        try:
            self.database.save_uptime()
        except NotSaved as problem:
            if self._can_save:
                log.error("%s", problem)
            self._can_save = False
        else:
            self._can_save = True
            for table in self.directory.tables.values():
                table.match.release()

    def _follow_keys(self) -> None:
        for guest in list(self.here):
            if guest.member and guest.key:
                guest.member = self.members.get(guest.member.id)
                guest.name, aliases = guest.member.name, self.members.using(guest.key)
                guest.aliases = tuple(alias.id for alias in aliases)
                if any(each.is_banned for each in (guest.member, *aliases)):
                    guest.dismissed.send("you are banned from this club")
                elif guest.key not in self.members.keys_of(guest.member):
                    guest.dismissed.send("your key has been removed")

    def _follow_organiser(self) -> None:
        """Take up what `hex-tui club` has changed."""
        self._follow_keys()
        with contextlib.suppress(NotSaved):
            for table in self.directory.tables.values():
                table.read_members()
                table.chat.reload()
                if table.is_offer and any(each.is_banned for each in table.members.values()):
                    table.match.call_off("the offer was withdrawn")
            for tournament in list(self.director.tournaments.values()):
                for player in tournament.active if tournament.is_open else ():
                    if self.members.get(player).is_banned:
                        self.director.withdraw(player, tournament.id)
        self.lobby_chat.reload()
        self.changed.send()

    def close(self) -> None:
        self.directory.close()
        self.pool.close()
        with contextlib.suppress(NotSaved):
            self.database.save_uptime()
        self.database.close()
