"""A list in columns, with headings between its rows. Its cells are plain text."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal, NamedTuple

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets.option_list import Option

from hex_tui.ui.common.fields import Options

_LEAST_FIRST_COLUMN = 14


class Column(NamedTuple):
    """One with no `width` takes the room that is left. When room is short, the last ones go."""

    width: int = 0
    style: str = ""
    align: Literal["left", "right"] = "left"


class Row(NamedTuple):
    """Without a `subject` it cannot be chosen. A single cell spans the columns.

    One that can be chosen has no colour of its own, which the highlight might hide.
    """

    subject: Any
    cells: tuple[str, ...]
    style: str = ""


# The last row of a list that goes on, and how many more rows choosing it brings.
MORE, PAGE = Row("more", ("More…",)), 100


def heading(text: str) -> Row:
    return Row(None, (text,), "bold $accent")


def remark(text: str) -> Row:
    return Row(None, (text,), "$muted")


class RowList(Options):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "select", "Open"),
        Binding("down,j", "cursor_down", show=False),
    ]

    def __init__(self, title: str, *columns: Column, id: str | None = None) -> None:
        super().__init__(id=id, classes="box")
        self.border_title = Content(title)
        self._columns = columns
        self.rows: Sequence[Row] = ()
        self._drawn_width = 0

    @property
    def subject(self) -> Any:
        """That of the highlighted row, if any."""
        return None if self.highlighted is None else self.rows[self.highlighted].subject

    def show(self, rows: Sequence[Row]) -> None:
        """The highlight stays with its subject."""
        # Room is always left for a scrollbar, and a gap before it.
        width = self.content_size.width - 2
        if (rows, width) == (self.rows, self._drawn_width):
            return
        subject, place, top = self.subject, self.highlighted or 0, self.scroll_y
        known = dict(zip(self.rows, self.options)) if width == self._drawn_width else {}
        self.rows, self._drawn_width = rows, width
        widths = self._widths(width)
        self.set_options(
            known.pop(row)
            if row in known
            else Option(
                self._line(row, widths) if width > 0 else Content(), disabled=row.subject is None
            )
            for row in rows
        )
        choices = [at for at, row in enumerate(rows) if row.subject is not None]
        self.scroll_y = top
        self.highlighted = min(
            choices, key=lambda at: (rows[at].subject != subject, abs(at - place)), default=None
        )

    def let_go(self) -> None:
        """At the next `show` the highlight keeps its place, and not its subject."""
        at = self.highlighted or 0
        self.rows = [*self.rows[:at], remark(""), *self.rows[at + 1 :]]

    def _widths(self, room: int) -> list[int]:
        widths = [column.width for column in self._columns]
        while (left := room - sum(widths) - len(widths) + 1) < _LEAST_FIRST_COLUMN and widths[-1]:
            widths.pop()
        return [width or max(1, left) for width in widths]

    def _line(self, row: Row, widths: list[int]) -> Content:
        if len(row.cells) == 1:
            return Content.styled(row.cells[0], row.style)
        cells = []
        for text, column, width in zip(row.cells, self._columns, widths):
            cell = Content.styled(text, column.style or row.style).truncate(width, ellipsis=True)
            gap = width - cell.cell_length
            cells.append(cell.pad_left(gap) if column.align == "right" else cell.pad_right(gap))
        return Content(" ").join(cells)

    def on_resize(self) -> None:
        self.show(self.rows)
