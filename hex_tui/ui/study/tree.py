"""A record's moves as rows of text, with each variation under the move that it replaces."""

from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import NamedTuple

from hex_tui.records.tree import Node
from hex_tui.ui.board.move_list import move_name

# The main line stands in columns of this width.
_COLUMN = 9
# In a larger record, a variation that is not being followed gets only one row.
_MOST_UNFOLDED = 300


class Entry(NamedTuple):
    node: Node
    number: str
    name: str
    sign: str
    padding: int = 0

    @property
    def width(self) -> int:
        return len(self.number) + len(self.name) + len(self.sign) + self.padding


class TreeRow(NamedTuple):
    """The main line has no `stem`."""

    stem: str
    entries: list[Entry]
    is_cut_short: bool = False


class _Branch(NamedTuple):
    """A line from this node on, with the stem of its first row and of the others."""

    start: Node
    first_stem: str = ""
    stem: str = ""


def _alternatives(node: Node) -> list[Node]:
    siblings = node.parent.children if node.parent else [node]
    return siblings[1:] if node is siblings[0] else []


def _number_of(node: Node) -> str:
    is_counted = node.parent and node.state.moves_played > node.parent.state.moves_played
    return str(node.state.moves_played) if is_counted else ""


def _entry(node: Node, sign: str, is_main_line: bool, starts_row: bool) -> Entry:
    if not is_main_line:
        number = f"{_number_of(node)} " if starts_row else " "
        return Entry(node, number, move_name(node), sign)
    entry = Entry(node, f"{_number_of(node):>3} ", move_name(node), sign)
    return entry._replace(padding=max(0, _COLUMN - entry.width))


def _row(branch: _Branch, width: int, sign_of: Callable[[Node], str], to_fork: bool) -> TreeRow:
    """As many of the branch's moves as fit."""
    stem, node = branch.first_stem[-max(2, width // 3) :], branch.start
    entries: list[Entry] = []
    # Whole turns to a row keep each player in their own columns.
    players = len(node.state.seating)
    most = width if stem else (width + 2) // _COLUMN // players * players or 1
    room = width - len(stem) - (not to_fork)
    while len(entries) < most:
        entry = _entry(node, sign_of(node), not stem, not entries)
        if entries and entry.width - entry.padding > room:
            break
        entries.append(entry)
        room -= entry.width
        ends_turn = not stem and node.state.moves_played % most == 0 and entry.number.strip()
        if not node.children or ends_turn or (to_fork and _alternatives(node)):
            break
        node = node.children[0]
    skipped = 0 if stem else max(0, entries[0].node.state.moves_played - 1) % most
    if room + entries[-1].padding >= _COLUMN * skipped:
        entries[0] = entries[0]._replace(number=" " * _COLUMN * skipped + entries[0].number)
    return TreeRow(stem, entries, not to_fork and bool(entries[-1].node.children))


def tree_rows(
    root: Node, followed: Collection[Node], width: int, sign_of: Callable[[Node], str]
) -> Iterator[TreeRow]:
    """`followed` is the line under study, which is always there in full."""
    is_small = next(islice(root.walk(), _MOST_UNFOLDED, None), None) is None
    waiting = [_Branch(node) for node in root.children[:1]]
    while waiting:
        branch = waiting.pop()
        is_open = is_small or not branch.stem or branch.first_stem == branch.stem
        is_open = is_open or branch.start in followed
        yield (row := _row(branch, width, sign_of, is_open))
        if is_open:
            last, stem = row.entries[-1].node, branch.stem
            waiting += [_Branch(node, stem, stem) for node in last.children[:1]]
            for at, other in enumerate(reversed(_alternatives(last))):
                fork, rest = ("├ ", "│ ") if at else ("└ ", "  ")
                waiting.append(_Branch(other, (stem or " ") + fork, (stem or " ") + rest))
