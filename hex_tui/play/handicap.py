"""Handicap games: Red starts with stones on fixed points, and Blue moves first."""

from hex_tui.engine import Board, Cell, Colour, GameState, InvalidRules
from hex_tui.records.tree import Record, Setup

MOST_STONES = 9


def handicap_points(board: Board) -> list[Cell]:
    """The centre, then the obtuse corners, the acute corners and the middles of the sides."""
    shorter, (column, row) = min(board.columns, board.rows), board.centre
    if shorter < 5:
        return [board.centre]
    near = 3 if shorter >= 11 else 2 if shorter >= 8 else 1
    right, bottom = board.columns - 1 - near, board.rows - 1 - near
    points = [
        (column, row), (right, near), (near, bottom), (near, near), (right, bottom),
        (column, near), (column, bottom), (near, row), (right, row),
    ]  # fmt: skip
    return list(dict.fromkeys(Cell(*point) for point in points))


def _setup(board: Board, stones: int) -> Setup:
    cells = sorted(handicap_points(board)[:stones])
    return Setup(tuple((cell, Colour.RED) for cell in cells), Colour.BLUE)


def handicap_setup(state: GameState, stones: int) -> Setup:
    """Or `InvalidRules`."""
    if state.rules.variant.name != "standard":
        raise InvalidRules("only standard Hex has handicaps")
    most = len(handicap_points(state.board))
    if not 1 <= stones <= most:
        raise InvalidRules(f"a handicap on this board is at most {most}, not {stones}")
    return _setup(state.board, stones)


def handicap_of(record: Record) -> int:
    setup = record.root.setup
    stones = len(setup.changes) if setup else 0
    return stones if setup == _setup(record.root.state.board, stones) else 0
