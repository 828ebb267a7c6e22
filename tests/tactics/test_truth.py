"""Whatever tactics claim is held against plain exhaustive search."""

import random
from functools import cache
from itertools import combinations, product

import pytest

from hex_tui.engine import Cell, Colour
from hex_tui.engine.editing import position
from hex_tui.engine.paths import flood, joins
from hex_tui.solver import Solver
from hex_tui.solver.find_templates import Prover
from hex_tui.tactics.connections import Connections, Side
from hex_tui.tactics.masks import bits_of
from hex_tui.tactics.position import Tactics
from hex_tui.tactics.templates import Template, edge_templates, placements
from tests.solver.exhaustive import mover_wins, random_position, winning_moves

SMALL_CARRIER = 12


def connects(board, own, start, goal, carrier, key=0):
    """Whether `start` reaches `goal` within the carrier, with the rival to move after the key."""

    def is_joined(stones):
        return bool(flood(board, start, stones) & goal)

    @cache
    def holds(stones, empty):
        if is_joined(stones):
            return True
        if not empty or not is_joined(stones | empty):
            return False
        return all(
            any(holds(stones | reply, empty ^ block ^ reply) for reply in bits_of(empty ^ block))
            for block in bits_of(empty)
        )

    return holds(own | key, carrier & ~key)


def link_holds(state, link):
    board, target = state.board, link.target
    goal = target.cells(board) if isinstance(target, Side) else board.bits[target]
    key = board.bits[link.key] if link.key else 0
    carrier, own = board.mask(link.cells), state.masks[link.colour]
    is_well_formed = not carrier & ~state.empty_mask and not key & ~carrier
    return is_well_formed and connects(board, own, board.bits[link.stone], goal, carrier, key)


@pytest.mark.parametrize(("size", "empty"), [(5, 14), (7, 30), ((8, 6), 32), (9, 55)])
def test_every_link_with_a_small_carrier_holds(size, empty):
    chance, checked = random.Random(empty), 0
    for _ in range(12):
        state = random_position(chance, size, empty)
        for link in Tactics(state).links():
            if len(link.cells) <= SMALL_CARRIER:
                assert link_holds(state, link), (state, link)
                checked += 1
    assert checked > 80


def test_the_check_itself_can_fail():
    state = position(7, [Cell.parse("d5")])
    link = Tactics(state).links()[0]
    assert link_holds(state, link)
    for gap in link.cells:
        fewer = tuple(cell for cell in link.cells if cell != gap)
        assert not link_holds(state, type(link)(link.colour, link.stone, link.target, fewer))


def test_no_winning_move_lies_outside_the_must_play_region_and_a_named_winner_wins():
    chance, forced, decided = random.Random(7), 0, 0
    for _ in range(150):
        state = random_position(chance, 5, empty=10)
        tactics, winning = Tactics(state), state.board.mask(winning_moves(state))
        if tactics.must_play:
            assert not winning & ~tactics.must_play, state
            forced += 1
        if tactics.winner is not None:
            assert (tactics.winner is state.to_move) == bool(winning), state
            decided += 1
    assert forced > 30 and decided > 100


def test_a_dead_cell_never_changes_the_winner_however_the_board_is_filled():
    chance, checked = random.Random(8), 0
    for _ in range(60):
        state = random_position(chance, 5, empty=9)
        for dead in bits_of(Tactics(state).dead):
            others = bits_of(state.empty_mask ^ dead)
            for taken in product((0, 1), repeat=len(others)):
                red = state.masks[0] | sum(bit for bit, is_red in zip(others, taken) if is_red)
                assert joins(state.board, 0, red) == joins(state.board, 0, red | dead), state
            checked += 1
    assert checked > 50


def test_captured_cells_are_as_good_as_stones():
    chance, checked = random.Random(9), 0
    for _ in range(200):
        state = random_position(chance, 5, empty=9)
        for colour in state.rules.colours:
            if captured := Tactics(state).captured(colour):
                own, rival = state.masks[colour], state.masks[colour.rival]
                wins = (
                    mover_wins(state.board, colour.rival, rival, s) for s in (own, own | captured)
                )
                assert len(set(wins)) == 1, state
                checked += 1
    assert checked > 50


