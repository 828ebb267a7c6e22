"""Results against the computer's levels, and the level that should give an even game."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from hex_tui.ai.levels import TOP_LEVEL

# The log odds that one level is worth. Between the levels themselves it is about 2; a person's
# play varies more than theirs.
LEVEL_STEP = 1.5
# A player is first taken to be near this level, give or take the spread.
USUAL_STRENGTH, STRENGTH_SPREAD = 2.5, 2.0
# People improve, so a game counts half as much once this many more have been played.
HALF_LIFE_GAMES = 15
OTHER_SIZE_WEIGHT = 0.3
# A longer history than this is shown by months.
MOST_WEEKS = 12
_STRENGTHS = [tenths / 10 for tenths in range(-10, 10 * TOP_LEVEL + 21)]


class Result(NamedTuple):
    """A finished game of standard Hex against one level. `won` is the person's."""

    date: date
    level: int
    size: int
    won: bool


class Tally(NamedTuple):
    wins: int
    games: int


@dataclass(frozen=True, slots=True)
class Suggestion:
    """`chance` is the player's against `level`. `strength` is in levels: 3.5 lies between two."""

    level: int
    chance: float
    strength: float


@dataclass(frozen=True, slots=True)
class Period:
    """A week or a month: its results by level, and the player's strength at its end."""

    start: date
    label: str
    levels: dict[int, Tally]
    strength: float


def tallies(results: Iterable[Result]) -> dict[int, dict[int, Tally]]:
    """By size and then by level, both rising."""
    by_size = defaultdict(list)
    for result in results:
        by_size[result.size].append(result)
    return {size: _by_level(by_size[size]) for size in sorted(by_size)}


def periods(results: Iterable[Result], size: int | None = None) -> list[Period]:
    """The weeks or months that have games on this size, or on any, the earliest first."""
    history = _in_order(results)
    shown = [at for at, result in enumerate(history) if size in (None, result.size)]
    if not shown:
        return []
    by_month = history[shown[-1]].date - history[shown[0]].date > timedelta(weeks=MOST_WEEKS)
    groups = defaultdict(list)
    for at in shown:
        day = history[at].date
        groups[day.replace(day=1) if by_month else day - timedelta(day.weekday())].append(at)
    return [
        Period(
            start,
            f"{start:%b %Y}" if by_month else f"{start.day} {start:%b}",
            _by_level(history[at] for at in group),
            _strength(history[: group[-1] + 1], size),
        )
        for start, group in groups.items()
    ]


def even_level(results: Iterable[Result], size: int | None = None) -> Suggestion | None:
    """None before the first game. Give a day's games in the order of play."""
    history = _in_order(results)
    if not history:
        return None
    strength = _strength(history, size)
    level = min(TOP_LEVEL, max(1, round(strength)))
    return Suggestion(level, _chance(strength, level), strength)


def _in_order(results: Iterable[Result]) -> list[Result]:
    return sorted(results, key=lambda result: result.date)


def _by_level(results: Iterable[Result]) -> dict[int, Tally]:
    outcomes = defaultdict(list)
    for result in results:
        outcomes[result.level].append(result.won)
    return {level: Tally(sum(won), len(won)) for level, won in sorted(outcomes.items())}


def _chance(strength: float, level: int) -> float:
    return 1 / (1 + math.exp(LEVEL_STEP * (level - strength)))


def _strength(history: list[Result], size: int | None) -> float:
    """The mean of the strengths, each weighted by how well it explains the results."""
    weights: dict[tuple[int, bool], float] = defaultdict(float)
    for age, result in enumerate(reversed(history[-10 * HALF_LIFE_GAMES :])):
        share = 1.0 if size in (None, result.size) else OTHER_SIZE_WEIGHT
        weights[result.level, result.won] += share * 0.5 ** (age / HALF_LIFE_GAMES)

    def likelihood(strength: float) -> float:
        found = math.exp(-0.5 * ((strength - USUAL_STRENGTH) / STRENGTH_SPREAD) ** 2)
        for (level, won), weight in weights.items():
            chance = _chance(strength, level)
            found *= (chance if won else 1 - chance) ** weight
        return found

    likelihoods = list(map(likelihood, _STRENGTHS))
    return sum(s * weight for s, weight in zip(_STRENGTHS, likelihoods)) / sum(likelihoods)
