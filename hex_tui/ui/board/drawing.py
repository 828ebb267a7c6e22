"""Inks a geometry's lines with a scene, and knows which cells a new scene changes."""

from functools import cache
from itertools import groupby, product
from operator import itemgetter

from rich.segment import Segment
from rich.style import Style

from hex_tui.engine import Cell, Colour
from hex_tui.ui.board.cell_styles import CellStyle, CellStyler, Ink, Scene
from hex_tui.ui.board.geometry import SLAB, Area, Geometry, Role, Slot

# At the smallest scale, a stone rounds off its corners into an empty neighbour. By the line that
# the corner replaces, and whether the stone is the lower of the two.
_CORNERS = {
    **dict(zip(product("⡠⠊⠑⢄", [True]), "▗▅▅▖")),
    **dict(zip(product("⠑⢄⡠⠊", [False]), "▙▃▃▟")),
}
_SIDE_LABEL = "#ffffff"


@cache
def _style(ink: Ink) -> Style:
    return Style(color=ink.colour, bgcolor=ink.fill) + Style.parse(ink.attributes or "none")


class Drawing:
    def __init__(self, geometry: Geometry, styler: CellStyler) -> None:
        self.geometry, self.styler = geometry, styler
        self._rounds_corners = geometry.scale.width == 4 and not styler.is_tiled
        self._scene: Scene | None = None
        self._styles: dict[Cell, CellStyle] = {}
        # By line and column, until a cell that reaches there changes.
        self._inked: list[dict[int, tuple[str, Ink]]] = [{} for _ in geometry.lines]

    def update(self, scene: Scene) -> list[Cell]:
        """Take a new scene, and return the cells that must be drawn again."""
        old, self._scene, changed = self._scene, scene, []
        for cell in self._suspects(old, scene):
            style = self.styler.style(cell, scene)
            if style != self._styles.get(cell):
                self._styles[cell] = style
                changed.append(cell)
                self._erase(cell)
        return changed

    def _erase(self, cell: Cell) -> None:
        centre, reach = self.geometry.centre(cell)[0], self.geometry.scale.width // 2 + 1
        for y in self.geometry.lines_of(cell):
            if inked := self._inked[y]:
                for x in range(centre - reach, centre + reach + 1):
                    inked.pop(x, None)

    def _suspects(self, old: Scene | None, new: Scene) -> set[Cell]:
        """The cells whose style may differ, so that a move costs the same on any board."""
        board = self.geometry.board
        if old is None or (old.state.rules, old.state.outcome) != (
            new.state.rules,
            new.state.outcome,
        ):
            return set(board.cells)
        cells = {old.cursor, new.cursor, *old.sparkling, *new.sparkling}
        if old.notes is not new.notes:
            cells.update(old.notes, new.notes)
        if old.state is not new.state:
            for before, after in zip(old.state.masks, new.state.masks):
                cells.update(board.cells_in(before ^ after))
            for state in (old.state, new.state):
                cells.update((state.last_cell, *(cell for cell, _ in state.marks)))
        return {cell for cell in cells if cell is not None and cell in board}

    def line(self, y: int, left: int, width: int) -> list[Segment]:
        geometry, cursor = self.geometry, self._scene.cursor if self._scene else None
        blank = (" ", Ink(None, self.styler.palette.background))
        glyphs = [blank] * (max(geometry.width, left + width) + 2)
        if y < geometry.height:
            inked, slots = self._inked[y], geometry.lines[y]
            for x in range(left, left + width):
                if x in inked:
                    glyphs[x] = inked[x]
                elif x in slots:
                    glyphs[x] = inked[x] = self._glyph(slots[x])
        # Neighbours can share a column for their brackets, and the cursor's must show.
        for cell in sorted(geometry.cells_on_line.get(y, ()), key=lambda cell: cell == cursor):
            if marks := self._styles[cell].glyphs:
                x = geometry.centre(cell)[0]
                for offset, character, ink in marks:
                    # In narrow cells a bracket must not make 61 look like 6.
                    if not (offset == -1 and character in "[(" and glyphs[x - 1][0].isdigit()):
                        glyphs[x + offset] = (character, ink)
        runs = groupby(glyphs[left : left + width], key=itemgetter(1))
        return [Segment("".join([glyph[0] for glyph in run]), _style(ink)) for ink, run in runs]

    def _glyph(self, slot: Slot) -> tuple[str, Ink]:
        character, back, front, role, _, line = slot
        palette = self.styler.palette
        if role is Role.STROKE or role is Role.LABEL:
            if isinstance(back, Cell):
                return character, self._styles[back].body
            if back is not None:
                return character, Ink(_SIDE_LABEL, self._fill(back))
            pen = palette.teams[front].text if isinstance(front, Colour) else palette.faint
            return character, Ink(pen, palette.background, "bold" if role is Role.LABEL else "")
        fill = self._fill(back)
        if character == " " and role is Role.BLOCK:
            return character, Ink(None, fill)
        colour = self._fill(front)
        if isinstance(back, Cell) and colour == fill and (outline := self._styles[back].outline):
            return line, Ink(outline, fill)
        if role is Role.WALL:
            return character, Ink(None, fill)
        if palette.empty in (fill, colour) and self._rounds_corners and isinstance(back, Cell):
            character = _CORNERS.get((line, fill == palette.empty), character)
        return character, Ink(colour, fill)

    def _fill(self, area: Area) -> str | None:
        palette = self.styler.palette
        if isinstance(area, Cell):
            return palette.empty if area is SLAB else self._styles[area].body.fill
        return palette.background if area is None else palette.teams[area].side
