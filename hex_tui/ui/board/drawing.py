"""Inks a geometry's lines with a scene, and knows which lines a new scene changes."""

from itertools import groupby

from hex_tui.engine import Cell
from hex_tui.ui.board.faces import Face, Scene, face_of
from hex_tui.ui.board.geometry import Geometry, Kind, Slot
from hex_tui.ui.palettes import Ink, Palette
from hex_tui.ui.spans import Line, Span

_BLANK = (" ", Ink())


class Drawing:
    def __init__(self, geometry: Geometry, palette: Palette) -> None:
        self.geometry = geometry
        self.palette = palette
        self._scene: Scene | None = None
        self._faces: dict[Cell, Face] = {}

    def update(self, scene: Scene) -> set[int]:
        """Take a new scene, and return the lines that must be drawn again."""
        old, self._scene, geometry = self._scene, scene, self.geometry
        stale = set() if old else set(range(geometry.height))
        for cell in self._suspects(old, scene):
            face = face_of(cell, scene, self.palette, geometry.scale)
            if face != self._faces.get(cell):
                self._faces[cell] = face
                stale.update(geometry.lines_of(cell))
        return stale

    def _suspects(self, old: Scene | None, new: Scene) -> set[Cell]:
        """The cells whose face may differ, so that a move costs the same on any board."""
        board = self.geometry.board
        if old is None or old.state.rules != new.state.rules:
            return set(board.cells)
        cells = {old.cursor, new.cursor, old.hover, new.hover, *old.notes, *new.notes}
        if old.state is not new.state:
            for before, after in zip(old.state.masks, new.state.masks):
                cells.update(board.cells_in(before ^ after))
            for state in (old.state, new.state):
                cells.update((state.last_cell, *(cell for cell, _ in state.marks)))
                cells.update(state.outcome.chain if state.outcome else ())
        return {cell for cell in cells if cell is not None and cell in board}

    def line(self, y: int, left: int, width: int) -> Line:
        geometry = self.geometry
        glyphs = [_BLANK] * (geometry.width + 2)
        for x, slot in geometry.lines[y].items():
            glyphs[x] = self._glyph(slot)
        cells = geometry.cells_on_line.get(y, [])
        # Neighbours can share a column for their brackets, and the cursor's must show.
        cursor = self._scene.cursor if self._scene else None
        for cell in sorted(cells, key=lambda cell: cell == cursor):
            x = geometry.centre(cell)[0]
            for offset, character, ink in self._faces[cell].glyphs:
                glyphs[x + offset] = (character, ink)
        runs = groupby(glyphs[left : left + width], key=lambda glyph: glyph[1])
        return [Span("".join([glyph[0] for glyph in run]), ink) for ink, run in runs]

    def _glyph(self, slot: Slot) -> tuple[str, Ink]:
        if slot.is_block:
            return slot.character, Ink(self._fill(slot.other), self._fill(slot.area))
        filled = self.geometry.scale.kind is Kind.FILLED
        if slot.side is not None:
            ink = self.palette.player(slot.side)._replace(bold=slot.is_label)
            return slot.character, ink.on(self._fill(slot.area)) if filled else ink
        if filled:
            return slot.character, Ink(None, self._fill(slot.area))
        body = self._faces[slot.area].body if slot.area else self.palette.faint
        return slot.character, body if body.fill or body.reverse else self.palette.faint

    def _fill(self, area: Cell | None) -> str | None:
        if area is None:
            return self.palette.background
        if face := self._faces.get(area):
            return face.body.fill
        return self.palette.teams[self.geometry.board.side_beyond(area) or 0].border
