"""The latest lines of each room."""

from hex_tui.club.chat import KEPT_LINES, Line
from hex_tui.club.store.database import Database


class ChatStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def lines(self, room: str) -> list[Line]:
        rows = self._database.rows(
            """SELECT said, member, coalesce(members.name, chat.name), text, hidden
               FROM chat LEFT JOIN members ON members.id = member
               WHERE room = ? ORDER BY chat.id""",
            room,
        )
        return [Line(*row) for row in rows]

    def add(self, room: str, line: Line) -> None:
        with self._database.transaction():
            self._database.write("INSERT INTO chat VALUES (NULL,?,?,?,?,?,?)", room, *line)
            # Counted apart, so that spectators cannot push out what the players said.
            self._database.write(
                """DELETE FROM chat WHERE id IN (SELECT id FROM chat WHERE room = ? AND hidden = ?
                   ORDER BY id DESC LIMIT -1 OFFSET ?)""",
                room, line.is_hidden, KEPT_LINES,
            )  # fmt: skip

    def reveal(self, room: str) -> None:
        self._database.write("UPDATE chat SET hidden = 0 WHERE room = ? AND hidden", room)

    def erase(self, room: str) -> None:
        self._database.write("DELETE FROM chat WHERE room = ?", room)
