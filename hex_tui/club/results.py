"""A finished game."""

from collections.abc import Mapping
from typing import NamedTuple

from hex_tui.club.names import marked
from hex_tui.engine import Colour, Ending, Seat
from hex_tui.play import words
from hex_tui.play.options import GameOptions, human_seats
from hex_tui.records.tree import Record


class Player(NamedTuple):
    member: int | None
    name: str
    is_guest: bool
    # After a rated game.
    rating: float | None = None
    change: float | None = None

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


def result_of(record: Record, members: Mapping[Seat, int], rated: bool, ended: float) -> Result:
    """Of a game that has ended. It has no id until it is stored, and no ratings yet."""
    state, people = record.current.state, human_seats(record)
    assert state.outcome
    players = tuple(
        Player(members.get(seat), record.name_of(seat), seat in people and seat not in members)
        for seat in state.seating
    )
    winner, reason = state.outcome.winner, state.outcome.reason
    return Result(0, ended, rated, winner, reason, rules_in_words(record), players)
