from itertools import pairwise

import pytest

from hex_tui.engine import SWAP, Cell, Colour, Concede, new_game
from hex_tui.engine.editing import position
from hex_tui.learn.attempt import Attempt
from hex_tui.learn.catalogue import cells
from hex_tui.learn.steps import Kind, Step
from tests.solver.exhaustive import winning_moves

A1, B2, C3 = cells("a1 b2 c3")


def game():
    return Attempt(Step(Kind.PLAY, "Win.", position(3), pointed=frozenset({B2})))


def test_exactly_the_winning_moves_are_accepted():
    for cell in position(3).board.cells:
        attempt = game()
        feedback = attempt.play(cell)
        assert attempt.failed == (cell not in winning_moves(position(3)))
        assert feedback.frames[0].last_cell == cell
        assert feedback.frames[-1] is attempt.state


def test_a_wrong_move_is_refuted_to_the_end_and_can_be_taken_back():
    attempt = game()
    attempt.play(B2)
    before = attempt.state
    wrong = next(cell for cell in before.legal_moves() if cell not in winning_moves(before))
    feedback = attempt.play(wrong)
    assert f"Blue answers {feedback.frames[1].last_cell}" in feedback.message
    assert all(one.play(two.last_cell) == two for one, two in pairwise(feedback.frames))
    assert (attempt.state.winner, attempt.done, attempt.mistakes) == (Colour.BLUE, False, 1)
    assert attempt.play(A1).frames == ()
    attempt.retry()
    assert (attempt.state, attempt.failed) == (before, False)
    attempt.retry()
    assert (attempt.state, attempt.marked) == (position(3), {B2})


@pytest.mark.parametrize("move", [B2, Cell(9, 9), SWAP, Concede(Colour.RED), None])
def test_an_illegal_move_is_explained_and_is_no_mistake(move):
    attempt = game()
    attempt.play(B2)
    before = attempt.state
    assert attempt.play(move).message
    assert (attempt.state, attempt.mistakes) == (before, 0)


def test_a_hint_marks_a_winning_move_until_the_next_stone():
    attempt = game()
    message = attempt.hint().message
    (cell,) = attempt.marked
    assert cell in winning_moves(attempt.state)
    assert str(cell) in message
    attempt.play(cell)
    assert (attempt.marked, attempt.hints) == (frozenset(), 1)


def test_picking_needs_every_answer_and_places_no_stone():
    step = Step(Kind.PICK, "Pick.", position(3), answers=frozenset({A1, B2}), correction="No.")
    attempt = Attempt(step)
    assert attempt.play(C3).message == "Not c3. No."
    attempt.play(A1)
    attempt.play(A1)
    assert (attempt.marked, attempt.done, attempt.failed) == ({A1}, False, False)
    attempt.play(B2)
    assert (attempt.done, attempt.state) == (True, step.state)


@pytest.mark.parametrize(
    ("opening", "move", "right"),
    [(B2, SWAP, True), (B2, C3, False), (A1, SWAP, False), (A1, B2, True), (A1, C3, True)],
)
def test_the_swap_is_right_exactly_when_the_opening_wins(opening, move, right):
    attempt = Attempt(Step(Kind.SWAP, "Swap?", new_game(3).play(opening)))
    learner = attempt.state.seat_to_move
    attempt.play(move)
    assert (attempt.done, attempt.failed) == (right, not right)
    if not right:
        assert attempt.state.seat_of(attempt.state.winner) != learner


def test_each_fill_is_new_covers_the_board_and_names_its_winner():
    attempt, boards = Attempt(Step(Kind.FILL, "Watch.", position(5)), seed=1), set()
    assert not attempt.done
    for _ in range(5):
        feedback = attempt.play()
        assert (len(feedback.frames), attempt.state.empty_mask, attempt.done) == (25, 0, True)
        assert feedback.message.startswith(attempt.state.winner.label)
        boards.add(attempt.state.masks)
    assert len(boards) == 5
