import random

import pytest

from hex_tui.engine import Cell, Colour
from hex_tui.engine.editing import position
from hex_tui.learn import Attempt, puzzles
from hex_tui.learn.catalogue import cells, puzzle_from
from hex_tui.learn.generate import generate, identify
from hex_tui.solver import Solver

SAMPLE = random.Random(6).sample(puzzles(), 16)


def test_the_set_is_large_varied_and_rising():
    assert len({puzzle.id for puzzle in puzzles()}) == len(puzzles()) >= 100
    assert {puzzle.step.state.board.size for puzzle in puzzles()} == {4, 5, 6, 7}
    levels = [puzzle.level for puzzle in puzzles()]
    assert levels == sorted(levels)
    assert set(levels) == {1, 2, 3, 4, 5}
    for puzzle in puzzles():
        assert len(puzzle.winning_moves) in (1, 2)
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
