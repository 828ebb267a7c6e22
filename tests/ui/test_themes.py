"""Everything on a board can be told apart and read, in every theme and in 256 colours too."""

import math
from itertools import combinations, pairwise

import pytest
from rich.color import Color as RichColor
from rich.style import Style
from textual.color import Color, rgb_to_lab

from hex_tui.ai.reports import Candidate
from hex_tui.engine import Cell, Colour, new_game
from hex_tui.storage.index.rows import NextMove
from hex_tui.terminal.capabilities import Depth
from hex_tui.terminal.pens import pen_for
from hex_tui.ui.board import overlays
from hex_tui.ui.board.cell_styles import CellStyler, Emphasis, Note, Scene
from hex_tui.ui.board.drawing import Drawing
from hex_tui.ui.board.geometry import Viewpoint
from hex_tui.ui.board.layout import FILLED, geometry_for
from hex_tui.ui.common.themes import PALETTES

EVERY_THEME = pytest.mark.parametrize("name", PALETTES)
BOTH_DEPTHS = pytest.mark.parametrize("depth", [Depth.TRUE, Depth.INDEXED])


def shown(colour, depth):
    code = pen_for(Style(color=colour), depth).foreground
    if code.startswith("38;5;"):
        return Color(*RichColor.from_ansi(int(code[5:])).get_truecolor())
    return Color.parse(colour)


def difference(first, second, depth):
    """CIE76, in which 2 is just noticeable."""
    return math.dist(*(rgb_to_lab(shown(colour, depth)) for colour in (first, second)))


def contrast(first, second, depth):
    """WCAG's ratio."""
    lightnesses = (rgb_to_lab(shown(colour, depth)).L for colour in (first, second))
    dark, light = sorted(((L + 16) / 116) ** 3 if L > 8 else L / 903.3 for L in lightnesses)
    return (light + 0.05) / (dark + 0.05)


def played(moves):
    state = new_game(3, swap=False)
    for name in moves.split():
        state = state.play(Cell.parse(name))
    return state


def inks(palette):
    """As the board really draws them."""
    styler, cell = CellStyler(palette, FILLED[-1], True, frozenset()), Cell.parse("a1")

    def ink(moves, note=Note("1"), cursor=None):  # noqa: B008
        return styler.style(cell, Scene(played(moves), cursor, {cell: note})).glyphs[0][2]

    found = {
        "empty": ink(""),
        "cursor": ink("", cursor=cell),
        "cursor for Blue": ink("b2", cursor=cell),
        "urgent": ink("", Note("*", emphasis=Emphasis.URGENT)),
        "Red stone": ink("a1"),
        "Blue stone": ink("b2 a1"),
        "Red dimmed": ink("a1 a3 c2 b3 b1 c3"),
        "Blue dimmed": ink("c1 a1 c2 a2 c3"),
    }
    for colour in (Colour.RED, Colour.BLUE):
        for emphasis in (Emphasis.GHOST, Emphasis.TINTED):
            found[f"{colour.label} {emphasis.name}"] = ink("", Note("1", colour, emphasis))
    return found | {f"shade {n}": ink("", Note("1", None, Emphasis.CANDIDATE, n)) for n in range(5)}


@EVERY_THEME
@BOTH_DEPTHS
def test_each_thing_has_a_look_of_its_own(name, depth):
    palette = PALETTES[name]
    fills = {what: ink.fill for what, ink in inks(palette).items() if what != "cursor for Blue"}
    fills |= {f"{colour.label} side": team.side for colour, team in zip(Colour, palette.teams)}
    fills |= {"Green stone": palette.teams[2].stone, "heavy": palette.heavy}
    alike = [
        (first, second)
        for first, second in combinations(fills, 2)
        if difference(fills[first], fills[second], depth) < 15
    ]
    assert not alike


@EVERY_THEME
@BOTH_DEPTHS
def test_what_is_written_can_be_read(name, depth):
    palette = PALETTES[name]
    pairs = {what: (ink.colour, ink.fill) for what, ink in inks(palette).items()}
    pairs |= {"grid": (palette.grid, palette.empty), "muted": (palette.muted, palette.background)}
    pairs |= {f"side {at}": ("#ffffff", team.side) for at, team in enumerate(palette.teams)}
    assert not {what for what, pair in pairs.items() if contrast(*pair, depth) < 3.5}
    assert all(difference(*pair, depth) > 5 for pair in pairwise(palette.tiles))


@pytest.mark.parametrize("scale", FILLED, ids=str)
@pytest.mark.parametrize("is_tiled", [False, True])
def test_neighbours_of_one_colour_are_parted_by_the_honeycomb_or_not_at_all(scale, is_tiled):
    state = played("")
    geometry = geometry_for(state.board, scale, Viewpoint(coordinates=False))
    drawing = Drawing(geometry, CellStyler(PALETTES["dark"], scale, True, frozenset(), is_tiled))
    notes = dict.fromkeys(state.board.cells, Note("", Colour.RED, Emphasis.GHOST))
    drawing.update(Scene(state, notes=notes))
    lines = (drawing.line(y, 0, geometry.width) for y in range(geometry.height))
    drawn = {character for line in lines for segment in line for character in segment.text}
    assert not drawn & set("─▔▏")
    assert any("\u2800" < character <= "\u28ff" for character in drawn) != is_tiled


def test_moves_are_shaded_by_value():
    cells = [Cell(column, 0) for column in range(5)]
    for chances in ((0.6, 0.58, 0.53, 0.45, 0.2), (0.16, 0.15, 0.12, 0.09, 0.04)):
        notes = overlays.candidate_notes(list(map(Candidate, cells, chances)))
        assert [note.shade for note in notes.values()] == [0, 1, 2, 3, 4]
    notes = overlays.explorer_notes(list(map(NextMove, cells, [100] * 5, range(66, 30, -8))), False)
    assert [note.shade for note in notes.values()] == [0, 1, 2, 3, 4]


def test_numbers_in_narrow_cells_do_not_run_together():
    texts = {"b1": "61", "a1": "58", "c1": "7", "d1": "44", "b2": "40"}
    notes = {Cell.parse(name): Note(text) for name, text in texts.items()}
    kept = [note.text for note in overlays.kept_apart(notes, is_turned=False).values()]
    assert kept == ["61", "•", "•", "44", "40"]
