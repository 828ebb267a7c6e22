"""The cells that KataHex's 2024 engine leaves out of its policy, for `kata-raw-nn` to match it.

It masks a cell whose six neighbours make it dead, or would with one more stone. That is a rule of
thumb, which masks the acute corners of an empty board. hex_tui.tactics has the sound one.
"""

from hex_tui.engine import Cell, Colour, GameState

_RING = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
# Round a dead cell: x is one colour, o the other, and a dot anything.
_DEAD = ("xxxx..", "xxx.o.", "xx.oo.")
_PATTERNS = [
    [
        (at, colours[mark == "o"])
        for at, mark in enumerate(shape[turn:] + shape[:turn])
        if mark != "."
    ]
    for shape in _DEAD
    for turn in range(6)
    for colours in ((Colour.RED, Colour.BLUE), (Colour.BLUE, Colour.RED))
]


def _owners(state: GameState, column: int, row: int) -> set[Colour]:
    """A side counts as its colour, and as both where it meets another side at an acute corner."""
    columns, rows = state.board.columns, state.board.rows
    if 0 <= column < columns and 0 <= row < rows:
        stone = state.stone_at(Cell(column, row))
        return set() if stone is None else {stone}
    if 0 <= row < rows and (column, row) not in ((-1, 0), (columns, rows - 1)):
        return {Colour.BLUE}
    if 0 <= column < columns and (column, row) not in ((0, -1), (columns - 1, rows)):
        return {Colour.RED}
    return {Colour.RED, Colour.BLUE}


def is_masked(state: GameState, cell: Cell) -> bool:
    ring = [_owners(state, cell.column + across, cell.row + down) for across, down in _RING]
    lacking = ([ring[at] for at, colour in each if colour not in ring[at]] for each in _PATTERNS)
    return any(missing in ([], [set()]) for missing in lacking)
