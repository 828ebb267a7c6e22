"""Panels of text."""

from rich.cells import cell_len
from rich.segment import Segment
from textual.content import Content
from textual.strip import Strip
from textual.style import Style
from textual.widgets import Static


def clickable(text: Content | str, action: str) -> Content:
    """Text that runs an action of ours. Users' words never go into `action`."""
    return Content.assemble(text).stylize(Style.from_meta({"@click": action}))


def spread(left: Content, right: Content, width: int) -> Content:
    """One line with a part at each end. The left one gives way."""
    room = max(0, width - right.cell_length - 1) if right else width
    return left.truncate(room, ellipsis=True, pad=True).pad_right(1 if right else 0) + right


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

    def render_line(self, y: int) -> Strip:
        line, (width, height) = super().render_line(y), self.size
        if (
            y == height - 1
            and self.has_class("clipped")
            and self._text.get_height({}, width) > height
        ):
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
