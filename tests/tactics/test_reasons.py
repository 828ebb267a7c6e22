import json

import pytest

from hex_tui.cli import main
from hex_tui.engine import Colour
from hex_tui.engine.editing import position
from hex_tui.tactics.explanation import explain
from hex_tui.tactics.merits import why_good
from hex_tui.tactics.mistakes import why_bad
from hex_tui.tactics.reasons import Kind
from hex_tui.tactics.stopping import never
from tests.helpers import cells, played

WALL = "a11 b11 c11 b10"


def after_blue(red, blue, last, size=11):
    return played(position(size, cells(red), cells(blue), Colour.BLUE), last)


BROKEN_BRIDGE = after_blue("e5 f6", "", "f5")


@pytest.mark.parametrize(
    ("state", "moves", "line", "kind", "words"),
    [
        (BROKEN_BRIDGE, "k1 e6", "e6", Kind.BRIDGE, "bridge from e5 to f6 open: Blue cuts at e6"),
        (BROKEN_BRIDGE, "k1 b9", "b9", Kind.LINE, "takes b9, which was the cell"),
        (BROKEN_BRIDGE, "k1 e6", "b9", Kind.LINE, "e6 was better"),
        (after_blue("d10", "b10 f10 e10 c10", "c11"), "k1 d11", "d11", Kind.TEMPLATE,
         "d10's edge template"),
        (after_blue("c2", "a5", "e1", 5), "a1 b4", "c3", Kind.MUST_PLAY,
         "Red had to play at d3 or b4"),
        (after_blue("b4 c4 d4 d5 a9 b9 c9 d8 d7", "e6", "g5"), "k1 d6", "d6", Kind.MISSED_WIN,
         "d6 would have connected Red's two sides"),
        (after_blue("e5 f5 d6 d7", "", "k1"), "e6 h8", "h8", Kind.DEAD, "e6 was a dead cell"),
        (after_blue("e5 f6", "", "k1"), "e6 c9", "c9", Kind.WASTED,
         "e5 was already connected to f6"),
        (after_blue("c10", "a11 b11 b10 h10", "c11"), "d10 f4", "d11", Kind.LADDER,
         "runs into Blue's stone at h10"),
        (after_blue("c5 d5 b7 c7", "c6", "k11"), "k1 b6", "b6", Kind.BLOCK,
         "connect c6 to the left side with b6"),
        (after_blue("c7", "c10", "c6"), "e9 j2", "d9", Kind.EMPTY_THREAT, "d9 stops it"),
        (after_blue("j1 j3 k3 l3 l4 j5 i6 k6 i8 j9", "j2 k2 l2 j4 k4 i5 g7 i7 h8", "h10", 13),
         "i2 d5", "k5", Kind.LINE, "d5 was better"),
        (after_blue("", "e5", "f6"), "f5 c9", "e6", Kind.INTRUSION, "cannot cut"),
    ],
)  # fmt: skip
def test_a_cause_is_named_if_the_better_move_answers_it_and_the_refutation_uses_it(
    state, moves, line, kind, words
):
    move, better = cells(moves)
    reason = why_bad(state, move, [better], [cells(line)])
    assert reason.kind is kind and words in reason.text, reason
    assert bool(reason.cells) is (kind is not Kind.LINE)
    played(state.play(move), " ".join(map(str, reason.line)))


def test_a_hint_says_what_the_move_does():
    state, (saving, far) = BROKEN_BRIDGE, cells("e6 i6")
    assert "It connects" in why_good(state, saving).text and why_good(state, far) is None


@pytest.mark.parametrize(
    ("red", "blue", "words"),
    [
        ("c10 h10", WALL, "second-row ladder from c10 runs to Red's escape at h10"),
        ("c10", f"{WALL} h10", "second-row ladder from c10 runs into Blue's stone at h10"),
        (
            "c9 h10",
            "a10 b10 c10 b9 d8 e8 f8 g8 h8",
            "third-row ladder from c9 runs to Red's escape",
        ),
    ],
)
def test_a_ladder_is_followed_to_its_end(red, blue, words):
    found = explain(position(11, cells(red), cells(blue)), cells(red)[0], never)
    assert words in " ".join(found.sentences)


@pytest.mark.parametrize(
    ("stone", "row", "count"), [("g12", 2, 2), ("g11", 3, 8), ("g10", 4, 19), ("h9", 5, 34)]
)
def test_a_lone_stone_has_its_template_up_to_the_fifth_row(stone, row, count):
    [link] = explain(position(13, cells(stone)), stop=never).links
    assert (str(link.target), link.template_row, len(link.cells), link.key) == (
        "bottom",
        row,
        count,
        None,
    )


def test_explain_prints_json_and_keeps_one_group(capsys):
    assert main(["explain", "7x7 c2 a4 d3 g7", "--stone", "D3", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert list(found) == ["links", "must_play", "dead"]
    assert {link["from"] for link in found["links"]} == {"d3"}
    bridge = {"colour": "red", "from": "d3", "to": "c2", "cells": ["d2", "c3"], "key": None}
    assert bridge in found["links"]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["5x5 c3", "--stone", "a1"], 1, "no stone on a1"),
        (["5x5 c3", "--stone", "z9"], 1, "not on this board"),
        (["5x5 c3", "--stone", "?"], 2, "not a cell"),
        (["size: 4\nvariant: reverse\na1"], 1, "reverse variant"),
    ],
)
def test_explain_names_what_is_wrong(capsys, arguments, status, words):
    assert main(["explain", *arguments]) == status and words in capsys.readouterr().err


def test_out_of_time_it_gives_what_it_has():
    state = position(13, cells("g10 h8 d3"), cells("c7 e6"))
    hurried, whole = explain(state, stop=lambda: True), explain(state, stop=never)
    assert 0 < len(hurried.links) < len(whole.links)
