"""Each kind of deduction, held against exhaustive search on its own."""

import random

from hex_tui.engine import Cell, Colour, editing
from hex_tui.engine.board import rhombus
from hex_tui.solver.proofs import SCAN_LIMIT, ProofBook, Win
from hex_tui.solver.search import Search
from hex_tui.tactics.chains import is_linked, linked_gaps
from hex_tui.tactics.hsearch import side_to_side
from hex_tui.tactics.inferior import InferiorCells
from hex_tui.tactics.masks import half_turn
from hex_tui.tactics.stopping import never
from tests.helpers import cells
from tests.solver.exhaustive import mover_wins, random_position


def holds(board, colour, stones, win):
    """Whether the win stands when the rival has every cell outside it, and the move."""
    own = stones & win.region | win.key
    return not mover_wins(board, Colour(colour).rival, board.everything & ~win.region, own)


def test_filling_in_keeps_the_winner():
    chance, filled = random.Random(1), 0
    for _ in range(150):
        state = random_position(chance, 5, empty=8)
        board, mover = state.board, state.to_move
        stones, fills = InferiorCells(board).fill(*state.masks)
        filled += len(fills)
        before = mover_wins(board, mover, state.masks[mover], state.masks[mover.rival])
        assert mover_wins(board, mover, stones[mover], stones[mover.rival]) == before, state
    assert filled > 150


def test_a_second_row_stone_captures_the_two_cells_under_it():
    board = rhombus(7, 7)
    (red, blue), _ = InferiorCells(board).fill(board.bits[Cell.parse("c6")], 0)
    assert ([str(cell) for cell in board.cells_in(red)], blue) == (["c6", "b7", "c7"], 0)


def test_every_connection_holds():
    chance, checked = random.Random(2), 0
    for _ in range(80):
        state = random_position(chance, 5, empty=11)
        board, own = state.board, state.masks[state.to_move]
        for carrier, key in side_to_side(board, state.to_move, own, state.empty_mask, never):
            assert holds(board, state.to_move, own, Win(carrier | own, key)), state
            checked += 1
    assert checked > 100


def test_every_proof_of_a_search_holds_within_its_region():
    board = rhombus(5, 5)
    search, checked = Search(board, 10_000, None), 0
    chance = random.Random(4)
    for _ in range(400):
        state = random_position(chance, 5, empty=15)
        search.decide((*state.masks, state.to_move), never)
    for position, node in search.table.items():
        if node.winner is not None and (node.win.region & ~position[node.winner]).bit_count() < 11:
            assert holds(board, node.winner, position[node.winner], node.win), position
            checked += 1
    assert checked > 300


def test_the_index_finds_what_a_scan_finds_even_after_forgetting():
    chance, board = random.Random(3), rhombus(4, 4)

    def sparse():
        return chance.getrandbits(20) & chance.getrandbits(20) & board.everything

    book, patterns = ProofBook(board, capacity=4 * SCAN_LIMIT), []
    for _ in range(5 * SCAN_LIMIT):
        region = sparse()
        patterns.append((region, region & chance.getrandbits(20)))
        book.add(*patterns[-1])
    assert SCAN_LIMIT < len(book) < len(patterns)
    for _ in range(20):
        own = sparse()
        rival = sparse() & ~own
        expected = [
            Win(region, stones & ~own)
            for region, stones in patterns[-len(book) :]
            if not region & rival and (stones & ~own).bit_count() < 2
        ]
        assert sorted(book.wins(own, rival, limit=len(book))) == sorted(expected)


def test_a_half_turn_of_a_rectangle():
    board = rhombus(5, 3)
    assert half_turn(board, board.bits[Cell.parse("b1")]) == board.bits[Cell.parse("d3")]


def test_linked_sides_are_a_win_within_the_gaps():
    chance, found = random.Random(5), 0
    for _ in range(400):
        state = random_position(chance, 5, chance.randrange(12, 20))
        for colour in state.rules.colours:
            if gaps := linked_gaps(state, colour):
                own = state.masks[colour]
                rival = state.board.everything & ~own & ~gaps
                assert not mover_wins(state.board, colour.rival, rival, own)
                found += 1
    assert found > 30


def test_links_that_share_a_gap_are_no_chain():
    assert is_linked(editing.position(5, cells("c2 b4")), Colour.RED)
    assert not is_linked(editing.position(5, cells("c2 b4"), cells("b3")), Colour.RED)
    # Both bridges of d3 need c3.
    assert not is_linked(editing.position(5, cells("c2 d3 b4"), cells("b3 d4")), Colour.RED)
