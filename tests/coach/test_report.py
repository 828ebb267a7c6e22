from dataclasses import replace
from itertools import accumulate

import pytest

from hex_tui.ai.reports import Analysis, Candidate
from hex_tui.ai.review import Reviewer
from hex_tui.coach.cards import cards_from
from hex_tui.coach.kept import KeptReviews
from hex_tui.coach.report import game_report
from hex_tui.coach.topics import TOPICS
from hex_tui.engine import SWAP, Cell, Colour, Concede, Seat, new_game, parse_move
from hex_tui.engine.editing import position
from hex_tui.learn.catalogue import lessons
from hex_tui.learn.courses import puzzle_course
from hex_tui.tactics.reasons import Kind
from tests.helpers import played, random_game


def game(start, moves):
    return list(accumulate(moves.split(), played, initial=start))


def reviewed(states):
    return states, Reviewer().review(states)


def told(states, *opinions):
    """The review of analyses that hold a best move and the mover's chance."""
    analyses = [
        Analysis(state.to_move, chance, (Candidate(move, chance, (move,)),))
        for state, (name, chance) in zip(states, opinions, strict=True)
        for move in [parse_move(name)]
    ]
    return states, Reviewer().review(states, analyses=analyses)


@pytest.mark.parametrize(("moves", "better"), [("c3 a1", SWAP), ("a1 swap", Cell)])
def test_a_wrong_decision_about_the_swap(moves, better):
    moment = game_report(*reviewed(game(new_game(5), moves))).moments[-1]
    assert (moment.number, moment.seat, moment.point.reason.kind) == (2, Seat.TWO, Kind.SWAP)
    assert (moment.point.better.move == SWAP) is (better == SWAP)


@pytest.mark.parametrize(("stone", "blamed"), [(0.66, False), (0.8, False), (0.95, True)])
def test_a_swap_is_blamed_only_far_beyond_what_the_first_move_map_calls_fair(stone, blamed):
    states = game(new_game(), "a2 swap")[1:]
    assert bool(told(states, ("f6", stone), ("f6", stone))[1].turning_points) is blamed


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [(0.5, 0.2, "sure"), (0.5, 0.35, "unclear"), (0.5, 0.42, ""), (0.99, 0.8, ""), (0.004, 0, "")],
)
def test_a_move_is_blamed_only_when_its_loss_clears_the_doubt_and_matters(before, after, verdict):
    _, review = told(game(position(11), "a1"), ("f6", before), ("f6", 1 - after))
    found = {"sure": review.turning_points, "unclear": review.unclear}
    assert [name for name, points in found.items() if points] == ([verdict] if verdict else [])


def test_a_proof_that_reached_only_the_move_played_blames_nobody():
    states, (f6,) = game(position(11), "a1"), [Cell.parse("f6")]
    before = Analysis(Colour.RED, 0.6, (Candidate(f6, 0.6, (f6,)),))
    after = Analysis(Colour.BLUE, 1, (Candidate(f6, 1, (f6,), True),), Colour.BLUE, estimate=0.45)
    assert not Reviewer().review(states, analyses=[before, after]).turning_points


def test_a_game_lost_slowly_has_no_mistake():
    states = game(position(11), "a1 b1 c1 d1 e1 f1")
    red = [0.5, 0.42, 0.42, 0.34, 0.34, 0.26, 0.26]
    opinions = [("f6", 1 - chance if at % 2 else chance) for at, chance in enumerate(red)]
    assert not game_report(*told(states, *opinions)).moments


def test_accuracy_falls_with_the_losses_and_ignores_hopeless_moves():
    states = game(position(11), "a1 b1 c1 d1")
    opinions = ("a1", 0.5), ("f6", 0.5), ("c1", 0.65), ("d1", 0.35), ("f6", 0.65)
    accuracy = game_report(*told(states, *opinions)).accuracy
    assert accuracy[Seat.ONE] == 1 and accuracy[Seat.TWO] == pytest.approx(1 - 0.5 / 1.91)
    hopeless = game_report(*told(states[:2], ("f6", 0.01), ("f6", 0.99))).accuracy
    assert hopeless == {Seat.ONE: None, Seat.TWO: None}


def test_a_wild_game_gets_only_a_few_moments_and_the_learners_are_among_them():
    states = game(position(11), "a1 b1 c1 d1 e1 f1 g1 h1")
    states, review = told(states, *(("f6", 0.7 + n / 100) for n in range(9)))
    assert [moment.number for moment in game_report(states, review).moments] == [4, 5, 6, 7, 8]
    moments = game_report(states, review, [Seat.ONE]).moments
    assert [moment.number for moment in moments] == [1, 3, 5, 7, 8]


@pytest.mark.parametrize("variant", ["standard", "reverse", "three", "weighted"])
def test_every_variant_gets_a_report_that_repeats_and_is_kept_whole(variant, home):
    start = new_game(4, variant=variant, seed=1 if variant == "weighted" else None)
    states, review = reviewed(random_game(start, 2))
    report = game_report(states, review)
    assert set(report.accuracy) == set(states[0].seating)
    assert bool(report.caveat) is (variant != "standard")
    cards = [card for seat in report.accuracy for card in cards_from(states, review, seat)]
    assert bool(cards) is (variant == "standard")
    assert Reviewer().review(states) == review
    KeptReviews(home, "ours").keep(states, review)
    assert KeptReviews(home, "ours").find(states) == review
    assert KeptReviews(home, "theirs").find(states) is None
    assert KeptReviews(home, "ours").find(states[:-1]) is None


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"analyses": [3]}', b"\xff"])
def test_a_damaged_review_is_made_again(home, damage):
    kept, (states, review) = KeptReviews(home, ""), reviewed(game(position(3), "a1"))
    kept.keep(states, review)
    next(home.glob("reviews/*")).write_bytes(damage)
    assert kept.find(states) is None
    kept.keep(states, review)
    assert kept.find(states) == review


def test_games_without_moves():
    start = replace(new_game(5), last_cell=Cell(0, 0))
    for states in ([start], [start, start.play(Concede(Colour.RED))]):
        report = game_report(*reviewed(states))
        assert not report.moments and set(report.accuracy.values()) == {None}


def test_every_kind_of_mistake_leads_to_a_lesson_and_to_puzzles_that_exist():
    assert set(TOPICS) == set(Kind) - {Kind.LINE}
    assert {topic.lesson for topic in TOPICS.values()} <= {lesson.id for lesson in lessons()}
    assert all(puzzle_course(topic.puzzles).units for topic in TOPICS.values())
