"""A correspondence player's own board for a game: their lines and notes, which nobody else sees."""

from hex_tui.club.errors import GuestRefused
from hex_tui.club.members import Member
from hex_tui.club.store.notes import NoteStore
from hex_tui.club.tables.table import Table
from hex_tui.engine import Move
from hex_tui.records.reading import read_game
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.tree import Node, Record, Special

MOST_CHARACTERS = 50_000


class PrivateBoard:
    """`record` opens at the game's position, with the moves played as its main line."""

    def __init__(self, store: NoteStore, table: Table, member: Member) -> None:
        self._store, self._table, self._member = store, table, member
        game, kept = table.match.record, store.get(member.id, table.name)
        self._game, self._kept = game, kept
        self.record: Record = read_game(kept) if kept else game.copy()
        if not kept or self.record.root.state.masks != game.root.state.masks:
            self.record.root = Node(game.root.state)
        self.record.names, self.record.control, self.record.times = game.names, None, None
        node = self.record.root
        for step in game.current.path()[1:]:
            known = (child for child in node.children if child.state == step.state)
            node = next(known, None) or node.add(step.colour, step.action)
        node.make_main_line()
        self.record.current = node

    def save(self) -> None:
        sgf = write_sgf(self.record)
        if len(sgf) > MOST_CHARACTERS:
            raise GuestRefused(f"a private board holds {MOST_CHARACTERS:,} characters")
        if self._table.match.record is not self._game:
            raise GuestRefused("a new game has begun at this table")
        if self._store.get(self._member.id, self._table.name) != self._kept:
            raise GuestRefused("you have changed this board in another window; open it again")
        self._store.save(self._member.id, self._table.name, sgf)
        self._kept = sgf

    def line_shown(self) -> list[Move]:
        """The moves from the game's position to the one on this board."""
        path, now = self.record.current.path(), self._table.match.view.state
        start = next((at for at, node in enumerate(path) if node.state == now), None)
        if start is None:
            raise GuestRefused("this line does not follow from the game's position")
        moves = []
        for node in path[start + 1 :]:
            if node.setup or node.action is None or isinstance(node.action, Special):
                raise GuestRefused("this line has a pass or placed stones, which cannot be played")
            moves.append(node.action)
        return moves
