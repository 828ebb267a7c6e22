"""What a terminal can show, and how its user likes the board drawn."""

import sys
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

PALETTES = ("dark", "light", "colour-blind")
DRAWINGS = ("filled", "lines", "compact")


class Depth(IntEnum):
    NONE = 0
    SIXTEEN = 1
    INDEXED = 2
    TRUE = 3


class Look(NamedTuple):
    depth: Depth = Depth.TRUE
    ascii: bool = False
    palette: str = PALETTES[0]
    # The richest drawing wanted; a plainer one is used when it does not fit.
    drawing: str = DRAWINGS[0]
    turned: bool = False

    @property
    def can_fill(self) -> bool:
        return self.depth >= Depth.INDEXED and not self.ascii


def colour_depth(environment: Mapping[str, str]) -> Depth:
    term = environment.get("TERM", "").lower()
    if environment.get("NO_COLOR") or term.startswith("vt") or term.endswith(("-mono", "-m")):
        return Depth.NONE
    if environment.get("COLORTERM", "").lower() in ("truecolor", "24bit"):
        return Depth.TRUE
    modern = ("direct", "kitty", "alacritty", "ghostty", "wezterm", "foot")
    if any(name in term for name in modern) or "WT_SESSION" in environment:
        return Depth.TRUE
    return Depth.INDEXED if "256" in term else Depth.SIXTEEN


def locale_is_utf8(environment: Mapping[str, str]) -> bool:
    if sys.platform == "win32":
        return True
    character_type = environment.get("LC_CTYPE")
    # Under the C locale Python writes a UTF-8 LC_CTYPE into the environment by itself.
    coerced = character_type in ("C.UTF-8", "C.utf8", "UTF-8")
    if coerced and sys.flags.utf8_mode and "PYTHONUTF8" not in environment:
        character_type = None
    name = environment.get("LC_ALL") or character_type or environment.get("LANG", "")
    return "utf8" in name.lower().replace("-", "")
