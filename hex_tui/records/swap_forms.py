"""Rewrites a game from one form of the swap to the other."""

import re
from dataclasses import replace

from hex_tui.engine import SWAP, Cell, Colour, Concede
from hex_tui.records.sgf_names import read_result
from hex_tui.records.tree import Action, Node, Record, Setup, Special

_BY_COLOUR = {"BL": "WL", "WL": "BL", "OB": "OW", "OW": "OB"}
_BY_POSITION = {"GB": "GW", "GW": "GB"}
_MARKS = frozenset(("LB", "TR", "SQ", "CR", "MA", "SL", "DD", "AR", "LN"))
_CELL = re.compile(r"\b[a-zA-Z](?:1[0-9]|2[0-6]|[1-9])\b")


def _other(colour: Colour | None) -> Colour | None:
    return None if colour is None else colour.rival


def _mirrored(node: Node) -> tuple[Colour | None, Action | None, Setup | None]:
    action, setup = node.action, node.setup
    if isinstance(action, Cell):
        action = action.mirrored()
    elif isinstance(action, Concede):
        action = replace(action, colour=action.colour.rival)
    if setup:
        changes = sorted((cell.mirrored(), _other(stone)) for cell, stone in setup.changes)
        setup = Setup(tuple(changes), _other(setup.turn))
    return _other(node.colour), action, setup


def _mirrored_marks(extra: dict[str, list[str]]) -> dict[str, list[str]]:
    def mirror(name: str, value: str) -> str:
        # The text of a label may itself look like a cell.
        count = 1 if name == "LB" else 0
        return _CELL.sub(lambda cell: str(Cell.parse(cell[0]).mirrored()), value, count=count)

    return {
        _BY_POSITION.get(name, name): [mirror(name, v) for v in values]
        if name in _MARKS
        else values
        for name, values in extra.items()
    }


def with_swap_form(record: Record, pieces: bool) -> Record:
    """The same game for the same players: after the swap, each stone is mirrored and recoloured."""
    unwanted, wanted = (SWAP, Special.SWAP_PIECES) if pieces else (Special.SWAP_PIECES, SWAP)
    old = record.root
    root = replace(old, children=[], extra=dict(old.extra))
    twins = {old: (root, False)}
    for node in old.walk():
        if node.parent is None:
            continue
        parent, flipped = twins[node.parent]
        colour, action, setup = (
            _mirrored(node) if flipped else (node.colour, node.action, node.setup)
        )
        if action == unwanted and setup:
            # The turn is set after the move, so on the other side of the mirror.
            setup = setup._replace(turn=_other(setup.turn))
        twin = parent.add(colour, wanted if action == unwanted else action, setup)
        twin.comment, twin.times = node.comment, node.times
        twin.extra = {_BY_COLOUR.get(n, n) if flipped else n: v for n, v in node.extra.items()}
        flipped ^= action == unwanted
        if flipped:
            twin.extra = _mirrored_marks(twin.extra)
        twins[node] = (twin, flipped)
    for node, (twin, _) in twins.items():
        stated = node.extra.get("RE", [""])[0]
        if (result := read_result(stated)) and twins[node.end()][1]:
            twin.extra["RE"] = [f"{'WB'[result[0]]}+{stated.partition('+')[2]}"]
    return replace(record, root=root, current=twins[record.current][0])
