"""What each cell shows: letters and marks first, so that colour is never the only signal."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from hex_tui.engine import Cell, Colour, GameState
from hex_tui.ui.board.geometry import Kind, Scale
from hex_tui.ui.palettes import Ink, Palette, is_light, shaded

_TONES = (1.0, 0.92, 0.84)


class Note(NamedTuple):
    """Up to three characters written on a cell, in a player's colour or else the accent."""

    text: str
    colour: Colour | None = None
    urgent: bool = False


class Scene(NamedTuple):
    state: GameState
    cursor: Cell | None = None
    hover: Cell | None = None
    notes: Mapping[Cell, Note] = MappingProxyType({})


class Face(NamedTuple):
    """`glyphs` are (offset from the centre, character, ink); `body` inks the rest of the cell."""

    body: Ink
    glyphs: tuple[tuple[int, str, Ink], ...]


def _marks(state: GameState, cell: Cell, colour: Colour) -> str:
    return (" ", colour.letter.lower(), colour.letter)[state.marks_at(cell, colour)]


def face_of(cell: Cell, scene: Scene, palette: Palette, scale: Scale) -> Face:
    state = scene.state
    stone, note = state.stone_at(cell), scene.notes.get(cell)
    weight = state.rules.weights.get(cell)
    in_chain = state.outcome is not None and cell in state.outcome.chain
    if stone is not None:
        body = _stone_ink(cell, stone, in_chain, palette, scale)
        text, inks = f" {stone.letter}{weight or ' '}", [body] * 3
    else:
        body = _empty_ink(cell, bool(weight), cell == scene.hover, palette, scale)
        text, inks = "   " if scale.kind is Kind.LATTICE else " · ", [body] * 3
        if weight:
            text = f"{_marks(state, cell, Colour.RED)}{weight}{_marks(state, cell, Colour.BLUE)}"
            trio = (palette.player(Colour.RED), palette.accent, palette.player(Colour.BLUE))
            inks = [ink.strong().on(body.fill) for ink in trio]
    if note:
        text = f"{note.text:^3}"
        if stone is None:
            ink = palette.accent if note.colour is None else palette.player(note.colour)
            inks = [ink.strong().on(body.fill)._replace(reverse=note.urgent)] * 3
    glyphs = {at: (character, ink) for at, character, ink in zip((-1, 0, 1), text, inks)}
    if scale.width < 4:
        glyphs = {0: glyphs[0]}

    def enclose(pair: str, ink: Ink) -> None:
        free = all(glyphs.get(at, " ")[0] == " " for at in (-1, 1))
        reach = 1 if free or scale.width < 4 else 2
        on_body = scale.width > 2 * reach
        if not on_body and scale.kind is not Kind.FILLED:
            ink = palette.text.strong() if stone is not None else ink.on(None)
        glyphs[-reach], glyphs[reach] = (pair[0], ink), (pair[1], ink)

    if in_chain:
        enclose("**", body)
    elif cell == state.last_cell:
        enclose("()", body if stone is not None else palette.text.on(body.fill))
    if cell == scene.cursor:
        mover = state.to_move
        ink = (palette.text if mover is None else palette.player(mover)).strong()
        if stone is None and mover is not None and scale.kind is Kind.FILLED:
            ink = palette.text.strong().on(palette.teams[mover].cursor)
            glyphs = {at: (character, ink) for at, (character, _) in glyphs.items()}
            # Tinting the whole of a large hexagon would cost too many bytes a key.
            if scale.height <= 2:
                body = ink
        else:
            ink = body if stone is not None else ink.on(body.fill)
        enclose("[]", ink)
    return Face(body, tuple((at, character, ink) for at, (character, ink) in glyphs.items()))


def _tone(cell: Cell) -> int:
    """Three tones, such that no two neighbours share one."""
    return (cell.column - cell.row) % 3


def _stone_ink(cell: Cell, stone: Colour, in_chain: bool, palette: Palette, scale: Scale) -> Ink:
    ink, chain = palette.stone(stone), palette.teams[stone].chain
    if in_chain and chain:
        ink = Ink("#000000" if is_light(chain) else "#ffffff", chain, bold=True)
    if ink.fill and palette.toned and scale.kind is Kind.FILLED:
        ink = ink.on(shaded(ink.fill, _TONES[_tone(cell)]))
    return ink


def _empty_ink(cell: Cell, heavy: bool, hovered: bool, palette: Palette, scale: Scale) -> Ink:
    filled = scale.kind is Kind.FILLED and palette.empty is not None
    ink = palette.faint if filled or palette.background is None else palette.muted
    if hovered:
        return ink.on(palette.hover) if palette.hover else Ink(reverse=True, dim=True)
    if filled and palette.empty:
        return ink.on(palette.heavy if heavy else palette.empty[_tone(cell)])
    return ink
