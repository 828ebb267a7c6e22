"""A position as plain ASCII lines."""

from collections.abc import Mapping

from hex_tui.engine import Cell, Colour, GameState


def _symbol(state: GameState, cell: Cell) -> str:
    stone, weight = state.stone_at(cell), state.rules.weights.get(cell)
    if stone is not None:
        return f" {stone.letter}{weight or ' '}"
    if not weight:
        return " . "
    red, blue = (state.marks_at(cell, colour) for colour in (Colour.RED, Colour.BLUE))
    return f"{' rR'[red]}{weight}{' bB'[blue]}"


def diagram(state: GameState, marks: Mapping[Cell, str] | None = None) -> str:
    """One line a row. `marks` puts a character of the caller's on some cells."""
    board = state.board
    pitch = 4 if state.rules.weights else 2

    def line(row: int, texts: Mapping[int, str], label: str) -> str:
        start = (min(texts) * 2 + row + 1 - board.cut) * pitch // 2
        body = "".join(f"{text} " if pitch == 4 else text[1] + " " for text in texts.values())
        return f"{' ' * start}{label:>2} {body}{label}".rstrip()

    rows: dict[int, dict[int, str]] = {}
    for cell in board.cells:
        mark = (marks or {}).get(cell)
        rows.setdefault(cell.row, {})[cell.column] = f" {mark} " if mark else _symbol(state, cell)
    last = board.rows - 1
    top, bottom = ({at: f" {chr(ord('a') + at)} " for at in rows[row]} for row in (0, last))
    lines = [line(row, texts, str(row + 1)) for row, texts in rows.items()]
    return "\n".join([line(-1, top, ""), *lines, line(last + 1, bottom, "")])
