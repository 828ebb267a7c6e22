"""Who a name and a key are, and whether they may come in."""

import contextlib
import logging

from hex_tui.club.errors import Banned, GuestRefused, NotSaved
from hex_tui.club.guests import Guest
from hex_tui.club.limits import Limits, Rations
from hex_tui.club.members import Roster
from hex_tui.club.names import checked_player_name

log = logging.getLogger(__name__)


class Logins:
    def __init__(self, members: Roster, limits: Limits, rations: Rations) -> None:
        self._members, self._limits, self._rations = members, limits, rations

    def is_foreign_key(self, name: str, key: str) -> bool:
        """Whether the name is a member's, and this key is not."""
        member = self._members.find(name)
        return member is not None and key not in member.keys

    def log_in(self, name: str, key: str | None, network: str) -> Guest:
        """`key` must have been proved. The first to come under a name becomes its member."""
        aliases = self._members.using(key) if key else []
        if any(alias.is_banned for alias in aliases):
            raise Banned
        name = checked_player_name(name)
        member = self._members.find(name)
        if member and key not in member.keys:
            raise GuestRefused(
                f"the name {member.name} belongs to a member; use their key, or another name"
            )
        if key is None:
            return Guest(name, network)
        if member is None:
            if len(aliases) >= self._limits.names_for_a_key:
                names = ", ".join(alias.name for alias in aliases)
                raise GuestRefused(f"your key is at its limit of names: {names}")
            self._rations.spend(self._limits.new_members, None, network)
            member = self._members.register(name, key)
            log.info("%s is a new member, with the key %s", name, key)
        elif member.is_banned:
            raise Banned
        elif member not in aliases:
            with contextlib.suppress(NotSaved):
                self._members.prove_key(member, key)
        ids = tuple({member.id, *(alias.id for alias in aliases)})
        return Guest(member.name, network, key, member, ids, dict(member.settings))

    def recheck(self, guest: Guest) -> None:
        """Dismiss someone who could no longer log in."""
        if guest.member and guest.key:
            guest.name, aliases = guest.member.name, self._members.using(guest.key)
            guest.aliases = tuple(alias.id for alias in aliases)
            if any(each.is_banned for each in (guest.member, *aliases)):
                guest.dismissed.send(str(Banned()))
            elif guest.key not in guest.member.keys:
                guest.dismissed.send("your key has been removed")
