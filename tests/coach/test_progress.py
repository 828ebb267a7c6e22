import random
from datetime import date, timedelta

import pytest

from hex_tui.coach.progress import Result, Tally, even_level, periods, tallies

MONDAY = date(2026, 3, 2)


def results(level, outcomes, size=11, day=0):
    return [Result(MONDAY + timedelta(day), level, size, each == "w") for each in outcomes]


def test_tallies_are_by_size_and_level():
    found = tallies(results(3, "wlw") + results(2, "w") + results(3, "l", size=9))
    assert found == {9: {3: Tally(0, 1)}, 11: {2: Tally(1, 1), 3: Tally(2, 3)}}
    assert list(found) == [9, 11] and list(found[11]) == [2, 3]


def test_periods_are_weeks_and_then_months():
    history = results(3, "ww", day=8) + results(2, "wl", day=1) + results(2, "l", 9, day=6)
    first, second = periods(history, 11)
    assert (first.label, first.levels, second.label) == ("2 Mar", {2: Tally(1, 2)}, "9 Mar")
    assert first.strength < second.strength == even_level(history, 11).strength
    months = periods(history + results(4, "w", day=200))
    assert [period.label for period in months] == ["Mar 2026", "Sep 2026"]
    assert months[0].levels[2] == Tally(1, 3)
    assert periods(history, 19) == [] and even_level([]) is None


@pytest.mark.parametrize(
    ("level", "outcomes", "wanted"),
    [
        (4, "wlwlwl", 4),
        (3, "wwww", 5),
        (1, "llll", 1),
        (8, "w" * 500, 8),
        (5, "l" * 9 + "wl" * 9, 5),
    ],
)
def test_the_even_level_follows_the_results(level, outcomes, wanted):
    assert even_level(results(level, outcomes)).level == wanted


def test_the_size_asked_about_counts_most():
    history = [r for _ in range(9) for r in results(4, "w", 9) + results(4, "l", 19)]
    assert even_level(history, 9).level > even_level(history, 19).level


@pytest.mark.parametrize("strength", range(1, 9))
def test_following_the_advice_finds_a_players_level(strength):
    chance, history = random.Random(strength), results(1, "w")
    for _ in range(25):
        level = even_level(history).level
        won = chance.random() < 1 / (1 + 9.0 ** (level - strength))
        history += results(level, "w" if won else "l")
    assert even_level(history).level == strength
