import random

import pytest
from sgfmill import sgf_grammar

from hex_tui.engine import Cell, Colour, Concede, Ending, HexError, new_game
from hex_tui.records.editor import CannotEdit, Editor
from hex_tui.records.markup import Judgement, Mark, Shape, judgement_of, marks_of
from hex_tui.records.reading import read_game
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.tree import Record, Special
from tests.helpers import cells

GAME = "(;GM[11]SZ[5]XX[kept]RE[W+Resign];B[c3]YY[too];W[b2](;B[d4];W[a1])(;B[e5]))"
C3, A5 = Cell.parse("c3"), Cell.parse("a5")


def editor_at(moves, text=GAME):
    record = read_game(text)
    record.current = record.root.end().path()[moves]
    return Editor(record)


def main_line(record):
    return " ".join(str(n.action) for n in record.root.end().path() if isinstance(n.action, Cell))


def test_a_known_move_is_followed_and_a_new_one_becomes_a_variation():
    editor = editor_at(0)
    editor.play(C3)
    assert editor.revision == 0
    editor.play(A5)
    assert editor.revision == 1 and main_line(editor.record) == "c3 b2 d4 a1"
    editor.promote()
    assert main_line(editor.record) == "c3 a5"
    assert "RE[" not in write_sgf(editor.record)


def test_deleting_lets_the_next_variation_become_the_main_line():
    editor = editor_at(3)
    editor.delete()
    assert main_line(editor.record) == "c3 b2 e5"
    with pytest.raises(CannotEdit):
        editor_at(0).delete()


def test_setting_up_after_moves_leaves_those_moves_alone():
    editor = editor_at(2)
    editor.toggle_stone(C3, Colour.RED)
    editor.toggle_stone(A5, Colour.BLUE)
    editor.change_mover()
    record = read_game(write_sgf(editor.record))
    state = record.root.end().path()[2].children[-1].state
    assert not state.stones(Colour.RED) and state.stones(Colour.BLUE) == cells("b2 a5")
    assert state.to_move is Colour.BLUE and main_line(record) == "c3 b2 d4 a1"


def test_marks_are_read_from_ranges_and_one_replaces_another():
    editor = editor_at(0, r"(;GM[11]SZ[5]TR[a1:b1][z9]LB[c3:x\]])")
    root = editor.record.root
    assert marks_of(root) == dict.fromkeys(cells("a1 b1"), Mark(Shape.TRIANGLE)) | {
        C3: Mark(Shape.LABEL, "x]")
    }
    editor.toggle_mark(Cell.parse("a1"), Mark(Shape.SQUARE))
    editor.toggle_mark(C3, None)
    assert root.extra == {"TR": ["b1", "z9"], "SQ": ["a1"]}


def test_details_and_a_result_survive_saving():
    editor = editor_at(1)
    on_time = Concede(Colour.BLUE, Ending.TIME)
    info = editor.info._replace(names=("Ann]", "Bo"), event="Cup: [1]", date="2026-01-02")
    editor.set_info(info._replace(concession=on_time))
    editor.toggle_judgement(Judgement.BAD)
    again = Editor(read_game(write_sgf(editor.record)))
    assert again.info == info._replace(concession=on_time)
    assert judgement_of(again.record.root.children[0]) is Judgement.BAD


def random_edit(editor, chance):
    record = editor.record
    record.current = chance.choice(list(record.root.walk()))
    cell, colour = chance.choice(record.root.state.board.cells), chance.choice(list(Colour)[:2])
    ending = chance.choice([None, Concede(colour, Ending.RESIGNED)])
    edits = [
        *[lambda: editor.play(cell)] * 4,
        lambda: editor.play(Special.PASS),
        lambda: editor.toggle_stone(cell, colour),
        lambda: editor.toggle_mark(cell, Mark(chance.choice(list(Shape)), "A")),
        lambda: editor.toggle_judgement(chance.choice(list(Judgement))),
        lambda: editor.set_comment(f"]{cell}\\"),
        lambda: editor.set_info(editor.info._replace(event=str(cell), concession=ending)),
        editor.delete,
        editor.promote,
        editor.change_mover,
        editor.clear_board,
    ]
    chance.choice(edits)()


def positions(record):
    return [(node.state.masks, node.state.to_move, node.comment) for node in record.root.walk()]


@pytest.mark.parametrize("seed", range(20))
def test_any_edits_read_back_the_same_and_can_be_undone_and_redone(seed):
    chance = random.Random(seed)
    record = read_game(GAME) if seed % 2 else Record.starting_at(new_game(3))
    editor, history = Editor(record), [write_sgf(record)]
    for _ in range(40):
        revision = editor.revision
        try:
            random_edit(editor, chance)
        except HexError:
            assert editor.revision == revision
        if editor.revision != revision:
            history.append(write_sgf(record))
            sgf_grammar.parse_sgf_game(history[-1].encode())
            assert positions(read_game(history[-1])) == positions(record), history[-1]
    assert len(history) > 10 and ("XX[kept]" in history[-1]) == bool(seed % 2)

    def saved_as(text):
        return positions(read_game(text)), read_game(text).root.extra

    for text in reversed(history[:-1]):
        editor.undo()
        assert saved_as(write_sgf(record)) == saved_as(text)
    assert not editor.can_undo
    for text in history[1:]:
        editor.redo()
        assert saved_as(write_sgf(record)) == saved_as(text)
