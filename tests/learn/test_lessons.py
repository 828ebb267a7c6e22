"""Every claim that the lessons make, proved afresh."""

import re
import tomllib

import pytest

from hex_tui.engine import SWAP, Cell, Colour
from hex_tui.engine.editing import with_turn
from hex_tui.learn import Attempt, Kind, lessons
from hex_tui.learn.catalogue import cells, read_data
from hex_tui.solver import Solver
from tests.solver.exhaustive import mover_wins

ENTRIES = tomllib.loads(read_data("lessons.toml"))["lesson"]
STEPS = {
    f"{lesson.id}-{number}": (step, entry.get("claims", {}))
    for lesson, entries in zip(lessons(), ENTRIES, strict=True)
    for number, (step, entry) in enumerate(zip(lesson.steps, entries["step"], strict=True), 1)
}


def shared(step, one, other):
    board = step.state.board
    return set(board.neighbours(one)) & set(board.neighbours(other))


def is_bridge(step, one, other):
    return other not in one.around() and len(shared(step, one, other)) == 2


def winners_after(step, names):
    solver = Solver()
    return {solver.prove(step.state.play(cell)).winner for cell in cells(names)}


def wins_at_once(state):
    return {cell for cell in state.legal_moves() if state.play(cell).outcome}


def is_template(step, name):
    """Red's stone reaches the last row within the pointed cells, though Blue moves first."""
    board, stone = step.state.board, Cell.parse(name)
    red = board.mask(Cell(stone.column, row) for row in range(stone.row + 1))
    blue = board.everything & ~red & ~board.mask(step.pointed)
    return not mover_wins(board, Colour.BLUE, blue, red)


PROOFS = {
    "joined": lambda step, colour: step.state.winner is Colour[colour.upper()],
    "winner": lambda step, colour: Solver().prove(step.state).winner is Colour[colour.upper()],
    "winning": lambda step, names: Solver().solve(step.state).winning_moves == cells(names),
    "wins": lambda step, names: winners_after(step, names) == {step.state.to_move},
    "loses": lambda step, names: winners_after(step, names) == {step.state.to_move.rival},
    "threats": lambda step, names: (
        wins_at_once(with_turn(step.state, step.state.to_move.rival)) == set(cells(names))
    ),
    "touching": lambda step, name: (
        step.answers == set(step.state.board.neighbours(Cell.parse(name)))
    ),
    "shared": lambda step, names: step.answers == shared(step, *cells(names)),
    "bridges": lambda step, pairs: all(is_bridge(step, *cells(pair)) for pair in pairs),
    "bridged_to": lambda step, name: (
        step.answers == {c for c in step.state.board.cells if is_bridge(step, Cell.parse(name), c)}
    ),
    "template": is_template,
}


@pytest.mark.parametrize(
    ("name", "claim"), [(name, claim) for name, (_, claims) in STEPS.items() for claim in claims]
)
def test_claim(name, claim):
    step, claims = STEPS[name]
    assert PROOFS[claim](step, claims[claim])


@pytest.mark.parametrize("name", STEPS)
def test_a_step_fits_the_screen_and_names_only_its_own_cells(name):
    step, claims = STEPS[name]
    words = f"{step.text} {step.praise} {step.correction}"
    assert 0 < len(step.text) <= 280
    assert words.isascii() and words.isprintable()
    assert step.state.board.size <= 7
    named = map(Cell.parse, re.findall(r"\b[a-z]\d+\b", words))
    assert all(cell in step.state.board for cell in {*named, *step.pointed, *step.answers})
    assert claims or step.kind in (Kind.READ, Kind.FILL)


@pytest.mark.parametrize("name", STEPS)
def test_following_the_hints_completes_a_step(name):
    attempt = Attempt(STEPS[name][0], seed=1)
    for _ in attempt.state.board.cells:
        if not attempt.done:
            attempt.hint()
            attempt.play(min(attempt.marked - attempt.picked, default=SWAP))
    assert attempt.done
    assert attempt.mistakes == 0


def test_lessons_have_their_own_ids():
    assert len({lesson.id for lesson in lessons()}) == len(lessons()) >= 10
