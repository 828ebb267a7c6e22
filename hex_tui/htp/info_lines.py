"""Reads the lines of `kata-analyze` and `lz-analyze`."""

import contextlib
import re
from dataclasses import replace

from hex_tui.ai.reports import Analysis, Candidate, is_opening
from hex_tui.engine import SWAP, Cell, Colour, GameState, HexError
from hex_tui.htp.coordinates import Coordinates
from hex_tui.play.bot import PlayerFailed
from hex_tui.text import printable

# Each command, and the winrate that means a sure win in it.
SCALES = {"kata-analyze": 1, "lz-analyze": 10_000}

_MOST_CANDIDATES = 8
_LONGEST_VARIATION = 12
# A move that was barely looked at has no chance worth showing.
_LEAST_SHARE = 1 / 80


def _field(words: list[str], name: str) -> str:
    return words[words.index(name) + 1]


def _variation(state: GameState, names: list[str], coordinates: Coordinates) -> tuple[Cell, ...]:
    """As far as it is stones: a pass or another field may follow."""
    cells = []
    with contextlib.suppress(HexError):
        for name in names[:_LONGEST_VARIATION]:
            state = state.play(cell := coordinates.cell(name))
            cells.append(cell)
    return tuple(cells)


class Perspective:
    """Whose winrates an engine reports. KataHex's `reportAnalysisWinratesAs` may fix the side, and
    no command tells. But `lcb` errs against the mover, so it lies above a winrate of the rival's.
    """

    def __init__(self) -> None:
        self._is_the_rivals = dict.fromkeys(Colour, False)

    def is_the_rivals(self, mover: Colour, entries: list[list[str]]) -> bool:
        bounded = (words for words in entries if "lcb" in words)
        gap = sum(float(_field(each, "lcb")) - float(_field(each, "winrate")) for each in bounded)
        # In a decided position the gap may round to nothing, and earlier reports must tell.
        if gap:
            self._is_the_rivals[mover] = gap > 0
        return self._is_the_rivals[mover]


def _stones(
    line: str, scale: int, state: GameState, coordinates: Coordinates, perspective: Perspective
) -> Analysis:
    assert state.to_move is not None
    before, *entries = map(str.split, re.split(r"\binfo\b", line))
    if before or not entries:
        raise ValueError(line)
    is_for_the_rival = perspective.is_the_rivals(state.to_move, entries)
    found: list[tuple[float, float, float, Candidate | None]] = []
    for index, words in enumerate(entries):
        chance, name = float(_field(words, "winrate")) / scale, _field(words, "move")
        if not 0 <= chance <= 1:
            raise ValueError(line)
        if is_for_the_rival:
            chance = 1 - chance
        visits = float(_field(words, "visits")) if "visits" in words else 0
        candidate = None
        if name.lower() != "pass":
            state.play(cell := coordinates.cell(name))
            names = words[words.index("pv") + 1 :] if "pv" in words else []
            cells = _variation(state, names, coordinates)
            cells = cells if cells[:1] == (cell,) else (cell,)
            candidate = Candidate(cell, chance, cells, visits=int(visits))
        order = float(_field(words, "order")) if "order" in words else index
        found.append((order, visits, chance, candidate))
    found.sort(key=lambda entry: entry[0])
    stones = [(visits, candidate) for _, visits, _, candidate in found if candidate]
    shown = [each for visits, each in stones if visits >= _LEAST_SHARE * stones[0][0]]
    return Analysis(state.to_move, shown[0].chance if shown else found[0][2], tuple(shown))


def _under_swap_rule(analysis: Analysis, state: GameState) -> Analysis:
    """The engine judges the stones as if there were no swap."""
    candidates = list(analysis.candidates)
    if not candidates:
        return analysis
    if state.can_swap:
        swap = Candidate(SWAP, 1 - analysis.chance, (SWAP, *candidates[0].line))
        candidates.insert(0 if swap.chance > analysis.chance else 1, swap)
    elif is_opening(state):
        candidates = sorted((each.under_swap() for each in candidates), key=lambda c: -c.chance)
        analysis = replace(analysis, caveat="Rough: the engine does not look for fair openings")
    best = tuple(candidates[:_MOST_CANDIDATES])
    return replace(analysis, chance=best[0].chance, candidates=best)


def read_info(
    line: str, scale: int, state: GameState, coordinates: Coordinates, perspective: Perspective
) -> Analysis:
    """Raises `PlayerFailed`."""
    try:
        return _under_swap_rule(_stones(line, scale, state, coordinates, perspective), state)
    except HexError as error:
        raise PlayerFailed(f"the engine's analysis has an illegal move: {error}") from None
    except (ValueError, IndexError, OverflowError):
        quoted = printable(line[:60])
        raise PlayerFailed(f"the engine's analysis makes no sense: {quoted!r}") from None
