"""What a club screen asks of the guest's app."""

from dataclasses import dataclass

from textual.message import Message

from hex_tui.club.tables.table import Table
from hex_tui.club.tables.visit import Visit


@dataclass
class OpenTable(Message):
    table: Table
    to_play: bool = True


@dataclass
class SitDown(Message):
    visit: Visit


@dataclass
class OpenResult(Message):
    game: int


@dataclass
class OpenProfile(Message):
    member: int


@dataclass
class OpenTournament(Message):
    id: int


@dataclass
class OpenPerson(Message):
    """What can be done about someone: challenge, watch, mute."""

    name: str
    member: int | None
    # The id of the line of chat that was chosen, if one was.
    line: int | None = None