def ladder_position(chance, row):
    """A red stone that Blue has just got under, and a few stones of either colour ahead."""
    head = Cell(2, 8 - row)
    walls = [Cell(column, head.row + 1) for column in range(3)] + [Cell(1, head.row)]
    ahead = [Cell(c, r) for c in range(4, 8) for r in range(head.row, 8)]
    first, second = chance.sample(ahead, 2)
    return position(8, [head, first], walls + [second] * chance.randrange(2))


@pytest.mark.parametrize("row", [2, 3, 4])
def test_a_ladder_can_be_played_out_and_its_escape_connects(row):
    chance, proved, unproved = random.Random(row), 0, 0
    for _ in range(40):
        state = ladder_position(chance, row)
        board, own = state.board, state.masks[Colour.RED]
        for ladder in Tactics(state).ladders(Colour.RED):
            assert not board.mask(ladder.moves) & ~state.empty_mask
            if ladder.link is None:
                unproved += 1
                continue
            proved += 1
            start, (carrier, key) = board.bits[ladder.head], ladder.link
            if carrier.bit_count() <= SMALL_CARRIER:
                assert connects(board, own, start, ladder.side.cells(board), carrier, key), state
            # With Red's stone joined to the top, the solver must find Red winning.
            assert wins_by_solver(state, ladder), state
    assert proved > 3 and unproved > 0


def wins_by_solver(state, ladder):
    board, (carrier, key) = state.board, ladder.link
    stem = board.mask(Cell(ladder.head.column, row) for row in range(ladder.head.row)) & ~carrier
    red = state.masks[Colour.RED] | stem | key
    blue = board.everything & ~red & ~carrier
    local = position(8, board.cells_in(red), board.cells_in(blue), Colour.BLUE)
    return Solver().prove(local).winner is Colour.RED


def test_the_shipped_templates_are_proved_again_and_cover_each_row():
    lone = {each.row for each in edge_templates() if len(each.stones) == 1}
    assert lone == {2, 3, 4, 5}
    provers = cache(lambda row, stones: Prover(row, stones, 20_000))
    fifth = [each for each in edge_templates() if each.row == 5 and len(each.stones) == 1]
    # The wider ones of the fifth row take too long for every run.
    for template in set(edge_templates()) - set(fifth[2:]):
        assert provers(template.row, len(template.stones)).prove(template.carrier), template
        assert Template.parse(template.diagram()) == template


def test_the_generator_finds_the_two_templates_of_the_third_row():
    assert [len(each.carrier) for each in Prover(3, 1, 1000).templates(widest=2)] == [8, 10]


@pytest.mark.parametrize("colour", [Colour.RED, Colour.BLUE])
def test_templates_lie_rightly_against_all_four_sides(colour):
    board, checked = position((8, 7)).board, set()
    for cell in board.cells:
        for side, row, stones, carrier in placements(board, colour, cell):
            if carrier.bit_count() <= 8:
                assert connects(board, stones, stones, board.sides[colour][side], carrier)
                checked.add((side, row))
    assert checked >= {(0, 2), (0, 3), (1, 2), (1, 3)}


@pytest.mark.parametrize("shape", ["d4 e4 d5 e5", "c5 d4 e4 d5 e5", "c4 d4 e4 c5 d5 e5"])
def test_every_interior_template_on_these_carriers_is_found(shape):
    """The first is the carrier of the trapezoid, the crescent and the span."""
    board = position(8).board
    carrier = board.mask(map(Cell.parse, shape.split()))
    ring = bits_of(board.grow(carrier) & ~carrier)
    arcs = {
        sum(part)
        for length in range(1, 5)
        for part in combinations(ring, length)
        if flood(board, part[0], sum(part)) == sum(part)
    }
    templates = 0
    for one, other in combinations(sorted(arcs), 2):
        if not board.grow(one) & other:
            holds = connects(board, one | other, one, other, carrier)
            assert Connections(board, Colour.RED, one | other, carrier).holds(one, other) is holds
            templates += holds
    assert templates > 10
