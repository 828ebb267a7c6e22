import random
from itertools import islice
from pathlib import Path

import pytest

from hex_tui.engine import Cell, Colour
from hex_tui.engine.editing import position
from hex_tui.learn.attempt import Attempt, is_large
from hex_tui.learn.catalogue import Puzzle, cells, puzzles
from hex_tui.learn.courses import course_lengths
from hex_tui.learn.steps import Kind, Step, identify
from hex_tui.learn.themes import Theme, themes_of
from hex_tui.puzzle_maker.__main__ import new_puzzles
from hex_tui.puzzle_maker.candidates import main_line
from hex_tui.puzzle_maker.grading import rating_of
from hex_tui.puzzle_maker.large import examine, games
from hex_tui.solver import Solver
from hex_tui.tactics.chains import is_linked
from tests.helpers import hinted_move


def start_of(puzzle):
    return puzzle.steps[0].state


SMALL = [puzzle for puzzle in puzzles() if not is_large(start_of(puzzle))]
LARGE = [puzzle for puzzle in puzzles() if is_large(start_of(puzzle)) and puzzle.tempting]
SAMPLE, LARGE_SAMPLE = random.Random(6).sample(SMALL, 16), random.Random(6).sample(LARGE, 5)


def test_the_set_is_large_and_varied():
    assert len({puzzle.id for puzzle in puzzles()}) == course_lengths()["puzzles"]
    sizes = [start_of(each).board.size for each in puzzles() if each.tempting]
    assert sum(size >= 5 for size in sizes) >= 2000 and set(sizes) >= set(range(5, 14))
    assert {theme for puzzle in LARGE for theme in puzzle.themes} == set(Theme)
    for puzzle in puzzles():
        assert len(puzzle.winning_moves) in (1, 2, 3)
        assert puzzle.tempting not in puzzle.winning_moves
        assert puzzle.id == identify(start_of(puzzle))


@pytest.mark.parametrize("puzzle", SAMPLE, ids=lambda puzzle: puzzle.id)
def test_a_puzzle_is_proved_afresh_and_can_be_played_out(puzzle):
    start = start_of(puzzle)
    assert Solver().solve(start).winning_moves == puzzle.winning_moves
    attempt = Attempt(puzzle.steps[0])
    attempt.play(puzzle.tempting or min(set(start.legal_moves()) - set(puzzle.winning_moves)))
    assert attempt.failed
    assert attempt.state.winner is start.to_move.rival
    attempt.retry()
    attempt.play(puzzle.winning_moves[-1])
    while not attempt.state.outcome:
        attempt.play(hinted_move(attempt))
    assert attempt.done
    assert attempt.state.winner is start.to_move


def test_released_puzzles_keep_the_ids_that_saved_progress_names():
    released = Path(__file__).with_name("released_ids.txt").read_text().split()
    assert len(released) == 240 and set(released) <= {puzzle.id for puzzle in puzzles()}


def test_hints_give_the_theme_then_the_area_then_the_move():
    for puzzle in SAMPLE[:5]:
        attempt = Attempt(puzzle.steps[0])
        assert puzzle.themes[0].value in attempt.hint().message and not attempt.marked
        attempt.hint()
        area = attempt.marked
        attempt.hint()
        assert len(area) >= 4 and attempt.marked <= area & set(puzzle.winning_moves)
        assert len(attempt.marked) == 1


def test_a_puzzle_that_the_levels_miss_is_rated_higher():
    rated = sorted(SAMPLE, key=lambda puzzle: puzzle.rating)
    easy, hard = (
        rating_of(
            start_of(each), each.winning_moves, main_line(start_of(each), each.winning_moves[0])
        )
        for each in (rated[0], rated[-1])
    )
    assert easy == pytest.approx(rated[0].rating, abs=50) and hard > easy + 400


@pytest.mark.parametrize("puzzle", LARGE_SAMPLE, ids=lambda puzzle: puzzle.id)
def test_a_large_puzzle_is_proved_afresh_and_ends_once_it_is_linked(puzzle):
    start, attempt = start_of(puzzle), Attempt(puzzle.steps[0])
    assert examine(start).winning == puzzle.winning_moves
    assert tuple(themes_of(start, main_line(start, puzzle.winning_moves[0]))) == puzzle.themes
    for cell in Solver().natural_moves(start)[:4]:
        assert attempt.play(cell).frames and attempt.failed is (cell not in puzzle.winning_moves)
        attempt.retry()
    while not attempt.done:
        assert attempt.play(hinted_move(attempt)).frames
    assert is_linked(attempt.state, start.to_move) and not attempt.state.outcome


def test_a_move_that_cannot_be_judged_quickly_is_handed_back(monkeypatch):
    monkeypatch.setattr("hex_tui.learn.attempt.JUDGE_NODES", 2)
    attempt = Attempt(Step(Kind.PLAY, "Win.", position(9)))
    assert "too open to prove" in attempt.play(Cell(4, 4)).message
    assert (attempt.state, attempt.failed, attempt.mistakes) == (position(9), False, 0)


@pytest.mark.parametrize(
    ("red", "blue", "line", "themes"),
    [
        ("b5 b6", "a7 b7", "c6 c7 d6 d7 e6", [Theme.LADDER, Theme.SOLID]),
        ("d3", "", "c5", [Theme.EDGE, Theme.BRIDGE]),
        ("", "d3 c5", "d4", [Theme.INTRUSION, Theme.BLOCK, Theme.LEAP]),
    ],
)
def test_themes_are_read_from_the_line(red, blue, line, themes):
    assert themes_of(position(7, cells(red), cells(blue)), cells(line)) == themes


def test_the_levels_games_follow_their_seed():
    assert next(games(5, 1)) == next(games(5, 1)) != next(games(5, 2))


def test_the_generator_follows_its_seed_and_its_answers_hold():
    entries, again, others = (list(islice(new_puzzles(4, seed), 2)) for seed in (3, 3, 4))
    assert entries == again != others
    for puzzle in map(Puzzle, entries):
        assert Solver().solve(start_of(puzzle)).winning_moves == puzzle.winning_moves


def test_a_turned_or_mirrored_position_is_the_same_puzzle():
    red, blue = cells("a1 c2"), cells("b3")
    name = identify(position(4, red, blue))
    assert identify(position(4, cells("d4 b3"), cells("c2"))) == name
    mirrored = position(4, map(Cell.mirrored, blue), map(Cell.mirrored, red), Colour.BLUE)
    assert identify(mirrored) == name
    assert identify(position(4, red, blue, Colour.BLUE)) != name
