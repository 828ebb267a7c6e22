"""Finished games."""

import sys
from collections.abc import Iterator
from itertools import groupby

from hex_tui.club.errors import GuestRefused
from hex_tui.club.members import Member
from hex_tui.club.results import Player, Result
from hex_tui.club.store.database import Database
from hex_tui.engine import Colour, Ending
from hex_tui.records.reading import read_game
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.tree import Record

_PAGE = 100


class GameStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, result: Result, record: Record) -> int:
        """Returns the game's id."""
        write = self._database.write
        with self._database.transaction():
            id = write(
                "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                result.ended, result.rated, int(result.winner), result.reason.value, result.rules,
                write_sgf(record),
            )  # fmt: skip
            for colour, player in enumerate(result.players):
                write("INSERT INTO players VALUES (?, ?, ?, ?, ?, ?, ?)", id, colour, *player)
        return id

    def take_back(self, id: int) -> None:
        """For an unrated game whose last move was undone."""
        self._database.write("DELETE FROM games WHERE id = ? AND NOT rated", id)

    def newest(
        self, most: int, member: Member | None = None, before: int = sys.maxsize
    ) -> list[Result]:
        """`before` is an id."""
        if member is None:
            ids = "SELECT id FROM games WHERE id < ? ORDER BY id DESC LIMIT ?"
            return self._among(ids, before, most)
        ids = "SELECT game FROM players WHERE member = ? AND game < ? ORDER BY game DESC LIMIT ?"
        return self._among(ids, member.id, before, most)

    def all(self, member: Member | None = None) -> Iterator[Result]:
        """Newest first, and read as they are needed."""
        before = sys.maxsize
        while page := self.newest(_PAGE, member, before):
            yield from page
            before = page[-1].id

    def get(self, id: int) -> Result:
        found = self._among("?", id)
        if not found:
            raise GuestRefused("that game was taken back, and is not finished")
        return found[0]

    def _among(self, ids: str, *values: object) -> list[Result]:
        rows = self._database.rows(
            f"""SELECT games.id, ended, rated, winner, reason, rules,
                    member, coalesce(members.name, players.name), is_guest, players.rating, change
                FROM games JOIN players ON game = games.id LEFT JOIN members ON members.id = member
                WHERE games.id IN ({ids}) ORDER BY games.id DESC, colour""",
            *values,
        )
        return [
            Result(id, ended, bool(rated), Colour(winner), Ending(reason), rules,
                   tuple(Player(*row[6:]) for row in players))
            for (id, ended, rated, winner, reason, rules), players
            in groupby(rows, lambda row: row[:6])
        ]  # fmt: skip

    def record_of(self, id: int) -> Record:
        """With the names that the members have now."""
        result = self.get(id)
        record = read_game(self._database.value("SELECT sgf FROM games WHERE id = ?", id))
        state = record.current.state
        record.names = tuple(
            result.players[state.colour_of(seat)].name for seat in sorted(state.seating)
        )
        return record

    def ratings_of(self, member: Member) -> list[float]:
        """After each of their rated games, oldest first."""
        query = "SELECT rating FROM players WHERE member = ? AND rating NOT NULL ORDER BY game"
        return [rating for (rating,) in self._database.rows(query, member.id)]

    def wins_and_losses(self, member: Member) -> tuple[int, int]:
        query = """SELECT total(winner = colour), total(winner != colour)
                   FROM players JOIN games ON id = game WHERE member = ?"""
        wins, losses = self._database.rows(query, member.id)[0]
        return int(wins), int(losses)
