"""What each cell shows. Where there is no colour to go by, letters and brackets say it all."""

from collections.abc import Mapping
from enum import Enum, auto
from types import MappingProxyType
from typing import NamedTuple

from hex_tui.engine import Board, Cell, Colour, GameState
from hex_tui.ui.board.geometry import Kind, Scale
from hex_tui.ui.common.themes import Palette, ink_on

_SPARKLE = "#ffd75f"


class Ink(NamedTuple):
    colour: str | None = None
    fill: str | None = None
    attributes: str = ""


class Emphasis(Enum):
    PLAIN = auto()
    FAINT = auto()
    URGENT = auto()
    # A stone that is only imagined.
    GHOST = auto()
    # A wash of a player's colour, quiet enough to cover half of the board.
    TINTED = auto()
    # A move to choose, shaded by its worth.
    CANDIDATE = auto()


class Note(NamedTuple):
    """Up to three characters written on a cell, in a player's colour or else the accent."""

    text: str
    colour: Colour | None = None
    emphasis: Emphasis = Emphasis.PLAIN
    # Of a candidate: 0 for the best, up to 4.
    shade: int = 0


class Scene(NamedTuple):
    state: GameState
    cursor: Cell | None = None
    notes: Mapping[Cell, Note] = MappingProxyType({})
    # The part of a winning chain that a celebration is passing over.
    sparkling: frozenset[Cell] = frozenset()


class CellStyle(NamedTuple):
    """`glyphs` are (offset from the centre, character, ink), and `body` inks the rest.

    `outline` is the colour of the line between this cell and a neighbour of the same fill.
    """

    body: Ink
    glyphs: tuple[tuple[int, str, Ink], ...]
    outline: str | None = None


def landmarks(board: Board) -> frozenset[Cell]:
    """The centre, and on a large rhombus the 4-4 points."""
    cells = [board.centre] if board.columns % 2 and board.rows % 2 else []
    if min(board.columns, board.rows) >= 9 and not board.cut:
        cells += [Cell(c, r) for c in (3, board.columns - 4) for r in (3, board.rows - 4)]
    return frozenset(cells)


def _heavy_text(state: GameState, cell: Cell) -> str:
    red, blue = (state.marks_at(cell, colour) for colour in (Colour.RED, Colour.BLUE))
    return f"{' rR'[red]}{state.rules.weights[cell]}{' bB'[blue]}"


def _written_on(fill: str) -> Ink:
    return Ink(ink_on(fill), fill, "bold")


