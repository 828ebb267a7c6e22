"""The hex grid."""

from hex_tui.engine import Cell
from hex_tui.ui.board.drawing import Drawing
from hex_tui.ui.board.faces import Scene
from hex_tui.ui.board.layout import Layout
from hex_tui.ui.palettes import Palette
from hex_tui.ui.widgets.canvas import Canvas


def _follow(start: int, point: int, margin: int, window: int, whole: int) -> int:
    """Scroll by half a window when the point nears an edge, since each scroll is a repaint."""
    margin = min(margin, (window - 1) // 2)
    if not start + margin <= point < start + window - margin:
        start = point - window // 2
    return max(0, min(start, whole - window))


class BoardWidget(Canvas):
    drawing: Drawing

    def __init__(self) -> None:
        super().__init__()
        self._corner = (0, 0)
        self._in_use: tuple[Layout, Palette] | None = None

    def use(self, layout: Layout, palette: Palette) -> None:
        self.place(layout.board, palette.background)
        if self._in_use != (layout, palette):
            self._in_use, self.drawing = (layout, palette), Drawing(layout.geometry, palette)

    def show_scene(self, scene: Scene, focus: Cell) -> None:
        geometry, box = self.drawing.geometry, self.box
        stale = self.drawing.update(scene)
        x, y = geometry.centre(focus)
        left = _follow(self._corner[0], x, 6, box.width, geometry.width)
        top = _follow(self._corner[1], y, 2, box.height, geometry.height)
        if (left, top) != self._corner:
            self._corner, stale = (left, top), set(range(geometry.height))
        visible = (y for y in stale if top <= y < top + box.height)
        self.show_lines({y - top: self.drawing.line(y, left, box.width) for y in visible})

    def cell_at(self, x: int, y: int) -> Cell | None:
        """The cell under a screen position."""
        if not self.covers(x, y):
            return None
        left, top = self._corner
        return self.drawing.geometry.cell_at(x - self.box.x + left, y - self.box.y + top)

    def position_of(self, cell: Cell) -> tuple[int, int]:
        x, y = self.drawing.geometry.centre(cell)
        return x + self.box.x - self._corner[0], y + self.box.y - self._corner[1]
