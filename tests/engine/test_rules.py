import copy
import dataclasses
import doctest
import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hex_tui.engine
from hex_tui.engine import (
    SWAP,
    Cell,
    CellOccupied,
    Colour,
    Concede,
    Ending,
    GameOver,
    InvalidRules,
    NotAMove,
    OffBoard,
    Seat,
    SwapNotAllowed,
    new_game,
)
from hex_tui.engine.editing import position
from hex_tui.engine.paths import gaps_on_best_paths, joins
from hex_tui.tactics.patterns import intrusions, patterns
from tests.helpers import cells, played, random_game


def test_the_example_in_the_package_runs():
    results = doctest.testmod(hex_tui.engine)
    assert results.attempted and not results.failed


def test_the_example_in_the_docs_runs():
    results = doctest.testfile("../../docs/dev/python-api.md")
    assert results.attempted and not results.failed


def test_which_cells_touch():
    assert set(new_game().board.neighbours(Cell.parse("c3"))) == set(cells("b3 d3 c2 c4 d2 b4"))


@given(st.integers(2, 26), st.integers(2, 26), st.randoms())
def test_growing_a_mask_agrees_with_neighbours(columns, rows, chance):
    board = new_game((columns, rows)).board
    cell = chance.choice(board.cells)
    assert set(board.cells_in(board.grow(board.bits[cell]))) == {cell, *board.neighbours(cell)}


@pytest.mark.parametrize(
    ("moves", "winner", "chain"),
    [
        ("c1 a1 b2 a2 a3", Colour.RED, "c1 b2 a3"),
        ("a1 a3 b1 b2 c3 c1", Colour.BLUE, "a3 b2 c1"),
        ("a1 c1 b2 c2 c3", None, ""),
    ],
)
def test_the_first_chain_wins(moves, winner, chain):
    state = played(new_game(3), moves)
    assert state.winner is winner
    assert (state.outcome.chain if state.outcome else set()) == set(cells(chain))


def test_a_swap_exchanges_colours_and_leaves_the_stone():
    state = played(new_game(), "c2 swap")
    assert state.stones(Colour.RED) == cells("c2")
    assert (state.to_move, state.seat_to_move) == (Colour.BLUE, Seat.ONE)
    assert state.colour_of(Seat.TWO) is Colour.RED


@pytest.mark.parametrize(
    ("swap", "moves", "move", "error"),
    [
        (True, "a1", Cell(0, 0), CellOccupied),
        (True, "", Cell(2, 0), OffBoard),
        (True, "", Cell(-1, 0), OffBoard),
        (True, "", SWAP, SwapNotAllowed),
        (True, "a1 swap", SWAP, SwapNotAllowed),
        (True, "a1 b1", SWAP, SwapNotAllowed),
        (False, "a1", SWAP, SwapNotAllowed),
        (True, "a1 b1 a2", Cell(1, 1), GameOver),
        (True, "", "a1", NotAMove),
    ],
)
def test_an_illegal_move_is_named_and_changes_nothing(swap, moves, move, error):
    state = played(new_game(2, swap=swap), moves)
    before = copy.deepcopy(state)
    with pytest.raises(error):
        state.play(move)
    assert state == before


@pytest.mark.parametrize("text", ["", "6f", "f0", "aa1", "f100", "é1", "f٣"])
def test_text_that_is_no_cell(text):
    with pytest.raises(NotAMove):
        Cell.parse(text)


@pytest.mark.parametrize(
    "options",
    [
        {"size": 1},
        {"size": 27},
        {"variant": "chess"},
        {"variant": "three", "size": 14},
        {"seed": 1},
        {"first": Seat.THREE},
    ],
)
def test_options_that_make_no_game(options):
    with pytest.raises(InvalidRules):
        new_game(**options)


def test_a_player_may_resign_out_of_turn():
    outcome = new_game().play(Concede(Colour.BLUE)).outcome
    assert (outcome.winner, outcome.reason) == (Colour.RED, Ending.RESIGNED)


@given(st.integers(2, 26), st.integers(2, 26), st.integers())
def test_a_full_board_has_exactly_one_winner(columns, rows, seed):
    board = new_game((columns, rows)).board
    red = random.Random(seed).getrandbits(board.everything.bit_length()) & board.everything
    assert joins(board, Colour.RED, red) != joins(board, Colour.BLUE, board.everything & ~red)


@given(st.integers(2, 6), st.integers())
def test_old_states_never_change(size, seed):
    chance, state, history = random.Random(seed), new_game(size), []
    while not state.outcome:
        history.append((state, pickle.dumps(state)))
        state = state.play(chance.choice(state.legal_moves()))
    assert all(old == pickle.loads(frozen) for old, frozen in history)
    with pytest.raises(dataclasses.FrozenInstanceError):
        state.to_move = Colour.RED


@pytest.mark.parametrize("size", [2, 5, 11])
def test_random_games_agree_with_openspiel(size):
    pyspiel = pytest.importorskip("pyspiel")
    game = pyspiel.load_game("hex", {"board_size": size})
    for seed in range(40):
        theirs = game.new_initial_state()
        for state in random_game(new_game(size, swap=False), seed)[1:]:
            theirs.apply_action(state.last_cell.row * size + state.last_cell.column)
            assert theirs.legal_actions() == [c.row * size + c.column for c in state.legal_moves()]
        assert theirs.returns()[state.winner] == 1


def test_best_paths_count_the_missing_stones():
    state = position(3, cells("b2"), cells("c1"))
    length, gaps = gaps_on_best_paths(state.board, Colour.RED, state.masks[0], state.empty_mask)
    assert (length, set(state.board.cells_in(gaps))) == (2, set(cells("b1 a3 b3")))


def test_bridges_and_edge_links_are_found():
    state = position(9, cells("c4 d5 g2 f7"))
    found = {(str(link.stone), str(link.other), len(link.gaps)) for link in patterns(state)}
    assert found == {("c4", "d5", 2), ("g2", "None", 2), ("f7", "None", 8)}


def test_an_intrusion_names_the_saving_cell():
    state = position(9, cells("c4 d5"), to_move=Colour.BLUE)
    assert [link.gaps for link in intrusions(played(state, "d4"))] == [tuple(cells("c5"))]
    assert intrusions(played(state, "e5")) == []
