from functools import cache

import pytest

from hex_tui.engine import VARIANTS, Cell, Colour, Concede, Ending, IllegalMove, new_game
from hex_tui.engine.paths import joins
from hex_tui.play.handle import SeatHandle
from hex_tui.play.match import Match
from hex_tui.records.tree import Record
from tests.helpers import cells, played, random_game


@pytest.fixture(params=[(name, size) for name in VARIANTS for size in (2, 3, 5)], ids=str)
def start(request):
    name, size = request.param
    return new_game(size, variant=name, seed=7 if VARIANTS[name].has_seed else None)


class TestContract:
    def test_games_end_with_exactly_one_winner(self, start):
        for seed in range(30):
            *before, end = random_game(start, seed)
            assert all(state.winner is None and state.to_move not in state.out for state in before)
            assert end.winner in end.rules.colours and end.winner not in end.out
            assert end.to_move is None and end.legal_moves() == []
            joined = [c for c in end.rules.colours if joins(end.board, c, end.masks[c])]
            assert len(joined) == (end.outcome.reason is Ending.CONNECTED)

    def test_exactly_the_offered_moves_are_legal(self, start):
        for state in random_game(start, 1):
            offered = state.legal_moves()
            for move in offered:
                assert state.play(move).moves_played == state.moves_played + 1
            for cell in set(state.board.cells) - set(offered):
                with pytest.raises(IllegalMove):
                    state.play(cell)

    def test_undo_and_redo_are_exact(self, start):
        states = random_game(start, 2)
        table = SeatHandle(Match(Record.starting_at(start)), start.seating)
        for state in states[1:]:
            table.play(state.last_move)
        for state in reversed(states[:-1]):
            table.undo()
            assert table.view.state == state
        for state in states[1:]:
            table.redo()
            assert table.view.state == state


@pytest.mark.parametrize("variant", ["reverse", "misere"])
@pytest.mark.parametrize(("size", "expected"), [(2, Colour.RED), (3, Colour.BLUE)])
def test_reverse_hex_by_exhaustive_search(variant, size, expected):
    @cache
    def winner(state):
        if state.outcome:
            return state.winner
        wins = any(winner(state.play(move)) is state.to_move for move in state.legal_moves())
        return state.to_move if wins else state.to_move.rival

    assert winner(new_game(size, variant=variant, swap=False)) is expected


def test_reverse_shows_the_losers_chain():
    outcome = played(new_game(2, variant="reverse"), "a1 b1 a2").outcome
    assert (outcome.winner, outcome.chain) == (Colour.BLUE, set(cells("a1 a2")))


def test_the_three_player_board_is_a_regular_hexagon():
    state = new_game(variant="three")
    assert len(state.board.cells) == 61 and not state.rules.swap
    assert [side.bit_count() for pair in state.board.sides for side in pair] == [5] * 6


def test_a_player_who_is_cut_off_is_skipped():
    state = played(new_game(2, variant="three"), "b1 a2")
    assert (state.out, state.to_move) == ((Colour.GREEN,), Colour.RED)


def test_the_last_of_three_wins_and_stones_stay():
    state = played(new_game(variant="three"), "e5").play(Concede(Colour.RED))
    assert (state.to_move, state.stones(Colour.RED)) == (Colour.BLUE, cells("e5"))
    assert state.play(Concede(Colour.BLUE, Ending.TIME)).winner is Colour.GREEN


@pytest.mark.parametrize("size", [7, 11, 19])
def test_weighted_layouts_favour_neither_colour(size):
    for seed in range(20):
        weights = new_game(size, variant="weighted", seed=seed).rules.weights
        assert abs(len(weights) - size * size / 6) <= 2 and set(weights.values()) <= {2, 3}
        for cell, weight in weights.items():
            assert weights[cell.mirrored()] == weight
            assert weights[Cell(size - 1 - cell.column, size - 1 - cell.row)] == weight


def test_a_heavy_cell_goes_to_whoever_fills_it_first():
    state = new_game(variant="weighted", seed=3, swap=False)
    cell = next(cell for cell, weight in state.rules.weights.items() if weight == 2)
    state = state.play(cell).play(cell)
    assert state.stone_at(cell) is None and state.marks_at(cell, Colour.BLUE) == 1
    state = state.play(cell)
    assert state.stone_at(cell) is Colour.RED and state.marks == ()


def test_the_winning_group_scores_its_weights():
    ends = [random_game(new_game(5, variant="weighted", seed=1), n)[-1] for n in range(20)]
    for end in ends:
        heavy = [w for cell, w in end.rules.weights.items() if cell in end.outcome.chain]
        assert end.outcome.points == 1 + sum(heavy)
    assert max(end.outcome.points for end in ends) > 1
