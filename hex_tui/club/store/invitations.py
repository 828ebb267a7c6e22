"""Invitations that have not been used. Only a hash of each code is kept."""

from hex_tui.club.store.database import Database


class InvitationStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, hash: str, expires: float) -> None:
        self._database.write("INSERT INTO invitations VALUES (?, ?)", hash, expires)

    def expiry(self, hash: str) -> float:
        """0 if there is no such invitation."""
        query = "SELECT expires FROM invitations WHERE hash = ?"
        return float(self._database.value(query, hash) or 0)

    def delete(self, hash: str) -> None:
        self._database.write("DELETE FROM invitations WHERE hash = ?", hash)
