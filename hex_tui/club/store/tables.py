"""Tables: each one's game as SGF, and the rest as JSON, in which seats count from 1."""

import json
import logging
from typing import Any

from hex_tui.club.store.database import Database
from hex_tui.club.tables.plans import Plan
from hex_tui.club.tables.seating import Owner
from hex_tui.club.tables.snapshot import Snapshot
from hex_tui.club.tables.terms import Terms
from hex_tui.engine import HexError, Seat, parse_move
from hex_tui.records.reading import read_game
from hex_tui.records.sgf_writer import write_sgf

log = logging.getLogger(__name__)


class TableStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def load(self) -> list[Snapshot]:
        """One that cannot be read is left as it is, and keeps its name."""
        snapshots = []
        for name, sgf, state in self._database.rows("SELECT name, sgf, state FROM tables"):
            try:
                snapshots.append(_snapshot(name, sgf, json.loads(state)))
            except (HexError, ValueError, LookupError, TypeError) as error:
                log.warning("left table %s untouched: %s", name, error)
        return snapshots

    def has(self, name: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM tables WHERE name = ?", name))

    def save(self, table: Snapshot) -> None:
        state: dict[str, Any] = table._asdict() | {
            "owners": {seat + 1: owner for seat, owner in table.owners.items()},
            "terms": table.terms._asdict(),
            "at_fault": [seat + 1 for seat in table.at_fault],
            "attended": [seat + 1 for seat in table.attended],
            "plans": [(seat + 1, ply, list(map(str, moves))) for seat, ply, moves in table.plans],
        }
        name, sgf = state.pop("name"), write_sgf(state.pop("record"))
        self._database.write("REPLACE INTO tables VALUES (?, ?, ?)", name, sgf, json.dumps(state))

    def delete(self, name: str) -> None:
        self._database.write("DELETE FROM tables WHERE name = ?", name)


def _snapshot(name: str, sgf: str, state: dict[str, Any]) -> Snapshot:
    state["owners"] = {Seat(int(seat) - 1): Owner(*each) for seat, each in state["owners"].items()}
    state["terms"] = Terms(**state["terms"])
    state["earlier"] = tuple(state["earlier"])
    state["at_fault"] = frozenset(Seat(seat - 1) for seat in state["at_fault"])
    state["attended"] = frozenset(Seat(seat - 1) for seat in state["attended"])
    state["plans"] = tuple(
        Plan(Seat(seat - 1), ply, tuple(map(parse_move, moves)))
        for seat, ply, moves in state["plans"]
    )
    return Snapshot(name, read_game(sgf), **state)
