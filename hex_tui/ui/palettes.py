"""Colours. Most are among xterm's 256, which is all that SSH usually gets."""

from functools import cache
from typing import NamedTuple

from hex_tui.engine import Colour
from hex_tui.ui.look import Depth, Look


class Ink(NamedTuple):
    """A colour is `#rrggbb`, an ANSI name, or None for whatever lies beneath."""

    colour: str | None = None
    fill: str | None = None
    bold: bool = False
    dim: bool = False
    reverse: bool = False
    underline: bool = False

    def strong(self) -> "Ink":
        return self._replace(bold=True, dim=False)

    def on(self, fill: str | None) -> "Ink":
        return self._replace(fill=fill)


class Team(NamedTuple):
    text: str | None
    stone: str | None
    letter: str | None
    chain: str | None
    border: str | None = None
    cursor: str | None = None


class Palette(NamedTuple):
    background: str | None
    raised: str | None
    text: Ink
    muted: Ink
    faint: Ink
    accent: Ink
    teams: tuple[Team, Team, Team]
    empty: tuple[str, str, str] | None = None
    heavy: str | None = None
    hover: str | None = None
    # Whether touching stones of one colour are told apart by slightly different tones.
    toned: bool = False

    def player(self, colour: Colour) -> Ink:
        return Ink(self.teams[colour].text)

    def stone(self, colour: Colour) -> Ink:
        team = self.teams[colour]
        if team.stone is None:
            return Ink(bold=True, reverse=colour is Colour.RED, underline=colour is Colour.GREEN)
        return Ink(team.letter, team.stone, bold=True)

    @property
    def selected(self) -> Ink:
        return Ink(self.accent.colour, bold=True, reverse=True)


_DARK = Palette(
    background="#121212",
    raised="#262626",
    text=Ink("#e4e4e4"),
    muted=Ink("#9e9e9e"),
    faint=Ink("#585858"),
    accent=Ink("#ffd75f"),
    teams=(
        Team("#ff5f5f", "#dc282e", "#ffffff", "#ffafaf", "#5f0000", "#af5f5f"),
        Team("#5fafff", "#0087d7", "#ffffff", "#afd7ff", "#002a66", "#5f87af"),
        Team("#5fd75f", "#009a2e", "#ffffff", "#afffaf", "#004d1f", "#5f875f"),
    ),
    empty=("#303030", "#3a3a3a", "#444444"),
    heavy="#5f5230",
    hover="#6c6c6c",
)
_LIGHT = Palette(
    background="#ffffff",
    raised="#eeeeee",
    text=Ink("#1c1c1c"),
    muted=Ink("#626262"),
    faint=Ink("#a8a8a8"),
    accent=Ink("#875f00"),
    teams=(
        Team("#d70000", "#dc282e", "#ffffff", "#870000", "#ffd7d7", "#ffafaf"),
        Team("#005fd7", "#0072d7", "#ffffff", "#000087", "#bfdfff", "#afd7ff"),
        Team("#008700", "#00873a", "#ffffff", "#005f00", "#d7ffd7", "#afffaf"),
    ),
    empty=("#e4e4e4", "#dadada", "#d0d0d0"),
    heavy="#ffd787",
    hover="#b2b2b2",
)
# Orange, blue and white differ in lightness as well as in hue.
_COLOUR_BLIND = _DARK._replace(
    accent=Ink("#ffffaf"),
    teams=(
        Team("#ffaf00", "#ff8700", "#000000", "#ffd7af", "#7a4400", "#875f00"),
        Team("#5fafff", "#005fd7", "#ffffff", "#afd7ff", "#002a66", "#5f87af"),
        Team("#d7ffd7", "#afd7af", "#000000", "#ffffff", "#4a5f4a", "#5f875f"),
    ),
    heavy="#5f4a5f",
)
_SIXTEEN = Palette(
    background=None,
    raised=None,
    text=Ink(),
    muted=Ink(),
    faint=Ink("bright_black"),
    accent=Ink("yellow"),
    teams=(
        Team("bright_red", "red", "bright_white", "bright_yellow"),
        Team("bright_blue", "blue", "bright_white", "bright_cyan"),
        Team("bright_green", "green", "black", "bright_green"),
    ),
)
_SIXTEEN_LIGHT = _SIXTEEN._replace(
    accent=Ink("magenta"),
    teams=(
        Team("red", "red", "bright_white", "bright_yellow"),
        Team("blue", "blue", "bright_white", "bright_cyan"),
        Team("green", "green", "black", "bright_green"),
    ),
)
_SIXTEEN_COLOUR_BLIND = _SIXTEEN._replace(
    accent=Ink("bright_magenta"),
    teams=(
        Team("bright_yellow", "yellow", "black", "bright_yellow"),
        _SIXTEEN.teams[1],
        Team("bright_white", "white", "black", "bright_white"),
    ),
)
_NO_TEAM = Team(None, None, None, None)
_PLAIN = Palette(None, None, Ink(), Ink(), Ink(dim=True), Ink(bold=True), (_NO_TEAM,) * 3)

_BY_NAME = {
    "dark": (_DARK, _SIXTEEN),
    "light": (_LIGHT, _SIXTEEN_LIGHT),
    "colour-blind": (_COLOUR_BLIND, _SIXTEEN_COLOUR_BLIND),
}


@cache
def palette_for(look: Look) -> Palette:
    if look.depth is Depth.NONE:
        return _PLAIN
    rich, sixteen = _BY_NAME[look.palette]
    return sixteen if look.depth is Depth.SIXTEEN else rich._replace(toned=look.depth is Depth.TRUE)


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


@cache
def shaded(colour: str, factor: float) -> str:
    return "#" + bytes(round(channel * factor) for channel in _channels(colour)).hex()


def is_light(colour: str) -> bool:
    return not colour.startswith("#") or sum(_channels(colour)) > 450
