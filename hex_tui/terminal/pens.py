"""Styles as one terminal can show them, and the shortest way from one to the next.

Rich cannot do this: a `Style` remembers the first colour depth that it was rendered for.
"""

import colorsys
from functools import lru_cache
from typing import NamedTuple

from rich.color import Color
from rich.style import Style

from hex_tui.terminal.capabilities import Depth

Rgb = tuple[int, int, int]

_CUBE = (0, 95, 135, 175, 215, 255)
_ATTRIBUTES = (("bold", "1"), ("dim", "2"), ("italic", "3"), ("underline", "4"))
# Red, yellow, green, cyan, blue and magenta, each up to a hue in degrees.
_HUES = ((20, 1), (70, 3), (165, 2), (195, 6), (265, 4), (330, 5), (360, 1))


class Pen(NamedTuple):
    """A terminal's graphic rendition (SGR). Both colours are kept as foreground codes."""

    attributes: str = ""
    foreground: str = "39"
    background: str = "39"
    reverse: bool = False


def _nearest_indexed(rgb: Rgb) -> tuple[int, bool]:
    """The nearest of xterm's 256 colours, and whether it is exact."""

    def distance(shown: list[int]) -> int:
        return sum((a - b) ** 2 for a, b in zip(shown, rgb))

    steps = [min(range(6), key=lambda step: abs(_CUBE[step] - channel)) for channel in rgb]
    grey = max(0, min(23, round((sum(rgb) / 3 - 8) / 10)))
    error, index = min(
        (distance([_CUBE[step] for step in steps]), 16 + 36 * steps[0] + 6 * steps[1] + steps[2]),
        (distance([8 + 10 * grey] * 3), 232 + grey),
    )
    return index, error == 0


def _nearest_of_sixteen(rgb: Rgb) -> int:
    """By hue: by distance, most colours of a theme would turn grey."""
    brightest = max(rgb)
    if brightest - min(rgb) < 60:
        return 30 if brightest < 72 else 90 if brightest < 136 else 37 if brightest < 216 else 97
    hue = 360 * colorsys.rgb_to_hsv(*rgb)[0]
    return (90 if brightest > 240 else 30) + next(code for limit, code in _HUES if hue <= limit)


@lru_cache(maxsize=1024)
def _code(colour: Color | None, depth: Depth) -> str:
    if colour is None or colour.is_default or depth is Depth.NONE:
        return "39"
    rgb = colour.get_truecolor()
    if depth is Depth.SIXTEEN:
        return str(_nearest_of_sixteen(rgb))
    index, exact = _nearest_indexed(rgb)
    return f"38;5;{index}" if exact or depth is Depth.INDEXED else "38;2;{};{};{}".format(*rgb)


def _is_bright(colour: Color | None) -> bool:
    return colour is not None and not colour.is_default and sum(colour.get_truecolor()) > 400


@lru_cache(maxsize=4096)
def pen_for(style: Style | None, depth: Depth) -> Pen:
    if style is None:
        return Pen()
    attributes = ";".join(code for name, code in _ATTRIBUTES if getattr(style, name))
    foreground, background = _code(style.color, depth), _code(style.bgcolor, depth)
    if depth is Depth.SIXTEEN and foreground == background and style.color != style.bgcolor:
        foreground = "90" if background in ("30", "37", "97") else "97"
    # Without colour, what a dark theme shows on a bright ground is shown in reverse video.
    is_lit = depth is Depth.NONE and _is_bright(style.bgcolor)
    return Pen(attributes, foreground, background, bool(style.reverse) or is_lit)


@lru_cache(maxsize=4096)
def sgr_sequence(old: Pen | None, new: Pen) -> str:
    """What changes one pen into another. `old` is None when the terminal's pen is unknown."""
    codes = []
    if old is None or (old.attributes and old.attributes != new.attributes):
        codes, old = ["0"], Pen()
    if new.attributes != old.attributes:
        codes.append(new.attributes)
    if new.reverse != old.reverse:
        codes.append("7" if new.reverse else "27")
    if new.foreground != old.foreground:
        codes.append(new.foreground)
    if new.background != old.background:
        codes.append(f"{int(new.background[:2]) + 10}{new.background[2:]}")
    return f"\x1b[{';'.join(codes)}m" if codes else ""
