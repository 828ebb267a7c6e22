"""Finished games, and the ratings that they change."""

import sys
import time
from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from hex_tui.club import ratings
from hex_tui.club.database import Database
from hex_tui.club.members import Member, Members
from hex_tui.club.names import marked
from hex_tui.club.refusal import GuestRefused
from hex_tui.engine import Colour, Ending, Seat
from hex_tui.play import words
from hex_tui.play.options import GameOptions, human_seats
from hex_tui.records.reading import read_game
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.tree import Record


class Player(NamedTuple):
    member: int | None
    name: str
    is_guest: bool
    # After a rated game.
    rating: float | None
    change: float | None

    @property
    def label(self) -> str:
        return marked(self.name, self.is_guest)


class Result(NamedTuple):
    """`players` are by final colour."""

    id: int
    ended: float
    rated: bool
    winner: Colour
    reason: Ending
    rules: str
    players: tuple[Player, ...]

    @property
    def losers(self) -> list[Player]:
        return [player for colour, player in enumerate(self.players) if colour != self.winner]

    @property
    def how(self) -> str:
        return words.WON_HOW.get(self.reason, "")

    @property
    def terms(self) -> str:
        return f"{self.rules} rated" if self.rated else self.rules

    @property
    def who_won(self) -> str:
        losers = " and ".join(player.label for player in self.losers)
        return f"{self.players[self.winner].label} beat {losers}"

    def __str__(self) -> str:
        return f"{self.who_won} {self.how}".rstrip()


def rules_in_words(record: Record) -> str:
    state, handicap = record.root.state, GameOptions.like(record).handicap
    variant = state.rules.variant
    parts = (
        words.board_size(state.board),
        "" if variant.name == "standard" else variant.name,
        f"handicap {handicap}" if handicap else "",
        "no swap" if variant.has_swap and not (state.rules.swap or handicap) else "",
        str(record.control or ""),
    )
    return " ".join(filter(None, parts))


class Results:
    def __init__(self, database: Database, members: Members) -> None:
        self._database, self._members = database, members

    def add(
        self, record: Record, members: Mapping[Seat, int], rated: bool, ended: float | None = None
    ) -> int:
        """Returns the game's id. Every seat of a rated game is a member's."""
        state, write = record.current.state, self._database.write
        assert state.outcome
        with self._database.transaction():
            id = write(
                "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                ended or time.time(), rated, int(state.outcome.winner), state.outcome.reason.value,
                rules_in_words(record), write_sgf(record),
            )  # fmt: skip
            players = [self._members.get(members[seat]) for seat in state.seating if rated]
            new = ratings.after_game(state, [each.rating for each in players]) if rated else []
            for colour, seat in enumerate(state.seating):
                rating = change = None
                if rated:
                    rating = new[colour].value
                    change = rating - players[colour].rating.value
                    self._members.record_rating(players[colour], new[colour])
                is_guest = seat not in members and seat in human_seats(record)
                write(
                    "INSERT INTO players VALUES (?, ?, ?, ?, ?, ?, ?)",
                    id, colour, members.get(seat), record.name_of(seat), is_guest, rating, change,
                )  # fmt: skip
        return id

    def take_back(self, id: int) -> None:
        """For an unrated game whose last move was undone."""
        self._database.write("DELETE FROM games WHERE id = ? AND NOT rated", id)

    def newest(
        self, most: int, member: Member | None = None, before: int = sys.maxsize
    ) -> list[Result]:
        """`before` is an id."""
        if member is None:
            return self._among("SELECT id FROM games WHERE id < ? ORDER BY id DESC LIMIT ?",
                               before, most)  # fmt: skip
        ids = "SELECT game FROM players WHERE member = ? AND game < ? ORDER BY game DESC LIMIT ?"
        return self._among(ids, member.id, before, most)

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

    def record_of(self, result: Result) -> Record:
        """With the names that the members have now."""
        self.get(result.id)
        record = read_game(self._database.value("SELECT sgf FROM games WHERE id = ?", result.id))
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
