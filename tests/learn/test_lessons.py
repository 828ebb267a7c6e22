"""Every claim that the lessons make, proved afresh."""

import re
import tomllib
from itertools import product

import pytest

from hex_tui.engine import SWAP, Cell, Colour
from hex_tui.engine.editing import position, with_stones, with_turn
from hex_tui.engine.paths import joins
from hex_tui.learn.attempt import Attempt
from hex_tui.learn.catalogue import cells, lessons, read_data
from hex_tui.learn.steps import Kind
from hex_tui.solver import Solver
from tests.helpers import played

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


def winner(state):
    return Solver().prove(state).winner


def reaches_side(step, name, room):
    """Red's stone reaches the last row within these cells, though Blue moves first."""
    board, stone = step.state.board, Cell.parse(name)
    red = {Cell(stone.column, row) for row in range(stone.row + 1)}
    blue = set(board.cells) - red - room
    return winner(position(board.size, red, blue, Colour.BLUE)) is Colour.RED


def is_dead(state, cell):
    """However its neighbours are filled, each colour's are joined round it already."""
    board = state.board
    ring = [state.stone_at(n) if n in board else board.side_beyond(n) for n in cell.around()]
    fills = product(*(state.rules.colours if colour is None else [colour] for colour in ring))
    return all(sum(fill[at] is not fill[at - 1] for at in range(6)) <= 2 for fill in fills)


def cells_that_never_matter(state):
    board, fills = state.board, [state.masks[Colour.RED]]
    empty = board.cells_in(state.empty_mask)
    for cell in empty:
        fills += [fill | board.bits[cell] for fill in fills]
    wins = {fill for fill in fills if joins(board, Colour.RED, fill)}
    return {cell for cell in empty if all(win & ~board.bits[cell] in wins for win in wins)}


def are_captured(step, pairs):
    return all(
        is_dead(with_stones(step.state, {answer: Colour[colour.upper()]}), intruder)
        and step.answers in (set(), {intruder, answer})
        for colour, names in pairs.items()
        for intruder, answer in (cells(names), cells(names)[::-1])
    )


def red_wins_with(step, cell, stone):
    return winner(with_stones(step.state, {cell: stone})) is Colour.RED


def winners_of(step, lines):
    return {winner(played(step.state, line)) for line in lines}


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
    "template": lambda step, name: reaches_side(step, name, step.pointed),
    "tight": lambda step, name: (
        not any(reaches_side(step, name, step.pointed - {cell}) for cell in step.pointed)
    ),
    "winning_lines": lambda step, lines: winners_of(step, lines) == {step.state.to_move},
    "losing_lines": lambda step, lines: winners_of(step, lines) == {step.state.to_move.rival},
    "decisive": lambda step, name: not red_wins_with(step, Cell.parse(name), None),
    "escapes": lambda step, names: (
        step.answers == {cell for cell in cells(names) if red_wins_with(step, cell, Colour.RED)}
    ),
    "dead": lambda step, names: all(is_dead(step.state, cell) for cell in cells(names)),
    "only_dead": lambda step, names: (
        cells_that_never_matter(step.state) == set(cells(names)) == step.answers
    ),
    "captured": are_captured,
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
    assert step.state.board.size <= (11 if step.kind is Kind.READ else 7)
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


def test_released_lessons_keep_the_ids_that_saved_progress_names():
    released = "sides touch no-draws bridges templates centre swap distance two-threats ladders"
    assert {*released.split(), "history"} <= {lesson.id for lesson in lessons()}
