"""Boards in self-play: flattened, and as their mover sees them, so each move transposes them."""

from hex_tui.ai.features import Boards
from hex_tui.training.jit import Array, portable


@portable
def transposed(cell: int, size: int) -> int:
    return cell % size * size + cell // size


@portable
def copy_board(source: Boards, target: Boards) -> None:
    for cell in range(len(source)):
        target[cell] = source[cell]


@portable
def flip_perspective(board: Boards, size: int) -> None:
    """Make it the other player's view."""
    for row in range(size):
        for column in range(row + 1):
            here, there = row * size + column, column * size + row
            board[here], board[there] = -board[there], -board[here]


@portable
def rotate_180(board: Boards) -> None:
    for here in range(len(board) // 2):
        there = len(board) - 1 - here
        board[here], board[there] = board[there], board[here]


@portable
def play_and_flip(board: Boards, move: int, size: int, group: Array) -> bool:
    """Play, change sides, and say whether the move won. `group` is room for a list of cells."""
    group[0], board[move] = move, 2
    found, done, top, bottom = 1, 0, False, False
    while done < found:
        row, column = group[done] // size, group[done] % size
        top, bottom, done = top or row == 0, bottom or row == size - 1, done + 1
        for near_row in range(max(0, row - 1), min(size, row + 2)):
            for near_column in range(max(0, column - 1), min(size, column + 2)):
                near = near_row * size + near_column
                if near_row - row != near_column - column and board[near] == 1:
                    group[found], board[near] = near, 2
                    found += 1
    for at in range(found):
        board[group[at]] = 1
    flip_perspective(board, size)
    return top and bottom
