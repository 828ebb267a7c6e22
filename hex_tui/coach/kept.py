"""Reviews on disk, so that one that is opened again is instant. They are only a cache."""

import contextlib
import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from hex_tui.ai.reports import Analysis, Candidate, Choice, Review, TurningPoint
from hex_tui.engine import Cell, Colour, GameState, HexError, parse_move
from hex_tui.storage.files import write_file
from hex_tui.tactics.reasons import Kind, Reason

FOLDER = "reviews"
# Raise it whenever the same game would get another review.
METHOD = 1

_PARTS = (Review, Analysis, Candidate, TurningPoint, Reason)


class KeptReviews:
    """Both methods block. `network` names the weights that the reviews are by."""

    def __init__(self, home: Path, network: str) -> None:
        self._folder, self._network = home / FOLDER, network

    def find(self, states: Sequence[GameState]) -> Review | None:
        damage = (OSError, HexError, ValueError, LookupError, TypeError, AttributeError)
        with contextlib.suppress(*damage, RecursionError):
            review = _review(json.loads(self._path(states).read_bytes()))
            if len(review.analyses) == len(states):
                return review
        return None

    def keep(self, states: Sequence[GameState], review: Review) -> None:
        path = self._path(states)
        with contextlib.suppress(OSError, HexError):
            path.unlink(missing_ok=True)
            write_file(path, json.dumps(_plain(review), separators=(",", ":")).encode())

    def _path(self, states: Sequence[GameState]) -> Path:
        rules = states[0].rules
        game = [METHOD, self._network, rules.variant.name, rules.seed]
        for s in states:
            game += [s.board.label, s.rules.swap, s.masks, s.marks, s.seating, s.to_move]
            game += [s.moves_played, s.last_move, s.winner]
        return self._folder / f"{hashlib.sha256(repr(game).encode()).hexdigest()[:32]}.json"


def _plain(value: Any) -> Any:
    if isinstance(value, _PARTS):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Choice):
        return str(value)
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return value.value if isinstance(value, Kind) else value


def _moves(names: Iterable[str]) -> tuple[Choice, ...]:
    return tuple(map(parse_move, names))


def _candidate(stored: dict[str, Any]) -> Candidate:
    move, line = parse_move(stored["move"]), _moves(stored["line"])
    return Candidate(move, stored["chance"], line, stored["proved"])


def _analysis(stored: dict[str, Any]) -> Analysis:
    parts: dict[str, Any] = {
        "mover": Colour(stored["mover"]),
        "proved": None if stored["proved"] is None else Colour(stored["proved"]),
        "candidates": tuple(map(_candidate, stored["candidates"])),
        "shares": tuple(stored["shares"]),
    }
    return Analysis(**stored | parts)


def _point(stored: dict[str, Any]) -> TurningPoint:
    why = stored["reason"]
    if why:
        cells = tuple(map(Cell.parse, why["cells"]))
        why = Reason(Kind(why["kind"]), why["text"], cells, _moves(why["line"]))
    parts: dict[str, Any] = {
        "mover": Colour(stored["mover"]),
        "played": parse_move(stored["played"]),
        "better": _candidate(stored["better"]),
        "reason": why,
    }
    return TurningPoint(**stored | parts)


def _review(stored: dict[str, Any]) -> Review:
    return Review(
        tuple(map(_analysis, stored["analyses"])),
        tuple(map(_point, stored["turning_points"])),
        tuple(map(_point, stored["unclear"])),
    )
