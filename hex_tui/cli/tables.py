"""Tables as plain text. No line is wrapped or cut to fit the terminal."""

from collections.abc import Container, Iterable, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len, set_cell_size

if TYPE_CHECKING:
    from hex_tui.storage.index.rows import Row

_WIDEST_NAME = 24
_NEVER_WRAP = 10_000


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], right: Container[str]
) -> None:
    """`right` holds the headings of the columns that are aligned to the right."""
    from rich.console import Console
    from rich.table import Column, Table

    columns = (Column(name, justify="right" if name in right else "left") for name in headings)
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    console = Console(width=_NEVER_WRAP, markup=False, emoji=False, highlight=False)
    for line in console.render_lines(table, pad=False):
        print("".join(segment.text for segment in line).rstrip())


def _fitted(text: str, width: int) -> str:
    return (
        set_cell_size(text, width - 1) + "…"
        if cell_len(text) > width
        else set_cell_size(text, width)
    )


def print_games(pages: Iterable[Sequence["Row"]]) -> None:
    """The first page decides the width of the names.

    Rich's `Table` would take over a minute for a library of 200,000 games.
    """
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
