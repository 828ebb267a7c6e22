import random
from itertools import count

import pytest

from hex_tui.engine import Cell, Colour, Concede, GameOver, InvalidRules, new_game
from hex_tui.engine.editing import position
from hex_tui.solver import Proof, Solution, Solver
from tests.solver.exhaustive import random_position, winning_moves


def cells(names):
    return tuple(Cell.parse(name) for name in names.split())


def after_polls(polls):
    calls = count()
    return lambda: next(calls) >= polls


@pytest.mark.parametrize("size", [3, 4, 5, 6, (2, 5), (5, 3), (4, 6)])
def test_agrees_with_exhaustive_search(size):
    chance, solver = random.Random(str(size)), Solver()
    for _ in range(40):
        state = random_position(chance, size, empty=chance.randint(4, 9))
        expected = winning_moves(state)
        winner = state.to_move if expected else state.to_move.rival
        assert solver.solve(state) == Solution(winner, expected), state
        assert solver.prove(state).move in (expected or (None,)), state


def test_the_5x5_openings():
    expected = cells("e1 b2 c2 d2 e2 b3 c3 d3 a4 b4 c4 d4 a5")
    assert Solver().solve(new_game(5)) == Solution(Colour.RED, expected)


@pytest.mark.parametrize(("size", "winner"), [((4, 5), Colour.BLUE), ((5, 4), Colour.RED)])
@pytest.mark.parametrize("mover", [Colour.RED, Colour.BLUE])
def test_the_nearer_sides_win_a_rectangle_whoever_starts(size, winner, mover):
    assert Solver().prove(position(size, to_move=mover)).winner is winner


def test_a_tiny_table_and_bad_priors_change_no_answer():
    chance = random.Random(5)

    def noise(state):
        return {cell: chance.random() ** 4 for cell in state.legal_moves()[::2]}

    cramped = Solver(noise, capacity=4)
    for _ in range(12):
        state = random_position(chance, 5, empty=21)
        assert cramped.solve(state) == Solver().solve(state), state
    assert len(cramped._search.table) <= 4
    assert all(len(book) <= 4 for book in cramped._search.books)


def test_interruptions_give_no_answer_and_spoil_nothing():
    solver, state = Solver(), new_game(5)
    answers = [solver.solve(state, after_polls(polls)) for polls in range(0, 300, 3)]
    assert answers[0] is None
    assert set(answers) == {None, Solver().solve(state)}


def test_the_largest_board_can_be_stopped():
    solver, state = Solver(), new_game(26)
    assert solver.solve(state, after_polls(20)) is None
    assert solver.prove(state, after_polls(20)) is None
    assert solver.best_defence(state, after_polls(0)) in state.legal_moves()


def test_natural_moves_lists_each_empty_cell_and_prefers_the_middle():
    state = new_game(5, swap=False).play(Cell.parse("a1"))
    ranked = Solver().natural_moves(state)
    assert sorted(ranked) == sorted(state.legal_moves())
    assert ranked.index(Cell.parse("c3")) < 3


def test_a_finished_game_has_a_winner_and_no_moves():
    state = new_game(5).play(Concede(Colour.RED))
    assert Solver().solve(state) == Solution(Colour.BLUE, ())
    assert Solver().prove(state) == Proof(Colour.BLUE, None)
    with pytest.raises(GameOver):
        Solver().best_defence(state)


@pytest.mark.parametrize("variant", ["reverse", "three", "weighted"])
def test_other_variants_are_refused(variant):
    with pytest.raises(InvalidRules):
        Solver().solve(new_game(4, variant=variant))


def test_a_proved_win_is_brought_home_against_any_defence():
    chance = random.Random(8)
    for game in range(30):
        solver, state = Solver(), random_position(chance, 6, empty=28)
        winner = solver.prove(state).winner
        while not state.outcome:
            if state.to_move is winner:
                state = state.play(solver.prove(state).move)
            elif game % 2:
                state = state.play(solver.best_defence(state))
            else:
                state = state.play(chance.choice(state.legal_moves()))
        assert state.winner is winner


def test_a_win_is_found_again_after_every_reply_even_with_no_table():
    start = position(6, cells("d3"), cells("c4"))
    judge = Solver()
    for reply in start.legal_moves():
        solver = Solver(capacity=1)
        state = start.play(solver.prove(start).move)
        if state.stone_at(reply) is None:
            state = state.play(reply)
            assert judge.prove(state.play(solver.prove(state).move)).winner is Colour.RED


def test_a_bridged_chain_is_finished_without_a_spare_move():
    solver, state = Solver(), position(5, cells("d2 c4"), cells("a1 e5"))
    for _ in range(2):
        state = state.play(solver.prove(state).move)
        state = state.play(solver.best_defence(state))
    assert state.play(solver.prove(state).move).winner is Colour.RED


def test_a_lost_player_still_blocks_a_win_in_one():
    state = position(5, cells("c1 c2 c3 b4 d3 d4"), cells("a5 b5 c5 a1"), Colour.BLUE)
    assert Solver().best_defence(state) == Cell.parse("d5")
