"""The board as a widget."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from textual import events, getters
from textual.binding import Binding, BindingType
from textual.geometry import Offset, Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from hex_tui.engine import Cell, GameState
from hex_tui.terminal.capabilities import Depth
from hex_tui.terminal.compositing import Raster
from hex_tui.ui.board.cell_styles import CellStyler, Emphasis, Note, Scene, landmarks
from hex_tui.ui.board.drawing import Drawing
from hex_tui.ui.board.geometry import Geometry
from hex_tui.ui.board.layout import preview_geometry
from hex_tui.ui.common.display import DisplayApp

_SPARKLE_SECONDS, _SPARKLE_STEPS = 0.06, 14


def _follow(start: int, point: int, margin: int, window: int, whole: int) -> int:
    """Scroll by half a window when the point nears an edge, since each scroll is a repaint."""
    margin = min(margin, (window - 1) // 2)
    if not start + margin <= point < start + window - margin:
        start = point - window // 2
    return max(0, min(start, whole - window))


class BoardPicture(Widget):
    """Shows a scene, in the geometry that it is told to `use`."""

    app = getters.app(DisplayApp)

    def __init__(self, state: GameState) -> None:
        super().__init__()
        self.scene = Scene(state)
        self.drawing: Drawing | None = None
        self._window = Region()

    def use(self, geometry: Geometry, width: int, height: int) -> None:
        app, settings = self.app, self.app.display_settings
        dots = landmarks(geometry.board) if settings.landmarks else frozenset()
        has_colour, is_tiled = app.capabilities.depth > Depth.NONE, settings.drawing == "tiles"
        styler = CellStyler(app.palette, geometry.scale, has_colour, dots, is_tiled)
        is_same = self.drawing and (self.drawing.geometry, self.drawing.styler) == (
            geometry,
            styler,
        )
        if not is_same or self._window.size != (width, height):
            self.drawing, self._window = Drawing(geometry, styler), Region(0, 0, width, height)
            self.set_scene(self.scene)
            self.refresh()

    def set_scene(self, scene: Scene, is_cursor_move: bool = False) -> None:
        """A scene on another board waits for its geometry."""
        self.scene, drawing, window = scene, self.drawing, self._window
        if drawing is None or drawing.geometry.board is not scene.state.board:
            return
        geometry, changed = drawing.geometry, drawing.update(scene)
        x, y = geometry.centre(scene.cursor or scene.state.last_cell or geometry.board.centre)
        left = _follow(window.x, x, 6, window.width, geometry.width)
        top = _follow(window.y, y, 2, window.height, geometry.height)
        self._window = window.at_offset((left, top))
        if self._window != window or len(changed) > 20:
            self.refresh()
        elif changed and is_cursor_move:
            self.app.refresh_now(self, *map(self.region_of, changed))
        elif changed:
            self.refresh(*map(self.region_of, changed))

    def region_of(self, cell: Cell) -> Region:
        """All that a change to the cell can touch."""
        assert self.drawing
        geometry = self.drawing.geometry
        lines, reach = geometry.lines_of(cell), geometry.scale.width // 2 + 1
        region = Region(geometry.centre(cell)[0] - reach, lines[0], 2 * reach + 1, len(lines))
        return (region - self._window.offset).intersection(self._window.reset_offset)

    def position_of(self, cell: Cell) -> Offset:
        """The middle of a cell, on the screen."""
        assert self.drawing
        return self.region.offset + self.drawing.geometry.centre(cell) - self._window.offset

    def render_line(self, y: int) -> Strip:
        if self.drawing is None:
            return Strip.blank(self.size.width, self.rich_style)
        left, top, width, _ = self._window
        return Strip(self.drawing.line(top + y, left, width), width)


class BoardPreview(BoardPicture):
    """A position as large as its place allows."""

    def on_mount(self) -> None:
        self.watch(self.app, "display_settings", self.on_resize, init=False)

    def on_resize(self) -> None:
        state, app = self.scene.state, self.app
        geometry = preview_geometry(state.board, app.display_settings, app.capabilities, self.size)
        self.use(geometry, *self.size)

    def render_line(self, y: int) -> Strip:
        """Centred."""
        if self.drawing is None:
            return super().render_line(y)
        geometry, (width, height) = self.drawing.geometry, self.size
        left, top = max(0, width - geometry.width) // 2, max(0, height - geometry.height) // 2
        line = super().render_line(y - top if y >= top else geometry.height)
        return Strip.join([super().render_line(geometry.height).crop(0, left), line]).crop(0, width)

    def show(self, state: GameState) -> None:
        self.set_scene(self.scene._replace(state=state))
        self.on_resize()
        self.refresh()


def _cursor_key(key: str, action: str, group: str | None = None) -> Binding:
    """With priority, which spares the commonest keys a trip through every widget."""
    tooltip = "Move the cursor" if group else ""
    return Binding(key, action, show=False, key_display=group, priority=True, tooltip=tooltip)


class BoardView(BoardPicture, Raster, can_focus=True):
    """A board with a cursor, which keys and the mouse both move."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "choose", "Place", priority=True, tooltip="Place a stone"),
        _cursor_key("left", "arrow(-1, 0)", "arrows"),
        _cursor_key("right", "arrow(1, 0)"),
        _cursor_key("up", "arrow(0, -1)"),
        _cursor_key("down", "arrow(0, 1)"),
        _cursor_key("h", "step(-1, 0)", "hjkl"),
        _cursor_key("l", "step(1, 0)"),
        _cursor_key("k", "step(0, -1)"),
        _cursor_key("j", "step(0, 1)"),
    ]

    @dataclass
    class Chosen(Message):
        cell: Cell

    @dataclass
    class Pointed(Message):
        """`to_confirm` says that choosing this cell again will place a stone."""

        cell: Cell
        to_confirm: bool = False

    def __init__(self, state: GameState, takes_arrows: bool = True) -> None:
        super().__init__(state)
        self.takes_arrows = takes_arrows
        # While false there is no cursor, and Enter is the screen's.
        self.is_open = True
        self.asks_twice = False
        self.cursor = state.last_cell or state.board.centre
        self._notes: Mapping[Cell, Note] = {}
        self._to_confirm: Cell | None = None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.is_open and (self.takes_arrows or action != "arrow")

    @property
    def has_narrow_cells(self) -> bool:
        """Whether two characters fill a cell, with no gap to the next."""
        return bool(self.drawing and self.drawing.geometry.scale.width < 4)

    def render_lines(self, crop: Region) -> list[Strip]:
        """It has no border or padding for Textual to add, and the drawing is its own cache."""
        if self.drawing is None:
            return [Strip.blank(crop.width, self.rich_style)] * crop.height
        left, _, width, _ = crop = crop + self._window.offset
        return [Strip(self.drawing.line(y, left, width), width) for y in crop.line_range]

    @property
    def scrolls(self) -> bool:
        geometry = self.drawing and self.drawing.geometry
        return bool(geometry and self._window.size != (geometry.width, geometry.height))

    def show(self, state: GameState, notes: Mapping[Cell, Note]) -> None:
        if self.cursor not in state.board:
            self.cursor = state.board.centre
        sparkling = self.scene.sparkling
        if state is not self.scene.state:
            self._to_confirm, sparkling = None, frozenset()
        self._notes = notes
        if self._to_confirm:
            notes = {**notes, self._to_confirm: Note("ok", state.to_move, Emphasis.GHOST)}
        self.set_scene(Scene(state, self.cursor if self.is_open else None, notes, sparkling))

    def point_at(self, cell: Cell) -> None:
        if cell != self.cursor:
            self.cursor, self._to_confirm = cell, None
            scene = self.scene._replace(cursor=cell if self.is_open else None, notes=self._notes)
            self.set_scene(scene, is_cursor_move=True)
            self.screen.post_message(self.Pointed(cell))

    def celebrate(self) -> None:
        """Run a light along the chain that ended the game."""
        state = self.scene.state
        if not (state.outcome and state.outcome.chain and self.app.capabilities.can_fill):
            return
        chain = list(state.outcome.chain)
        chain.sort(key=lambda cell: cell[::-1] if state.stone_at(cell) == 0 else cell)

        def light(step: int) -> None:
            if self.scene.state is state:
                front = step * (len(chain) + 3) // _SPARKLE_STEPS
                lit = frozenset(chain[max(0, front - 3) : front])
                self.set_scene(self.scene._replace(sparkling=lit))
                if step < _SPARKLE_STEPS:
                    self.set_timer(_SPARKLE_SECONDS, lambda: light(step + 1))

        light(0)

    def action_step(self, across: int, down: int) -> None:
        if self.drawing:
            self.point_at(self.drawing.geometry.step(self.cursor, across, down))

    def action_arrow(self, across: int, down: int) -> None:
        self.action_step(across, down)

    def action_choose(self) -> None:
        cell, state = self.cursor, self.scene.state
        is_first = self.asks_twice and self._to_confirm != cell and state.stone_at(cell) is None
        self._to_confirm = cell if is_first else None
        self.show(state, self._notes)
        self.screen.post_message(self.Pointed(cell, True) if is_first else self.Chosen(cell))

    def _cell_under(self, event: events.MouseEvent) -> Cell | None:
        if self.drawing is None or not self.is_open:
            return None
        return self.drawing.geometry.cell_at(*(event.offset + self._window.offset))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        # On a board that scrolls, the cells would run away from the pointer.
        if (cell := self._cell_under(event)) and not self.scrolls:
            self.point_at(cell)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1 and (cell := self._cell_under(event)):
            self.point_at(cell)
            self.action_choose()
