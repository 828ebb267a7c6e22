"""How many games and offers one person, or one address, may have."""

from collections.abc import Iterable

from hex_tui.club.errors import GuestRefused
from hex_tui.club.guests import Guest, member_claim
from hex_tui.club.limits import Limits, Quota, Rations
from hex_tui.club.tables.table import Table


class Quotas:
    """`tables` is a live view of all the club's."""

    def __init__(self, tables: Iterable[Table], limits: Limits, rations: Rations) -> None:
        self._tables, self._limits, self._rations = tables, limits, rations

    def check_offer(self, guest: Guest) -> None:
        offers = (table for table in self._tables if table.is_offer)
        self._check(guest, self._limits.offers, offers, "open offers")

    def check_game(self, guest: Guest) -> None:
        games = (t for t in self._tables if not (t.match.view.is_over or t.terms.event))
        self._check(guest, self._limits.games, games, "unfinished games")
        self._rations.check(self._limits.new_games, guest.person, guest.network)

    def spend_game(self, guest: Guest) -> None:
        self.check_game(guest)
        self._rations.charge(self._limits.new_games, guest.person, guest.network)

    def _check(self, guest: Guest, quota: Quota, tables: Iterable[Table], what: str) -> None:
        owners = [owner for table in tables for owner in table.seating.owners.values()]
        accounts = {guest.account, *map(member_claim, guest.aliases)}
        most = quota.member if guest.member else quota.guest
        if sum(owner.account in accounts for owner in owners) >= most:
            raise GuestRefused(f"you are at your limit of {most} {what}")
        # However few tables the organiser allows, one address cannot have them all.
        most = max(1, min(quota.address, self._limits.tables // 2))
        from_there = sum(owner.network == guest.network for owner in owners)
        if self._limits.applies_to(guest.network) and from_there >= most:
            raise GuestRefused(f"your address is at its limit of {most} {what}")
