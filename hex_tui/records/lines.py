"""One line of a game, for the formats that hold no more than that."""

from hex_tui.engine import Concede
from hex_tui.records.errors import Inexpressible
from hex_tui.records.tree import Action, Record, Special


def single_line(record: Record, format_name: str) -> tuple[list[Action], list[Action]]:
    """The moves up to the current position, and those still ahead, in strict turns."""
    played: list[Action] = []
    ahead: list[Action] = []
    moves, turn = played, 0
    for node in record.current.end().path():
        if node.setup and node.setup.changes:
            raise Inexpressible(f"{format_name} cannot hold setup stones; use sgf")
        out_of_turn = node.colour is not None and node.colour != turn
        if node.action is not None:
            if out_of_turn and not isinstance(node.action, Concede) and len(record.names) == 2:
                moves.append(Special.PASS)
            moves.append(node.action)
            turn = node.state.to_move if node.state.to_move is not None else int(not node.colour)
        if node is record.current:
            if node.state.to_move not in (None, turn):
                moves.append(Special.PASS)
                turn = int(not turn)
            moves = ahead
    return played, ahead


def left_out(record: Record) -> list[str]:
    """What a single line cannot carry."""
    nodes = list(record.root.walk())
    losses = {
        "variations": any(len(node.children) > 1 for node in nodes),
        "comments": any(node.comment for node in nodes),
        "clocks": record.control is not None,
        "other SGF properties": any(node.extra.keys() - {"AP", "RE"} for node in nodes),
    }
    return [name for name, is_lost in losses.items() if is_lost]
