"""Writes a game as SGF, with private properties for what SGF lacks."""

from collections.abc import Iterable, Iterator

from hex_tui import __version__
from hex_tui.engine import Concede, Ending, Swap
from hex_tui.records import sgf_names as names
from hex_tui.records.sgf_grammar import escape
from hex_tui.records.tree import HUMAN, Node, Record

_LINE_LENGTH = 72


def _property(name: str, values: Iterable[object]) -> str:
    text = "".join(f"[{value}]" for value in values)
    return name + text if text else ""


def _header(record: Record) -> Iterator[str]:
    root = record.root
    state, board, rules = root.state, root.state.board, root.state.rules
    size = board.size if board.columns == board.rows else f"{board.columns}:{board.rows}"
    yield f"FF[4]GM[11]CA[UTF-8]SZ[{size}]"
    yield f"AP[hex-tui:{__version__}]" * ("AP" not in root.extra)
    yield f"HXFORMAT[{names.FORMAT_VERSION}]"
    for name, seat in zip(names.NAMES, state.seating):
        yield f"{name}[{escape(record.names[seat])}]" * bool(record.names[seat])
    yield f"DT[{escape(record.date)}]" * bool(record.date)
    if (outcome := root.end().state.outcome) and "RE" not in root.extra:
        yield f"RE[{names.result_text(outcome)}]"
    yield f"HXVARIANT[{rules.variant.name}]" * (rules.variant.name != "standard")
    yield "HXSWAP[off]" * (rules.variant.has_swap and not rules.swap)
    yield f"HXSEED[{rules.seed}]" * (rules.seed is not None)
    yield f"HXFIRST[{state.seating[0] + 1}]" * bool(state.seating[0])
    yield _property("HXPLAYERS", record.controllers) * (set(record.controllers) != {HUMAN})
    yield _property("HXSCORE", record.score) * any(record.score)
    yield f"HXCLOCK[{record.control}]" * bool(record.control)
    yield _property("HXLEFT", record.times or ())


def _contents(node: Node, is_marked: bool) -> Iterator[str]:
    if setup := node.setup:
        for colour, name in ((None, "AE"), *enumerate(names.STONES)):
            yield _property(name, (cell for cell, stone in setup.changes if stone == colour))
        if setup.turn is not None:
            yield f"PL[{names.LETTERS[setup.turn]}]"
    if node.colour is not None:
        name, action = names.MOVES[node.colour], node.action
        if isinstance(action, Concede) and action.reason in (Ending.TIME, Ending.UNSTATED):
            yield f"{name}[forfeit]HXWHY[{action.reason.value}]"
        else:
            yield f"{name}[{'swap-sides' if isinstance(action, Swap) else action}]"
    if node.times:
        yield _property("HXTIMES", node.times)
    if is_marked:
        yield "HXHERE[]"
    if node.comment:
        yield f"C[{escape(node.comment)}]"
    for name, values in node.extra.items():
        yield _property(name, values)


def _said_by_result(record: Record, end: Node) -> bool:
    """Whether `RE` alone can stand for the last node. PlayHex imports no `resign` move."""
    parent, outcome = end.parent, end.state.outcome
    if not (isinstance(end.action, Concede) and parent and outcome and len(record.names) == 2):
        return False
    stated = record.root.extra.get("RE", [names.result_text(outcome)])[0]
    is_bare = not (end.comment or end.extra or end.setup or end.times or parent.state.outcome)
    agrees = names.read_result(stated) == (outcome.winner, outcome.reason)
    return is_bare and agrees and len(parent.children) == 1


def write_sgf(record: Record) -> str:
    end = record.root.end()
    omitted = end if _said_by_result(record, end) else None
    pieces, length = ["("], 0
    pending: list[Node | str] = [")\n", record.root]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            pieces.append(node)
            continue
        header = "".join(_header(record)) if node is record.root else ""
        text = f";{header}{''.join(_contents(node, node is record.current and node is not end))}"
        if length > _LINE_LENGTH and pieces[-1] != "(":
            pieces.append("\n")
            length = 0
        pieces.append(text)
        length += len(text)
        if len(node.children) > 1:
            for child in reversed(node.children):
                pending += [")", child, "("]
        elif node.children and node.children[0] is not omitted:
            pending.append(node.children[0])
    return "".join(pieces)
