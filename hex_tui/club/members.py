"""Members: a name, the keys that own it, a rating and settings."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from hex_tui.club.errors import GuestRefused
from hex_tui.club.names import checked_player_name, folded
from hex_tui.club.ratings import Rating
from hex_tui.text import clean_name

MOST_KEYS = 10


@dataclass(eq=False)
class Member:
    """There is one object for each member, and only the `Roster` changes it."""

    id: int
    name: str
    joined: float
    # Whether each fingerprint has logged in. Anyone can list anyone's public key, so until then
    # it says nothing about who holds it.
    keys: dict[str, bool]
    rating: Rating = field(default_factory=Rating)
    # Rated games.
    games: int = 0
    is_banned: bool = False
    is_organiser: bool = False
    settings: dict[str, Any] = field(default_factory=dict)


class Roster:
    """All the members. `save` stores one before it changes, or raises `NotSaved`."""

    def __init__(
        self, members: Iterable[Member] = (), save: Callable[[Member], None] = lambda member: None
    ) -> None:
        self._save = save
        self._by_id: dict[int, Member] = {}
        self._by_name: dict[str, Member] = {}
        self._by_key: defaultdict[str, list[Member]] = defaultdict(list)
        self.reload(members)

    def reload(self, members: Iterable[Member]) -> None:
        for member in members:
            self._put(member)

    def _put(self, new: Member) -> Member:
        member = self._by_id.setdefault(new.id, new)
        if member is not new:
            if self._by_name.get(folded(member.name)) is member:
                del self._by_name[folded(member.name)]
            for key in member.keys:
                self._by_key[key].remove(member)
            vars(member).update(vars(new))
        self._by_name[folded(member.name)] = member
        for key in member.keys:
            self._by_key[key].append(member)
        return member

    def change(self, member: Member, **fields: Any) -> None:
        changed = replace(member, **fields)
        self._save(changed)
        self._put(changed)

    # Finding

    def get(self, id: int) -> Member:
        return self._by_id[id]

    def find(self, name: str) -> Member | None:
        return self._by_name.get(folded(clean_name(name)))

    def named(self, name: str) -> Member:
        member = self.find(name)
        if member is None:
            raise GuestRefused(f"there is no member called {clean_name(name)}")
        return member

    def everyone(self) -> list[Member]:
        return [self._by_name[name] for name in sorted(self._by_name)]

    def leaders(self) -> list[Member]:
        rated = (each for each in self._by_id.values() if each.games and not each.is_banned)
        return sorted(rated, key=lambda member: -member.rating.value)

    def rank_of(self, member: Member) -> int:
        return 1 + sum(other.rating.value > member.rating.value for other in self.leaders())

    def using(self, key: str) -> list[Member]:
        """The members that this key has logged in as."""
        return [member for member in self._by_key.get(key, ()) if member.keys[key]]

    def share_a_key(self, one: Member, other: Member) -> bool:
        return any(is_proved and other.keys.get(key) for key, is_proved in one.keys.items())

    # Changing

    def register(self, name: str, key: str) -> Member:
        member = Member(1 + max(self._by_id, default=0), self._free(name), time.time(), {key: True})
        self._save(member)
        return self._put(member)

    def _free(self, name: str, but_for: Member | None = None) -> str:
        name = checked_player_name(name)
        if (owner := self.find(name)) and owner is not but_for:
            raise GuestRefused(f"the name {owner.name} belongs to a member")
        return name

    def rename(self, member: Member, name: str) -> None:
        self.change(member, name=self._free(name, but_for=member))

    def add_key(self, member: Member, key: str) -> None:
        if len({*member.keys, key}) > MOST_KEYS:
            raise GuestRefused(f"a member can have {MOST_KEYS} keys; remove one first")
        self.change(member, keys=member.keys | {key: member.keys.get(key, False)})

    def prove_key(self, member: Member, key: str) -> None:
        self.change(member, keys=member.keys | {key: True})

    def remove_key(self, member: Member, key: str) -> None:
        if key not in member.keys:
            raise GuestRefused(f"{member.name} has no key with that fingerprint")
        self.change(member, keys={each: member.keys[each] for each in member.keys if each != key})

    def replace_keys(self, member: Member, key: str) -> None:
        self.change(member, keys={key: False})
