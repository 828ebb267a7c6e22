from dataclasses import replace
from itertools import accumulate

import pytest

from hex_tui.ai.analyser import Analyser
from hex_tui.ai.reports import Analysis, Candidate
from hex_tui.ai.review import review
from hex_tui.ai.searchers import Searchers
from hex_tui.coach import Cause, cards_from, game_report
from hex_tui.engine import Cell, Colour, Concede, Seat, new_game, parse_move
from hex_tui.engine.editing import position
from tests.helpers import cells, played, random_game


def game(start, moves):
    return list(accumulate(moves.split(), played, initial=start))


def reviewed(states):
    """Up to 5x5 every position is proved, however slow the machine."""
    return states, review(Analyser(Searchers(1)), states, seconds=0.01)


def told(states, *opinions):
    """Analyses that hold a best move and the mover's chance."""
    return states, [
        Analysis(state.to_move, chance, (Candidate(parse_move(move), chance),))
        for state, (move, chance) in zip(states, opinions, strict=True)
    ]


@pytest.mark.parametrize(
    ("red", "blue", "moves", "cause", "named"),
    [
        ("c1 c2 b4 b5", "a3 d3 e2", "c3 e5", Cause.BROKEN_BRIDGE, "b4 c2 b3"),
        ("c1 c2 c3 c4", "a5 b4 d4 e4", "b5 e1", Cause.LOST_TEMPLATE, "c4 c5"),
    ],
)
def test_a_link_that_was_not_saved_is_named(red, blue, moves, cause, named):
    start = position(5, cells(red), cells(blue), Colour.BLUE)
    (moment,) = game_report(*reviewed(game(start, moves))).moments
    assert (moment.seat, moment.number, moment.reason.cause) == (Seat.ONE, 2, cause)
    assert moment.reason.cells == tuple(cells(named))
    assert all(name in moment.reason.text for name in named.split())


def test_a_link_is_not_blamed_when_the_better_move_lies_elsewhere():
    states = game(position(11, cells("c2 b4"), (), Colour.BLUE), "c3 k11")
    (moment,) = game_report(*told(states, ("c3", 0.5), ("f6", 0.5), ("f6", 0.9))).moments
    assert moment.reason is None and moment.text == moment.point.summary


def test_a_move_that_lets_the_rival_link_is_explained():
    states = game(position(5, cells("d2"), cells("a1"), Colour.BLUE), "a2")
    (moment,) = game_report(*told(states, ("c3", 0.5), ("c4", 0.99))).moments
    assert moment.reason.text == "a2 lets Red link both sides with c4."


@pytest.mark.parametrize(
    ("moves", "cause"), [("c3 a1", Cause.MISSED_SWAP), ("a1 swap", Cause.BAD_SWAP)]
)
def test_a_wrong_decision_about_the_swap(moves, cause):
    moment = game_report(*reviewed(game(new_game(5), moves))).moments[-1]
    assert (moment.number, moment.seat, moment.reason.cause) == (2, Seat.TWO, cause)


def test_a_proved_win_let_slip():
    (moment,) = game_report(*reviewed(game(position(5), "a1"))).moments
    assert moment.reason.cause is Cause.MISSED_WIN
    assert str(moment.point.better.move) in moment.reason.text


def test_accuracy_falls_with_the_losses_and_ignores_hopeless_moves():
    states = game(position(11), "a1 b1 c1 d1")
    opinions = ("a1", 0.5), ("f6", 0.5), ("c1", 0.65), ("d1", 0.35), ("f6", 0.65)
    accuracy = game_report(*told(states, *opinions)).accuracy
    assert accuracy[Seat.ONE] == 1 and accuracy[Seat.TWO] == pytest.approx(1 - 0.5 / 1.91)
    hopeless = game_report(*told(states[:2], ("f6", 0.01), ("f6", 0.99))).accuracy
    assert hopeless == {Seat.ONE: None, Seat.TWO: None}


def test_a_wild_game_gets_only_a_few_moments_in_order():
    states = game(position(11), "a1 b1 c1 d1 e1 f1 g1 h1")
    report = game_report(*told(states, *(("f6", 0.7 + n / 100) for n in range(9))))
    assert [moment.number for moment in report.moments] == [4, 5, 6, 7, 8]


@pytest.mark.parametrize("variant", ["standard", "reverse", "three", "weighted"])
def test_every_variant_gets_a_report_and_only_standard_hex_gets_cards(variant):
    start = new_game(4, variant=variant, seed=1 if variant == "weighted" else None)
    states, analyses = reviewed(random_game(start, 2))
    report = game_report(states, analyses)
    assert set(report.accuracy) == set(states[0].seating)
    assert bool(report.caveat) is (variant != "standard")
    cards = [card for seat in report.accuracy for card in cards_from(states, analyses, seat)]
    assert bool(cards) is (variant == "standard")


def test_games_without_moves():
    start = replace(new_game(5), last_cell=Cell(0, 0))
    for states in ([start], [start, start.play(Concede(Colour.RED))]):
        report = game_report(*reviewed(states))
        assert not report.moments and set(report.accuracy.values()) == {None}