class CellStyler(NamedTuple):
    palette: Palette
    scale: Scale
    has_colour: bool
    landmarks: frozenset[Cell]
    is_tiled: bool = False

    def style(self, cell: Cell, scene: Scene) -> CellStyle:
        if self.scale.kind is Kind.FILLED:
            return self._hexagon(cell, scene)
        if self.scale.kind is Kind.THUMBNAIL:
            return CellStyle(self._hexagon(cell, scene).body, ())
        return self._character(cell, scene)

    def _fill_for(self, note: Note) -> Ink | None:
        palette = self.palette
        if note.emphasis in (Emphasis.PLAIN, Emphasis.FAINT):
            return None
        if not self.has_colour:
            is_loud = note.emphasis in (Emphasis.URGENT, Emphasis.CANDIDATE) and not note.shade
            return Ink(attributes="bold reverse" if is_loud else "bold")
        team = palette.teams[note.colour or 0]
        if note.emphasis is Emphasis.TINTED:
            return Ink(team.text if palette.is_dark else team.side, team.tint, "bold")
        fills = {Emphasis.URGENT: palette.accent, Emphasis.GHOST: team.ghost}
        return _written_on(fills.get(note.emphasis, palette.candidates[note.shade]))

    def _stone(self, cell: Cell, stone: Colour, scene: Scene) -> Ink:
        if not self.has_colour:
            return Ink(attributes=("bold reverse", "bold", "bold underline")[stone])
        team, outcome = self.palette.teams[stone], scene.state.outcome
        if cell in scene.sparkling:
            return _written_on(_SPARKLE)
        is_dimmed = outcome and outcome.chain and cell not in outcome.chain
        return _written_on(team.dimmed if is_dimmed else team.stone)

    def _note_colour(self, note: Note) -> str:
        if note.emphasis is Emphasis.FAINT:
            return self.palette.muted
        return self.palette.accent if note.colour is None else self.palette.teams[note.colour].text

    def _empty_fill(self, cell: Cell) -> str:
        palette = self.palette
        return palette.tiles[(cell.column - cell.row) % 3] if self.is_tiled else palette.empty

    def _cursor(self, mover: Colour | None) -> Ink:
        """Its writing says whose stone it would place. Bold would cost 20 bytes a move."""
        palette = self.palette
        if mover is None:
            return Ink(palette.background, palette.cursor)
        team = palette.teams[mover]
        return Ink(team.side if palette.is_dark else team.ghost, palette.cursor)

    def _hexagon(self, cell: Cell, scene: Scene) -> CellStyle:
        palette, state, note = self.palette, scene.state, scene.notes.get(cell)
        stone, weight = state.stone_at(cell), state.rules.weights.get(cell)
        is_last, outline = cell == state.last_cell, palette.grid
        if stone is not None:
            ink, outline = self._stone(cell, stone, scene), palette.teams[stone].side
            in_chain = state.outcome is not None and cell in state.outcome.chain
            mark = "★" if in_chain else "◆" if is_last else ""
            text = f"{stone.letter if palette.has_letters else ''}{weight or ''}{mark}"
        elif weight:
            ink, text = _written_on(palette.heavy), _heavy_text(state, cell) + "◆" * is_last
        else:
            ink = Ink(palette.grid, self._empty_fill(cell))
            text = "•" if cell in self.landmarks else ""
        if note:
            text = note.text
            if stone is None and (filled := self._fill_for(note)):
                # A line in the board's own tone would be lost on a dark tint.
                is_bright = palette.is_dark and note.emphasis is not Emphasis.TINTED
                ink, outline = filled, palette.empty if is_bright else palette.grid
            elif stone is None:
                ink = Ink(self._note_colour(note), ink.fill, "bold")
        if cell == scene.cursor and stone is None:
            ink, text = self._cursor(state.to_move), text if weight or note else str(cell)
        elif cell == scene.cursor and (len(text) < 3 or self.scale.width > 4):
            text = f"[{text:^2}]" if len(text) != 1 or self.scale.width == 4 else f"[{text}]"
        elif cell == scene.cursor:
            text = f"[{text[:3]}"
        glyphs = tuple(
            (at, character, ink)
            for at, character in enumerate(text, -(len(text) // 2))
            if at < self.scale.width // 2
        )
        return CellStyle(Ink(None, ink.fill), glyphs, None if self.is_tiled else outline)

    def _character(self, cell: Cell, scene: Scene) -> CellStyle:
        """A letter or a dot, and brackets on either side."""
        palette, state, note = self.palette, scene.state, scene.notes.get(cell)
        stone, weight = state.stone_at(cell), state.rules.weights.get(cell)
        on_slab = self.scale.kind is Kind.SLAB
        paper = palette.empty if on_slab else palette.background
        body = Ink(palette.grid if on_slab else palette.faint, paper)
        inks = [body] * 3
        if stone is not None:
            text, body = f" {stone.letter}{weight or ' '}", self._stone(cell, stone, scene)
            if on_slab and not (palette.has_letters or note or weight):
                text, body = " ◆ " if cell == state.last_cell else " ● ", Ink(body.fill, paper)
            inks = [body] * 3
        elif weight:
            text = _heavy_text(state, cell)
            colours = (palette.teams[0].text, palette.accent, palette.teams[1].text)
            inks = [Ink(colour, paper, "bold") for colour in colours]
        elif self.scale.kind is Kind.HONEYCOMB:
            text = " · " if cell in self.landmarks else "   "
        else:
            text = " + " if cell in self.landmarks else " · "
        if note:
            text = f"{note.text:^3}"
            if stone is None:
                inks = [self._fill_for(note) or Ink(self._note_colour(note), paper, "bold")] * 3
        glyphs = {at: (character, ink) for at, character, ink in zip((-1, 0, 1), text, inks)}
        if self.scale.width < 4:
            glyphs = {0: glyphs[0]}
            # A note may borrow the gap to the next cell.
            for at, character in enumerate(note.text[:2] if note else ""):
                glyphs[at] = (character, inks[1])

        def enclose(pair: str, colour: str) -> None:
            is_free = all(glyphs.get(at, " ")[0] == " " for at in (-1, 1))
            reach = 1 if is_free or self.scale.width < 4 else 2
            is_on_stone = stone is not None and self.scale.width > 2 * reach and not on_slab
            ink = body if is_on_stone else Ink(colour, paper, "bold")
            glyphs[-reach], glyphs[reach] = (pair[0], ink), (pair[1], ink)

        if state.outcome and cell in state.outcome.chain:
            if not on_slab or palette.has_letters:
                enclose("**", palette.text)
        elif cell == state.last_cell and "◆" not in text:
            enclose("()", palette.text)
        if cell == scene.cursor and on_slab and self.scale.width < 4:
            # Brackets would cover the numbers on either side.
            lit = self._cursor(state.to_move)
            lit = lit if stone is None else lit._replace(colour=palette.teams[stone].stone)
            glyphs |= {at: (glyphs[at][0], lit) for at in range(len(note.text[:2]) if note else 1)}
        elif cell == scene.cursor and note and note.text[1:] and self.scale.width < 4:
            glyphs[-1] = ("[", Ink(palette.text, paper, "bold"))
        elif cell == scene.cursor:
            mover = state.to_move
            enclose("[]", palette.text if mover is None else palette.teams[mover].text)
        return CellStyle(body, tuple((at, *glyph) for at, glyph in glyphs.items()))
