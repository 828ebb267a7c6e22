"""Brings tables that were kept as JSON files (format 1) into the database. The files stay."""

import json
import logging
from pathlib import Path

from hex_tui.club.facilities import Facilities
from hex_tui.club.guests import member_claim
from hex_tui.club.names import checked_table_name
from hex_tui.club.referee import Terms
from hex_tui.club.refusal import GuestRefused
from hex_tui.club.table import Owner, Table
from hex_tui.engine import HexError, Seat
from hex_tui.records.errors import RecordError
from hex_tui.records.reading import read_game

log = logging.getLogger(__name__)


def migrate_tables(club: Facilities, folder: Path) -> None:
    """Each file is taken once. One that cannot be read is tried again at the next start."""
    done = {name for (name,) in club.database.rows("SELECT file FROM migrated")}
    paths = [path for path in folder.glob("*.json") if path.name not in done and path.is_file()]
    for path in sorted(paths, key=lambda path: (path.stat().st_mtime, path.name)):
        try:
            with club.database.transaction():
                _migrate(club, path)
                club.database.write("INSERT INTO migrated VALUES (?)", path.name)
        except (OSError, HexError) as error:
            log.warning("left %s untouched: %s", path, error)


def _migrate(club: Facilities, path: Path) -> None:
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] != 1:
            raise RecordError("it is from a newer hex-tui")
        name, record = checked_table_name(stored["name"]), read_game(str(stored["sgf"]))
        seats = {Seat(int(seat) - 1): str(claim) for seat, claim in stored["owners"].items()}
        owners = {seat: _owner(club, record.names[seat], claim) for seat, claim in seats.items()}
        earlier = [read_game(str(game)) for game in stored["earlier"]]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise RecordError("it is damaged") from None
    if club.database.value("SELECT 1 FROM tables WHERE name = ?", name):
        raise RecordError(f"the club already has a table called {name}")
    table = Table(club, name, record, Terms())
    table.owners, table.last_used = owners, path.stat().st_mtime
    members = {seat: owner.member for seat, owner in owners.items() if owner.member is not None}
    for game in earlier:
        if game.current.state.outcome:
            table.earlier.append(club.results.add(game, members, False, table.last_used))
    if record.current.state.outcome:
        table.game = club.results.add(record, members, False, table.last_used)
    table.save()


def _owner(club: Facilities, name: str, claim: str) -> Owner:
    """A key that held a seat was the first to log in under its name, and becomes that member."""
    kind, _, key = claim.partition(":")
    if kind == "key":
        try:
            member = club.members.find(name) or club.members.register(name, key)
        except GuestRefused:
            return Owner(claim)
        if key in club.members.keys_of(member):
            return Owner(member_claim(member.id), member_claim(member.id))
    return Owner(claim)
