"""Colours, for Textual's widgets and for the board.

The dark theme keeps to xterm's 256, which is all that SSH usually gets and is shortest to write.
"""

from typing import NamedTuple

from textual.theme import Theme

from hex_tui.engine import Colour
from hex_tui.terminal.capabilities import Depth


class Team(NamedTuple):
    text: str
    stone: str
    # Darker than a stone, so that it does not look playable. Also a dimmed stone.
    side: str
    cursor: str
    card: str
    letter: str = "#ffffff"


class Palette(NamedTuple):
    title: str
    background: str
    surface: str
    text: str
    muted: str
    accent: str
    teams: tuple[Team, Team, Team]
    # Three tones tell empty neighbours apart without lines.
    empty: tuple[str, str, str]
    faint: str
    heavy: str
    # The best move, a fair one and a poor one.
    candidates: tuple[str, str, str] = ("#5fd787", "#00875f", "#5f875f")
    is_dark: bool = True
    has_letters: bool = False


_DARK = Palette(
    "Dark", "#121212", "#262626", "#e4e4e4", "#9e9e9e", "#ffd75f",
    teams=(
        Team("#ff8787", "#ff5f5f", "#870000", "#ffd7d7", "#5f1a20"),
        Team("#5fafff", "#0087ff", "#005faf", "#afd7ff", "#14285f"),
        Team("#5fd75f", "#00af5f", "#005f00", "#d7ffd7", "#0c4a1c"),
    ),
    empty=("#3a3a3a", "#444444", "#4e4e4e"), faint="#808080", heavy="#875f00",
)  # fmt: skip
_LIGHT = Palette(
    "Light", "#ffffff", "#eeeeee", "#1c1c1c", "#626262", "#af5f00",
    teams=(
        Team("#d70000", "#e02828", "#870000", "#ffafaf", "#ffd7d7"),
        Team("#005fd7", "#0a7ae8", "#0028a0", "#87d7ff", "#cfe8ff"),
        Team("#008700", "#00a050", "#005f00", "#afffaf", "#d7ffd7"),
    ),
    empty=("#e4e4e4", "#dadada", "#d0d0d0"), faint="#8a8a8a", heavy="#ffd787",
    candidates=("#5fd787", "#afd7af", "#d7d7af"), is_dark=False,
)  # fmt: skip

PALETTES = {
    "dark": _DARK,
    "light": _LIGHT,
    # Orange, blue and white differ in lightness as well as in hue.
    "colour-blind": _DARK._replace(
        title="Colour-blind", accent="#ffffaf", heavy="#5f5f87", has_letters=True,
        teams=(
            Team("#ffaf00", "#ff8700", "#875f00", "#ffd7af", "#5f3a00", "#000000"),
            Team("#5fafff", "#005fff", "#00308a", "#afd7ff", "#14285f"),
            Team("#ffffff", "#eeeeee", "#767676", "#ffffff", "#444444", "#000000"),
        ),
        candidates=("#ffffaf", "#87875f", "#6c6c6c"),
    ),
    "midnight": _DARK._replace(
        title="Midnight", background="#0b1020", surface="#182038", text="#dde4f5",
        muted="#8f9bbd", accent="#ffcf70", empty=("#262f4a", "#2f3957", "#394465"),
        teams=(
            Team("#ff8fa3", "#f2506e", "#8f2140", "#ffd3dc", "#521a30"),
            Team("#6fd0ff", "#2fb4f5", "#145d8f", "#c8edff", "#123a5c"),
            Team("#7fe0a8", "#3cc57f", "#176b45", "#d2f7e2", "#124433"),
        ),
    ),
    "wood": _LIGHT._replace(
        title="Wood", background="#fbf3e2", surface="#efe0c2", text="#33261a", muted="#75614a",
        accent="#8a4b08", empty=("#f2d5a8", "#dfb887", "#d2a86e"), faint="#87613a",
        heavy="#fff3b0",
    ),
    "contrast": _DARK._replace(
        title="High contrast", background="#000000", surface="#1c1c1c", text="#ffffff",
        muted="#d0d0d0", accent="#ffff00", empty=("#262626", "#3a3a3a", "#4e4e4e"),
        teams=(
            Team("#ff8787", "#ff0000", "#af0000", "#ffffff", "#5f0000"),
            Team("#5fd7ff", "#00d7ff", "#005fd7", "#ffffff", "#00005f", "#000000"),
            Team("#00ff00", "#00ff00", "#008700", "#ffffff", "#005f00", "#000000"),
        ),
        faint="#bcbcbc", has_letters=True,
    ),
}  # fmt: skip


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
        "field": palette.empty[0],
        "field-style": "none" if depth >= Depth.INDEXED else "underline",
        "block-cursor-foreground": palette.background,
        "block-cursor-text-style": "bold",
        "scrollbar": palette.faint,
        "scrollbar-background": palette.surface,
    }
    for colour, team in zip(Colour, palette.teams):
        label = colour.name.lower()
        variables |= {label: team.text, f"{label}-card": team.card, f"{label}-side": team.side}
    return Theme(
        name, primary=palette.accent, accent=palette.accent, foreground=palette.text,
        background=palette.background, surface=palette.surface, panel=palette.surface,
        error=palette.teams[0].text, success=palette.teams[2].text, dark=palette.is_dark,
        variables=variables,
    )  # fmt: skip
