"""Panels of text."""

from functools import lru_cache

from rich.cells import cell_len
from rich.segment import Segment
from textual.content import Content, Span
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Static


def clickable(text: Content | str, action: str) -> Content:
    """Text that runs an action of ours. Users' words never go into `action`."""
    return Content.assemble(text).stylize(Style.from_meta({"@click": action}))


def spread(left: Content, right: Content, width: int) -> Content:
    """One line with a part at each end. The left one gives way."""
    room = max(0, width - right.cell_length - 1) if right else width
    return left.truncate(room, ellipsis=True, pad=True).pad_right(1 if right else 0) + right


@lru_cache(maxsize=4096)
def _strip(text: str, spans: tuple[Span, ...], width: int, style: Style, theme: str) -> Strip:
    line = Content(text, list(spans)).truncate(width, ellipsis=True, pad=True)
    return Strip(line.render_segments(style), line.cell_length)


def line_of(widget: Widget, line: Content) -> Strip:
    """One line of a widget. At a club, most have been rendered for some other guest already."""
    width, style = widget.size.width, widget.visual_style
    return _strip(line.plain, tuple(line.spans), width, style, widget.app.theme)


class Lines(Widget):
    """A few short lines that change at every move. They are cut and not wrapped, which is cheap."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id, classes="panel")
        self.display = False
        self._lines: list[Content] = []

    def show(self, lines: list[Content]) -> None:
        before, self._lines = self._lines, lines
        if len(lines) != len(before):
            self.display = bool(lines)
            self.refresh(layout=True)
        elif rows := [y for y, line in enumerate(lines) if not line.is_same(before[y])]:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in rows))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines)

    def render_line(self, y: int) -> Strip:
        return line_of(self, self._lines[y] if y < len(self._lines) else Content())


class Panel(Static):
    """Text that is never taken for markup. With none to show, it leaves its place to others."""

    def __init__(self, title: str = "", id: str | None = None, classes: str = "") -> None:
        super().__init__(markup=False, id=id, classes=f"panel {classes}")
        self.border_title = title or None
        self.display = False
        self._text = Content()

    def show(self, text: Content | str) -> None:
        text = Content.assemble(text)
        if not text.is_same(self._text):
            # Laying the screen out again costs more than drawing a move.
            height = self._unwrapped_height(text)
            keeps_size = height is not None and height == self._unwrapped_height(self._text)
            self._text, self.display = text, bool(text)
            self.update(text, layout=not keeps_size)

    @property
    def text(self) -> str:
        return self._text.plain

    @property
    def is_cut_short(self) -> bool:
        width, height = self.size
        return bool(width) and self._text.get_height({}, width) > height

    def render_line(self, y: int) -> Strip:
        line, (width, height) = super().render_line(y), self.size
        if y == height - 1 and self.has_class("prose") and self.is_cut_short:
            end = min(width - 1, cell_len(line.text.rstrip()))
            more = Strip([Segment("…", self.rich_style)])
            return Strip.join([line.crop(0, end), more, line.crop(end + 1, width)])
        return line

    def _unwrapped_height(self, text: Content) -> int | None:
        lines = text.plain.splitlines()
        return len(lines) if all(cell_len(line) <= self.size.width for line in lines) else None


class MenuBar(Static):
    """Takes the title of each entry, and its action."""

    def __init__(self, entries: dict[str, str]) -> None:
        name = clickable(Content.styled(" ◆ Hex ", "bold $accent"), "app.menu")
        links = [clickable(f" {title} ", f"app.{action}") for title, action in entries.items()]
        super().__init__(Content(" ").join([name, *links]))
