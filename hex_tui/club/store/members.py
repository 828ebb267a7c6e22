"""Members and their keys."""

import json
from collections import defaultdict

from hex_tui.club.members import Member
from hex_tui.club.names import folded
from hex_tui.club.ratings import Rating
from hex_tui.club.store.database import Database


class MemberStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def load(self) -> list[Member]:
        keys: defaultdict[int, dict[str, bool]] = defaultdict(dict)
        for key, id, proved in self._database.rows("SELECT * FROM keys ORDER BY rowid"):
            keys[id][key] = bool(proved)
        rows = self._database.rows("SELECT * FROM members ORDER BY id")
        return [
            Member(id, name, joined, keys[id], Rating(rating, deviation), games, bool(banned),
                   bool(organiser), json.loads(settings))
            for id, name, _, joined, rating, deviation, games, banned, organiser, settings in rows
        ]  # fmt: skip

    def save(self, member: Member) -> None:
        write = self._database.write
        with self._database.transaction():
            write(
                "REPLACE INTO members VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                member.id, member.name, folded(member.name), member.joined, *member.rating,
                member.games, member.is_banned, member.is_organiser, json.dumps(member.settings),
            )  # fmt: skip
            write("DELETE FROM keys WHERE member = ?", member.id)
            for key, is_proved in member.keys.items():
                write("INSERT INTO keys VALUES (?, ?, ?)", key, member.id, is_proved)
