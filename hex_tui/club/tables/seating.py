"""Who owns each seat of a table, and who may take a free one."""

from collections.abc import Iterable
from typing import NamedTuple

from hex_tui.club.guests import Guest
from hex_tui.club.members import Member, Roster
from hex_tui.club.tables.terms import Terms
from hex_tui.engine import Seat


class Owner(NamedTuple):
    """`claim` gets a guest the seat. Limits count it against `account` and `network`."""

    claim: str
    account: str = ""
    network: str = ""

    @property
    def member(self) -> int | None:
        kind, _, id = self.claim.partition(":")
        return int(id) if kind == "member" else None


class Seating:
    """`seats` are those for people, not computers."""

    def __init__(self, seats: Iterable[Seat], terms: Terms, roster: Roster) -> None:
        self._seats, self._terms, self._roster = sorted(seats), terms, roster
        self.owners: dict[Seat, Owner] = {}

    @property
    def free(self) -> list[Seat]:
        return [seat for seat in self._seats if seat not in self.owners]

    @property
    def members(self) -> dict[Seat, Member]:
        ids = ((seat, owner.member) for seat, owner in self.owners.items())
        return {seat: self._roster.get(id) for seat, id in ids if id is not None}

    @property
    def invited(self) -> Member | None:
        return None if self._terms.invited is None else self._roster.get(self._terms.invited)

    @property
    def is_open_to_all(self) -> bool:
        """Whether it has a free seat that is not kept for someone."""
        return len(self.free) > (self.invited not in (None, *self.members.values()))

    @property
    def is_between_people(self) -> bool:
        return len(self._seats) > 1

    def seats_of(self, guest: Guest) -> list[Seat]:
        """Under any of their names."""
        claims = guest.claims
        return [seat for seat, owner in sorted(self.owners.items()) if owner.claim in claims]

    def own_seat(self, guest: Guest) -> Seat | None:
        return next((s for s, owner in self.owners.items() if guest.holds(owner.claim)), None)

    def why_not_sit(self, guest: Guest) -> str:
        """What keeps them from a free seat."""
        if not self.is_open_to_all and self._terms.invited != guest.member_id:
            return "the free seat is kept for the member who was challenged"
        if guest.member is None and self._terms.rated:
            return "rated games are for members"
        if guest.member is None and self._terms.members_only:
            return "this offer is for members only"
        if self._terms.rated and any(each.id in guest.aliases for each in self.members.values()):
            return "members who share a key cannot play a rated game"
        return ""
