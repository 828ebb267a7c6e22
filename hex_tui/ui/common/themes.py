"""Colours, for Textual's widgets and for the board.

The dark theme keeps to xterm's 256, which is all that SSH usually gets and is shortest to write.
"""

from functools import cache
from typing import NamedTuple

from textual.color import Color, rgb_to_lab
from textual.theme import Theme

from hex_tui.engine import Colour
from hex_tui.terminal.capabilities import Depth


class Team(NamedTuple):
    text: str
    stone: str
    # Darker than a stone, so that it does not look playable.
    side: str
    # A stone outside the chain that ended the game, and one that is only imagined.
    dimmed: str
    ghost: str
    # Behind a player's card, and on the cells of an explanation.
    tint: str


class Palette(NamedTuple):
    """tests/ui/test_themes.py checks that no two things on a board look alike."""

    title: str
    background: str
    surface: str
    field: str
    text: str
    muted: str
    faint: str
    accent: str
    teams: tuple[Team, Team, Team]
    empty: str
    # The honeycomb's lines; and the tones that tell empty neighbours apart without them.
    grid: str
    tiles: tuple[str, str, str]
    heavy: str
    cursor: str
    # From the best move to the worst.
    candidates: tuple[str, str, str, str, str]
    is_dark: bool = True
    has_letters: bool = False


_DARK = Palette(
    "Dark", "#121212", "#262626", "#3a3a3a", "#e4e4e4", "#9e9e9e", "#808080", "#ffd75f",
    teams=(
        Team("#ff8787", "#ff5f5f", "#870000", "#af5f5f", "#ffafaf", "#5f0000"),
        Team("#5fafff", "#0087ff", "#005faf", "#5f87af", "#afd7ff", "#00005f"),
        Team("#5fd75f", "#00af5f", "#008700", "#5f875f", "#afffd7", "#005f00"),
    ),
    empty="#262626", grid="#af875f", tiles=("#303030", "#444444", "#585858"),
    heavy="#875f00", cursor="#ffffff",
    candidates=("#87ff5f", "#87d75f", "#87af5f", "#87875f", "#585858"),
)  # fmt: skip
_LIGHT = Palette(
    "Light", "#ffffff", "#eeeeee", "#dadada", "#1c1c1c", "#626262", "#8a8a8a", "#af5f00",
    teams=(
        Team("#d70000", "#e02828", "#870000", "#af8787", "#ff8787", "#ffd7d7"),
        Team("#005fd7", "#0a7ae8", "#0028a0", "#8787af", "#5fafff", "#afd7ff"),
        Team("#008700", "#00a050", "#005f00", "#87af87", "#5fd7af", "#afffd7"),
    ),
    empty="#eeeeee", grid="#585858", tiles=("#eeeeee", "#dadada", "#c6c6c6"),
    heavy="#ffd787", cursor="#303030",
    candidates=("#00d700", "#5fd75f", "#afd75f", "#d7d787", "#bcbcbc"), is_dark=False,
)  # fmt: skip

PALETTES = {
    "dark": _DARK,
    "light": _LIGHT,
    # Orange, blue and white differ in lightness as well as in hue.
    "colour-blind": _DARK._replace(
        title="Colour-blind", accent="#ffff5f", grid="#8a8a8a", heavy="#5f5f87", cursor="#ffd7ff",
        teams=(
            Team("#ffaf00", "#ff8700", "#875f00", "#af875f", "#ffd7af", "#5f0000"),
            Team("#5fafff", "#005fff", "#0000af", "#5f87af", "#afd7ff", "#00005f"),
            Team("#ffffff", "#ffffff", "#808080", "#a8a8a8", "#d0d0d0", "#444444"),
        ),
        candidates=("#afffff", "#00d7d7", "#008787", "#005f5f", "#4e4e4e"), has_letters=True,
    ),
    "midnight": _DARK._replace(
        title="Midnight", background="#0b1020", surface="#182038", field="#2f3957", text="#dde4f5",
        muted="#8f9bbd", accent="#ffcf70",
        teams=(
            Team("#ff8fa3", "#f2506e", "#9c1238", "#a8687c", "#ffb3c4", "#5a1024"),
            Team("#6fd0ff", "#2fb4f5", "#145da8", "#5a86a5", "#a8dcff", "#0c2f78"),
            Team("#7fe0a8", "#3cc57f", "#11804a", "#5f8f70", "#b4f5d0", "#0a5424"),
        ),
        empty="#182038", grid="#8790c8", tiles=("#222a44", "#343e5e", "#475378"),
    ),
    "wood": _LIGHT._replace(
        title="Wood", background="#fbf3e2", surface="#efe0c2", field="#f2d5a8", text="#33261a",
        muted="#75614a", faint="#87613a", accent="#702c00",
        empty="#e6bd80", grid="#3a3028", tiles=("#f2d5a8", "#dfb887", "#c89a60"), heavy="#ffff5f",
    ),
    "contrast": _DARK._replace(
        title="High contrast", background="#000000", surface="#1c1c1c", text="#ffffff",
        muted="#d0d0d0", faint="#bcbcbc", accent="#ffff00",
        teams=(
            Team("#ff8787", "#ff0000", "#af0000", "#af5f5f", "#ffafaf", "#5f0000"),
            Team("#5fd7ff", "#00d7ff", "#005fd7", "#5f87af", "#afd7ff", "#00005f"),
            Team("#00ff00", "#00d700", "#008700", "#5f875f", "#afffd7", "#005f00"),
        ),
        empty="#121212", grid="#ffffff", tiles=("#262626", "#444444", "#626262"), has_letters=True,
    ),
}  # fmt: skip


@cache
def ink_on(fill: str) -> str:
    """Black or white, whichever is easier to read on this colour."""
    return "#000000" if rgb_to_lab(Color.parse(fill)).L > 50 else "#ffffff"


def text_style(colour: Colour) -> str:
    """A player's colour, for use in `Content`."""
    return f"${colour.name.lower()}"


def palette_for(name: str, depth: Depth) -> Palette:
    """Without colour only a dark theme works: its highlights become reverse video."""
    return _DARK if depth is Depth.NONE else PALETTES[name]


def textual_theme(name: str, depth: Depth) -> Theme:
    palette = palette_for(name, depth)
    variables = {
        "muted": palette.muted,
        "faint": palette.faint,
        "field": palette.field,
        "heavy": palette.heavy,
        "heavy-text": ink_on(palette.heavy),
        "field-style": "none" if depth >= Depth.INDEXED else "underline",
        "block-cursor-foreground": palette.background,
        "block-cursor-text-style": "bold",
        "scrollbar": palette.faint,
        "scrollbar-background": palette.surface,
    }
    for colour, team in zip(Colour, palette.teams):
        label = colour.name.lower()
        variables |= {label: team.text, f"{label}-card": team.tint}
    return Theme(
        name, primary=palette.accent, accent=palette.accent, foreground=palette.text,
        background=palette.background, surface=palette.surface, panel=palette.surface,
        error=palette.teams[0].text, success=palette.teams[2].text, dark=palette.is_dark,
        variables=variables,
    )  # fmt: skip
