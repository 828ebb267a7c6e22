"""Rewrites a game from one form of the swap to the other."""

from dataclasses import replace

from hex_tui.engine import SWAP, Cell, Colour, Concede
from hex_tui.records.sgf_names import read_result
from hex_tui.records.tree import Action, Node, Record, Setup, Special

_BY_COLOUR = {"BL": "WL", "WL": "BL", "OB": "OW", "OW": "OB"}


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
        twin = parent.add(colour, wanted if action == unwanted else action, setup)
        twin.comment, twin.times = node.comment, node.times
        twin.extra = {_BY_COLOUR.get(n, n) if flipped else n: v for n, v in node.extra.items()}
        twins[node] = (twin, flipped or action == unwanted)
    stated = root.extra.get("RE", [""])[0]
    if twins[old.end()][1] and (result := read_result(stated)):
        root.extra["RE"] = [f"{'WB'[result[0]]}+{stated.partition('+')[2]}"]
    return replace(record, root=root, current=twins[record.current][0])
