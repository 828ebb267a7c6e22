"""Members: a name, the keys that own it, a rating and settings."""

import base64
import hashlib
import json
import re
import time
from typing import Any, NamedTuple

from hex_tui.club.database import Database
from hex_tui.club.names import checked_player_name, folded
from hex_tui.club.ratings import Rating
from hex_tui.club.refusal import GuestRefused
from hex_tui.text import clean_name

MOST_KEYS = 10

_COLUMNS = "id, name, joined, rating, deviation, games, banned, organiser"


class Member(NamedTuple):
    id: int
    name: str
    joined: float
    rating: Rating
    # Rated games.
    games: int
    is_banned: bool
    is_organiser: bool


def fingerprint_of(public_key: str) -> str:
    """Of a line as in `id_ed25519.pub`, in the form that `ssh-keygen -l` prints."""
    if "PRIVATE KEY" in public_key:
        raise GuestRefused("that is a private key; keep it secret, and give the .pub file")
    found = re.findall(r"([\w@.-]+)\s+(AAAA(?:[\w+/]{4})+(?:[\w+/]{2}==|[\w+/]{3}=)?)(?!\S)",
                       public_key, re.ASCII)  # fmt: skip
    if len(found) == 1 and "_" not in found[0][1]:
        kind, blob = found[0][0], base64.b64decode(found[0][1])
        fields = []
        rest = blob
        while len(rest) >= 4 + (length := int.from_bytes(rest[:4])):
            fields.append(rest[4 : 4 + length])
            rest = rest[4 + length :]
        if len(fields) > 1 and fields[0] == kind.encode() and not rest:
            return "SHA256:" + base64.b64encode(hashlib.sha256(blob).digest()).decode().rstrip("=")
    raise GuestRefused("that is not one public key, like the line in ~/.ssh/id_ed25519.pub")


class Members:
    """Anyone can list anyone's public key, so a key counts for nothing until it has logged in."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def _where(self, condition: str, *values: object) -> list[Member]:
        rows = self._database.rows(f"SELECT {_COLUMNS} FROM members WHERE {condition}", *values)
        return [
            Member(
                id, name, joined, Rating(rating, deviation), games, bool(banned), bool(organiser)
            )
            for id, name, joined, rating, deviation, games, banned, organiser in rows
        ]

    def get(self, id: int) -> Member:
        return self._where("id = ?", id)[0]

    def find(self, name: str) -> Member | None:
        return next(iter(self._where("folded = ?", folded(clean_name(name)))), None)

    def named(self, name: str) -> Member:
        member = self.find(name)
        if member is None:
            raise GuestRefused(f"there is no member called {clean_name(name)}")
        return member

    def everyone(self) -> list[Member]:
        return self._where("1 ORDER BY folded")

    def leaders(self, most: int = -1, skipped: int = 0) -> list[Member]:
        order = "games > 0 AND NOT banned ORDER BY rating DESC, id LIMIT ? OFFSET ?"
        return self._where(order, most, skipped)

    def rank_of(self, member: Member) -> int:
        query = "SELECT count(*) FROM members WHERE games > 0 AND NOT banned AND rating > ?"
        return 1 + int(self._database.value(query, member.rating.value))

    def using(self, key: str) -> list[Member]:
        """The members that this key has logged in as."""
        return self._where("id IN (SELECT member FROM keys WHERE fingerprint = ? AND proved)", key)

    def keys_of(self, member: Member) -> list[str]:
        query = "SELECT fingerprint FROM keys WHERE member = ? ORDER BY rowid"
        return [key for (key,) in self._database.rows(query, member.id)]

    def share_a_key(self, one: int, other: int) -> bool:
        query = """SELECT 1 FROM keys AS a JOIN keys AS b USING (fingerprint)
                   WHERE a.member = ? AND b.member = ? AND a.proved AND b.proved"""
        return bool(self._database.value(query, one, other))

    def register(self, name: str, key: str) -> Member:
        with self._database.transaction():
            name = self._free(name)
            id = self._database.write(
                "INSERT INTO members (name, folded, joined, rating, deviation) VALUES (?,?,?,?,?)",
                name, folded(name), time.time(), *Rating(),
            )  # fmt: skip
            self._database.write("INSERT INTO keys VALUES (?, ?, 1)", key, id)
        return self.get(id)

    def _free(self, name: str, but_for: Member | None = None) -> str:
        name = checked_player_name(name)
        if (owner := self.find(name)) and (but_for is None or owner.id != but_for.id):
            raise GuestRefused(f"the name {owner.name} belongs to a member")
        return name

    def rename(self, member: Member, name: str) -> None:
        with self._database.transaction():
            name = self._free(name, but_for=member)
            self._set(member, name=name, folded=folded(name))

    def set_banned(self, member: Member, banned: bool) -> None:
        self._set(member, banned=banned)

    def set_organiser(self, member: Member, organiser: bool) -> None:
        self._set(member, organiser=organiser)

    def record_rating(self, member: Member, rating: Rating) -> None:
        self._set(member, rating=rating.value, deviation=rating.deviation, games=member.games + 1)

    def _set(self, member: Member, **columns: object) -> None:
        changes = ", ".join(f"{column} = ?" for column in columns)
        self._database.write(
            f"UPDATE members SET {changes} WHERE id = ?", *columns.values(), member.id
        )

    def add_key(self, member: Member, key: str) -> None:
        if len({*self.keys_of(member), key}) > MOST_KEYS:
            raise GuestRefused(f"a member can have {MOST_KEYS} keys; remove one first")
        self._database.write("INSERT OR IGNORE INTO keys VALUES (?, ?, 0)", key, member.id)

    def prove_key(self, member: Member, key: str) -> None:
        self._database.write(
            "UPDATE keys SET proved = 1 WHERE fingerprint = ? AND member = ?", key, member.id
        )

    def remove_key(self, member: Member, key: str) -> None:
        if key not in self.keys_of(member):
            raise GuestRefused(f"{member.name} has no key with that fingerprint")
        self._database.write(
            "DELETE FROM keys WHERE fingerprint = ? AND member = ?", key, member.id
        )

    def replace_keys(self, member: Member, key: str) -> None:
        with self._database.transaction():
            self._database.write("DELETE FROM keys WHERE member = ?", member.id)
            self.add_key(member, key)

    def settings_of(self, member: Member) -> dict[str, Any]:
        stored = self._database.value("SELECT settings FROM members WHERE id = ?", member.id)
        return dict(json.loads(stored))

    def save_settings(self, member: Member, settings: dict[str, Any]) -> None:
        self._set(member, settings=json.dumps(settings))
