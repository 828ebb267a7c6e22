"""HexWiki's `<hexboard>` diagrams."""

import re
import textwrap
from collections.abc import Iterator

from hex_tui.engine import Cell, Colour, HexError, new_game
from hex_tui.records.errors import Inexpressible, Places, RecordError
from hex_tui.records.limits import MOST_NODES
from hex_tui.records.single_line import stone_numbers
from hex_tui.records.tree import Record, Setup

DIAGRAM = re.compile(r"<hexboard\b([^<>]*+)(>)?", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(\w{1,20})\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s/"']++))""")
_SIZE = re.compile(r"\s*+([0-9]{1,9})(?:\s*+[x×]\s*+([0-9]{1,9}))?\s*+", re.IGNORECASE)
_ITEM = re.compile(r"(?:[^\s(]++|\([^()]*+\)|\()++")
_STONES = {"R": Colour.RED, "B": Colour.BLUE, "E": None}
_SHADING = "S"


def read_diagrams(text: str) -> Iterator[Record | RecordError]:
    places = Places(text)
    for diagram in DIAGRAM.finditer(text):
        try:
            if not diagram[2]:
                raise RecordError("the diagram is cut short")
            if len(diagram[1]) > MOST_NODES:
                raise RecordError("the diagram is too long")
            pairs = _ATTRIBUTE.findall(diagram[1])
            yield _record({name.lower(): "".join(value) for name, *value in pairs})
        except HexError as error:
            yield places.error(diagram.start(), error)


def _line(first: Cell, last: Cell) -> list[Cell]:
    across, down = last.column - first.column, last.row - first.row
    if across and down and across != -down:
        raise RecordError(f"{first} and {last} are not on one line")
    steps = max(abs(across), abs(down), 1)
    return [
        Cell(first.column + across * step // steps, first.row + down * step // steps)
        for step in range(steps + 1)
    ]


def _area(corners: list[Cell]) -> Iterator[Cell]:
    """A polygon's border, and the cells that have an odd number of its sides to their left."""
    crossings: dict[int, list[int]] = {}
    for first, last in zip(corners, corners[1:] + corners[:1]):
        side = _line(first, last)
        yield from side
        # Without its lowest cell, so that a corner between two sides counts once.
        for column, row in sorted(side, key=lambda cell: cell.row)[:-1]:
            if first.row != last.row:
                crossings.setdefault(row, []).append(column)
    for row, columns in crossings.items():
        columns.sort()
        for left, right in zip(columns[::2], columns[1::2]):
            yield from (Cell(column, row) for column in range(left, right))


def _cells(text: str) -> Iterator[Cell]:
    """`a1`, `a1--a4`, `line(a1,a4)`, `area(a1,a3,c1)`, or several in brackets."""
    if text.startswith("area("):
        yield from _area([Cell.parse(name.strip()) for name in text[5:].rstrip(")").split(",")])
        return
    if text.startswith("line("):
        text = re.sub(r"\s", "", text[4:]).replace(",", "--")
    for part in text.strip("()").replace(",", " ").split():
        corners = [Cell.parse(name) for name in part.split("--")]
        for first, last in zip(corners, corners[1:] or corners):
            yield from _line(first, last)


def _stones(contents: str) -> dict[Cell, tuple[Colour, str]]:
    """The colour and label of each stone. A letter holds for the cells after it."""
    stones: dict[Cell, tuple[Colour, str]] = {}
    mode = "E"
    for item in _ITEM.findall(contents):
        if item.upper() in (*_STONES, _SHADING):
            mode = item.upper()
        elif mode != _SHADING:
            label, _, where = item.rpartition(":")
            for cell in _cells(where):
                if (colour := _STONES[mode]) is None:
                    stones.pop(cell, None)
                else:
                    stones[cell] = (colour, label)
    return stones


def _record(attributes: dict[str, str]) -> Record:
    size = _SIZE.fullmatch(attributes.get("size", ""))
    if size is None:
        raise RecordError('the diagram needs a size, such as size="5x5"')
    # The wiki gives the rows first.
    record = Record.starting_at(new_game((int(size[2] or size[1]), int(size[1]))))
    stones = _stones(attributes.get("contents", ""))
    moves = sorted(
        (int(label), cell, colour)
        for cell, (colour, label) in stones.items()
        if re.fullmatch("[0-9]{1,4}", label)
    )
    for _, cell, _ in moves:
        del stones[cell]
    if stones:
        lead = sum(1 if colour is Colour.RED else -1 for colour, _ in stones.values())
        turn = moves[0][2] if moves else Colour.BLUE if lead == 1 else Colour.RED
        changes = sorted((cell, colour) for cell, (colour, _) in stones.items())
        record.root.setup = Setup(tuple(changes), turn)
        record.root.state = record.root.setup.apply(record.root.state)
    for _, cell, colour in moves:
        record.current = record.current.add(colour, cell)
    if "visible" in attributes or attributes.get("edges", "all") != "all":
        record.notes.append("the diagram shows part of a board, and was read as a whole one")
    return record


def write_diagram(record: Record, numbered: bool = False) -> str:
    state = record.current.state
    if not state.rules.variant.is_classic:
        raise Inexpressible(f"a HexWiki diagram cannot hold the {state.rules.variant.name} variant")
    numbers = stone_numbers(record.current) if numbered else {}
    words = []
    for colour in state.rules.colours:
        if cells := sorted(state.stones(colour), key=lambda cell: numbers.get(cell, 0)):
            words.append(colour.letter)
            words += [f"{numbers[cell]}:{cell}" if cell in numbers else str(cell) for cell in cells]
    contents = "\n    ".join(textwrap.wrap(" ".join(words), 66))
    size = f"{state.board.rows}x{state.board.columns}"
    return f'<hexboard size="{size}"\n  contents="{contents}"\n  />'
