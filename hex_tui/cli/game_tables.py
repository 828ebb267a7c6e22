"""The library's tables as plain text."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len, set_cell_size

from hex_tui.storage.index.rows import NextMove, Row

_WIDEST_NAME = 24


def _fitted(text: str, width: int) -> str:
    return (
        set_cell_size(text, width - 1) + "…"
        if cell_len(text) > width
        else set_cell_size(text, width)
    )


def print_games(pages: Iterable[Sequence[Row]]) -> None:
    """The first page decides the width of the names."""
    width = 0

    def line(date: str, red: str, blue: str, size: str, moves: object, winner: str) -> str:
        names = f"{_fitted(red, width)}  {_fitted(blue, width)}"
        return f"{date:<10}  {names}  {size:<7}  {moves:>5}  {winner}"

    for rows in pages:
        if not width:
            longest = max((cell_len(name) for row in rows for name in row.names), default=0)
            width = min(max(longest, 12), _WIDEST_NAME)
            print(line("Date", "Red", "Blue", "Size", "Moves", "Winner"))
        for row in rows:
            others, remark = ", ".join(row.names[1:]), row.remark and f"({row.remark})"
            winner = f"{row.winner_name or ''} {remark}".strip()
            print(line(row.date, row.names[0], others, row.size, row.moves, winner))


def print_moves(moves: Sequence[NextMove]) -> None:
    print(f"{'Move':<5}{'Games':>9}{'Wins':>9}{'Won':>6}")
    for move, games, wins in moves:
        print(f"{move!s:<5}{games:>9,}{wins:>9,}{wins / games:>6.0%}")
