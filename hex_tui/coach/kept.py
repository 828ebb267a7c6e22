"""Reviews and first-move maps on disk, so that they open again at once. They are only a cache."""

import contextlib
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from hex_tui import codec
from hex_tui.ai.reports import FirstMoveMap, Review
from hex_tui.engine import GameState, HexError
from hex_tui.storage.files import write_file

FOLDER, MAPS_FOLDER = "reviews", "first-moves"
# Raise it whenever the same game would get another review.
METHOD = 5

_Kept = TypeVar("_Kept", Review, FirstMoveMap)


class KeptReviews:
    """Its methods block. `network` names the weights that the reviews are by."""

    def __init__(self, home: Path, network: str) -> None:
        self._folder, self._network = home / FOLDER, network

    def find(self, states: Sequence[GameState]) -> Review | None:
        review = _read(self._path(states), Review)
        return review if review and len(review.analyses) == len(states) else None

    def keep(self, states: Sequence[GameState], review: Review) -> None:
        _write(self._path(states), review)

    def find_map(self, state: GameState) -> FirstMoveMap | None:
        found = _read(self._map_path(state), FirstMoveMap)
        return found if found and found.rated.keys() == set(state.board.cells) else None

    def keep_map(self, state: GameState, found: FirstMoveMap) -> None:
        _write(self._map_path(state), found)

    def _map_path(self, state: GameState) -> Path:
        return self._folder.with_name(MAPS_FOLDER) / self._path([state]).name

    def _path(self, states: Sequence[GameState]) -> Path:
        rules = states[0].rules
        game = [METHOD, self._network, rules.variant.name, rules.seed]
        for s in states:
            game += [s.board.label, s.rules.swap, s.masks, s.marks, s.seating, s.to_move]
            game += [s.moves_played, s.last_move, s.winner]
        return self._folder / f"{hashlib.sha256(repr(game).encode()).hexdigest()[:32]}.json"


def _write(path: Path, value: object) -> None:
    with contextlib.suppress(OSError, HexError):
        path.unlink(missing_ok=True)
        write_file(path, json.dumps(codec.dump(value), separators=(",", ":")).encode())


def _read(path: Path, kind: type[_Kept]) -> _Kept | None:
    with contextlib.suppress(OSError, HexError, ValueError, RecursionError):
        return codec.load(kind, json.loads(path.read_bytes()))
    return None
