"""Members' private boards, as SGF."""

from hex_tui.club.store.database import Database

KEPT_BOARDS = 200


class NoteStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, member: int, table: str) -> str:
        query = "SELECT sgf FROM notes WHERE member = ? AND table_name = ?"
        return str(self._database.value(query, member, table) or "")

    def all_of(self, member: int) -> list[str]:
        """The last to be changed comes first."""
        query = "SELECT sgf FROM notes WHERE member = ? ORDER BY id DESC"
        return [sgf for (sgf,) in self._database.rows(query, member)]

    def save(self, member: int, table: str, sgf: str) -> None:
        self._database.write("REPLACE INTO notes VALUES (NULL, ?, ?, ?)", member, table, sgf)

    def shelve(self, table: str) -> None:
        """The table has gone, or begun another game. Its boards are still their members'."""
        query = "SELECT member FROM notes WHERE table_name = ?"
        for (member,) in self._database.rows(query, table):
            self._database.write(
                """DELETE FROM notes WHERE id IN (SELECT id FROM notes
                   WHERE member = ? AND table_name IS NULL ORDER BY id DESC LIMIT -1 OFFSET ?)""",
                member, KEPT_BOARDS - 1,
            )  # fmt: skip
        self._database.write("UPDATE notes SET table_name = NULL WHERE table_name = ?", table)
