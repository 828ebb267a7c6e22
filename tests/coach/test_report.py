from dataclasses import replace
from itertools import accumulate

import pytest

from hex_tui.ai.reports import Analysis, Candidate
from hex_tui.ai.review import Reviewer
from hex_tui.coach.cards import cards_from
from hex_tui.coach.kept import KeptReviews
from hex_tui.coach.report import game_report, topic_for
from hex_tui.coach.topics import TOPICS
from hex_tui.engine import SWAP, Cell, Colour, Concede, Seat, new_game, parse_move
from hex_tui.engine.editing import position
from hex_tui.learn.catalogue import lessons, puzzles
from hex_tui.records.reading import read_game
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


@pytest.mark.parametrize(("stone", "blamed"), [(0.66, False), (0.78, False), (0.95, True)])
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


@pytest.mark.parametrize(("before", "after", "blamed"), [(0.68, 0.13, True), (0.16, 0.01, False)])
def test_the_words_go_to_a_great_fall_and_not_to_a_game_that_was_lost(before, after, blamed):
    states = game(replace(position(11), moves_played=30), "a1")
    opinions = zip(states, (before, 1 - after))
    f6 = Cell.parse("f6")
    analyses = [Analysis(s.to_move, p, (Candidate(f6, p, (f6,)),), doubt=3) for s, p in opinions]
    assert bool(Reviewer().review(states, analyses=analyses).turning_points) is blamed


@pytest.mark.parametrize(("stone", "blamed"), [(0.05, False), (0.001, True)])
def test_fair_means_nearest_to_even_for_a_network_that_sees_no_even_opening(stone, blamed):
    states, f6 = game(new_game(), "a2 swap")[1:], Cell.parse("f6")
    best = (Candidate(f6, 1 - stone, (f6,)),)
    analyses = [Analysis(Colour.BLUE, 1 - stone, best, fair=2.5) for _ in states]
    assert bool(Reviewer().review(states, analyses=analyses).turning_points) is blamed


def told_that_red(chance, moves):
    states = game(position(9), moves)
    return told(states, *(("i5", 1 - chance if at % 2 else chance) for at in range(len(states))))


PUSHES = "b8 a9 i1 b9 c8 c9 d8 d9 e8 e9"


@pytest.mark.parametrize(
    ("moves", "lesson", "indices"),
    [
        (PUSHES, "Moves 5 to 9 push a ladder that has no escape, and build Blue's", (4, 6, 8)),
        ("c2 h2 c3 h4 c4 h6 c5 h8", "Moves 3 to 7 creep one cell at a time", (2, 4, 6)),
    ],
)
def test_a_run_of_a_beginners_errors_is_one_lesson_even_in_a_lost_game(moves, lesson, indices):
    states, review = told_that_red(0.01, moves)
    assert not review.turning_points and tuple(review.reasons) == indices
    assert lesson in game_report(states, review).summary
    assert topic_for(states, review, Seat.ONE) and not topic_for(states, review, Seat.TWO)


@pytest.mark.parametrize(("chance", "moves"), [(0.9, PUSHES), (0.01, PUSHES.replace("i1", "h8"))])
def test_a_ladder_that_wins_or_has_an_escape_is_no_lesson(chance, moves):
    assert not told_that_red(chance, moves)[1].habits


@pytest.mark.parametrize(
    ("moves", "number", "words"),
    [
        ("13x13 a3 d7 g7 g6 f5 h6 e7 e8 f7 f10 i8 h11 g10 f11 i9 j10 f9 e10", 18, "h11 at g11"),
        ("11x11 c9 i4 e5 d8 g7 g6 h5 h6 f7 e6 f6 f5 g5 h3 g4 g3", 16, "to the top side"),
        ("11x11 k3 swap-pieces g8 h5 d6 d7 f6 f7 e7 e8 h4 d8 g6 g7 i6 h6 j4 i4 j3 j2 i3 i1 e3 g3"
         " f4 g4 g5 f5 e6", 29, "cuts i6 from g8 at h7"),
        ("13x13 a1 swap", 2, "too weak"),
    ],
)  # fmt: skip
def test_the_reason_in_a_real_game_names_the_place_of_the_fight(moves, number, words):
    # A review's budget grows with its length, and the longest game's point needs that of four.
    line = read_game(moves).root.end().path()[-4 if number > 20 else -2 :]
    *_, point = Reviewer().review([node.state for node in line]).turning_points
    assert words in point.reason.text


def test_a_wild_game_gets_only_a_few_moments_and_the_learners_are_among_them():
    states = game(position(11), "a1 b1 c1 d1 e1 f1 g1 h1")
    states, review = told(states, *(("f6", 0.7 + n / 100) for n in range(9)))
    assert [moment.number for moment in game_report(states, review).moments] == [4, 5, 6, 7, 8]
    moments = game_report(states, review, [Seat.ONE]).moments
    assert [moment.number for moment in moments] == [1, 3, 5, 7, 8]


def test_a_cell_that_is_missed_again_and_again_makes_one_card():
    states = game(position(11), "a1 b1 c1 d1 e1 f1 g1 h1")
    states, review = told(states, *(("e7" if n == 2 else "f6", 0.7 + n / 100) for n in range(9)))
    cards = cards_from(states, review, Seat.ONE)
    assert [f"{card.played} {card.better}" for card in cards] == ["c1 e7", "g1 f6"]


@pytest.mark.parametrize("variant", ["standard", "reverse", "three", "weighted"])
def test_every_variant_gets_a_report_that_repeats_and_is_kept_whole(variant, home):
    start = new_game(
        3 if variant == "three" else 4, variant=variant, seed=1 if variant == "weighted" else None
    )
    states, review = reviewed(random_game(start, 2))
    report = game_report(states, review)
    assert 2 <= report.summary.count(".") <= 3
    assert bool(report.caveat) is (variant != "standard")
    cards = [card for seat in start.seating for card in cards_from(states, review, seat)]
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
        assert not report.moments and report.summary


def test_every_kind_of_mistake_leads_to_a_lesson_and_to_puzzles_that_exist():
    assert set(TOPICS) == set(Kind) - {Kind.LINE}
    assert {topic.lesson for topic in TOPICS.values()} <= {lesson.id for lesson in lessons()}
    themes = {"", *(theme.value for puzzle in puzzles() for theme in puzzle.themes)}
    assert {topic.puzzles for topic in TOPICS.values()} <= themes


@pytest.mark.parametrize(
    ("moves", "indices"),
    [
        ("e5 e4 f4 f3 g3 g2 h2", [(1, 3, 5)]),
        ("e5 e6 g5 g6 c5 c6 a1", [(1, 3, 5)]),
        ("e5 f2 f4 f3", []),
    ],
)
def test_blocking_too_close_is_named_in_a_game_that_was_never_open(moves, indices):
    review = told_that_red(0.99, moves)[1]
    assert [h.indices for h in review.habits if h.reason.kind is Kind.CLOSE_BLOCK] == indices


def test_a_summary_agrees_with_its_report():
    swapped = game_report(*reviewed(game(new_game(5), "a1 swap"))).summary
    assert "when the second player swapped" in swapped
    assert "from the first stone" in game_report(*told_that_red(0.99, "e5 a1")).summary
