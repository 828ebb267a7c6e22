import hashlib
import random

import pytest

from hex_tui.engine import Cell, Colour
from hex_tui.engine.editing import position
from hex_tui.learn.attempt import Attempt
from hex_tui.learn.catalogue import cells, puzzle_from, puzzles
from hex_tui.learn.courses import course_lengths, puzzle_course
from hex_tui.learn.generate import generate, identify, main_line
from hex_tui.learn.harvest import examine, games
from hex_tui.learn.steps import Kind, Step
from hex_tui.learn.themes import Theme, themes_of
from hex_tui.solver import Solver
from hex_tui.tactics.chains import is_linked

SMALL, LARGE = puzzles()[:120], puzzles()[120:]
SAMPLE, LARGE_SAMPLE = random.Random(6).sample(SMALL, 16), random.Random(6).sample(LARGE, 5)


def test_the_set_is_large_varied_and_rising():
    assert len({puzzle.id for puzzle in puzzles()}) == len(puzzles()) >= 100
    assert {puzzle.step.state.board.size for puzzle in SMALL} == {4, 5, 6, 7}
    assert {puzzle.step.state.board.size for puzzle in LARGE} == {9, 11} and len(LARGE) >= 100
    assert {theme for puzzle in LARGE for theme in puzzle.themes} == set(Theme)
    assert len({unit.title for unit in puzzle_course().units}) == course_lengths()["puzzles"]
    levels = [puzzle.level for puzzle in puzzles()]
    assert levels == sorted(levels)
    assert set(levels) == set(range(1, 11))
    for puzzle in puzzles():
        assert len(puzzle.winning_moves) in (1, 2, 3)
        assert puzzle.id == identify(puzzle.step.state)


@pytest.mark.parametrize("puzzle", SAMPLE, ids=lambda puzzle: puzzle.id)
def test_a_puzzle_is_proved_afresh_and_can_be_played_out(puzzle):
    start = puzzle.step.state
    assert Solver().solve(start).winning_moves == puzzle.winning_moves
    attempt = Attempt(puzzle.step)
    attempt.play(next(cell for cell in start.legal_moves() if cell not in puzzle.winning_moves))
    assert attempt.failed
    assert attempt.state.winner is start.to_move.rival
    attempt.retry()
    attempt.play(puzzle.winning_moves[-1])
    while not attempt.state.outcome:
        attempt.hint()
        attempt.play(*attempt.marked)
    assert attempt.done
    assert attempt.state.winner is start.to_move


def test_released_puzzles_keep_the_ids_that_saved_progress_names():
    ids = " ".join(sorted(puzzle.id for puzzle in SMALL))
    assert hashlib.sha256(ids.encode()).hexdigest().startswith("1987c5a5448d")


@pytest.mark.parametrize("puzzle", LARGE_SAMPLE, ids=lambda puzzle: puzzle.id)
def test_a_large_puzzle_is_proved_afresh_and_ends_once_it_is_linked(puzzle):
    start, attempt = puzzle.step.state, Attempt(puzzle.step)
    assert examine(start).winning == puzzle.winning_moves
    assert tuple(themes_of(start, main_line(start, puzzle.winning_moves[0]))) == puzzle.themes
    for cell in Solver().natural_moves(start)[:4]:
        assert attempt.play(cell).frames and attempt.failed is (cell not in puzzle.winning_moves)
        attempt.retry()
    while not attempt.done:
        attempt.hint()
        assert attempt.play(*attempt.marked).frames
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
    entries = generate(3, {4: 3})
    assert len(entries) == 3
    assert entries == generate(3, {4: 3}) != generate(4, {4: 3})
    for puzzle in map(puzzle_from, entries):
        assert Solver().solve(puzzle.step.state).winning_moves == puzzle.winning_moves


def test_a_turned_or_mirrored_position_is_the_same_puzzle():
    red, blue = cells("a1 c2"), cells("b3")
    name = identify(position(4, red, blue))
    assert identify(position(4, cells("d4 b3"), cells("c2"))) == name
    mirrored = position(4, map(Cell.mirrored, blue), map(Cell.mirrored, red), Colour.BLUE)
    assert identify(mirrored) == name
    assert identify(position(4, red, blue, Colour.BLUE)) != name
