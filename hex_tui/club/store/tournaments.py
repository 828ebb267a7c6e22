"""Tournaments, each as one JSON object."""

import json
from dataclasses import asdict, replace
from typing import Any

from hex_tui.club.store.database import Database
from hex_tui.club.tournaments.tournament import Pairing, Stage, System, Tournament
from hex_tui.play.options import GameOptions


class TournamentStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def load(self) -> list[Tournament]:
        rows = self._database.rows("SELECT state FROM tournaments ORDER BY id")
        return [_tournament(json.loads(state)) for (state,) in rows]

    def save(self, tournament: Tournament) -> None:
        options = tournament.options.stored() | {"seed": tournament.options.seed}
        state = json.dumps(asdict(tournament) | {"options": options})
        self._database.write("REPLACE INTO tournaments VALUES (?, ?)", tournament.id, state)


def _tournament(stored: dict[str, Any]) -> Tournament:
    fields: dict[str, Any] = {
        name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()
    }
    options = stored["options"]
    fields["options"] = replace(GameOptions.from_stored(options), seed=options["seed"])
    fields["system"], fields["stage"] = System(stored["system"]), Stage(stored["stage"])
    fields["pairings"] = tuple(
        Pairing(round, first, second, points and tuple(points), *rest)
        for round, first, second, points, *rest in stored["pairings"]
    )
    return Tournament(**fields)
