"""A thumbnail of a position."""

from hex_tui.engine import GameState
from hex_tui.ui.palettes import Palette
from hex_tui.ui.spans import Line, Span


def preview(state: GameState, width: int, palette: Palette) -> list[Line]:
    board = state.board
    pitch = 2 if 2 * (board.columns - board.cut) + board.rows - 2 <= width else 1
    lines: list[Line] = []
    for cell in board.cells:
        if cell.row == len(lines):
            lines.append([Span(" " * ((2 * cell.column + cell.row - board.cut) * pitch // 2))])
        stone = state.stone_at(cell)
        if stone is None:
            lines[-1].append(Span("·".ljust(pitch), palette.faint))
        else:
            lines[-1].append(Span(stone.letter.ljust(pitch), palette.player(stone).strong()))
    return lines
