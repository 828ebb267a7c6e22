"""Each detector, where it must speak and where it must not.

Red is to move. In a diagram `b` is Blue's last stone. A case gives the move played, the better
line and the refutation, parted by slashes.
"""

import re
from dataclasses import replace
from functools import cache

import pytest

from hex_tui.engine import Cell, Colour
from hex_tui.engine.editing import position
from hex_tui.records.reading import read_game
from hex_tui.tactics import detectors
from hex_tui.tactics.detectors import DETECTORS
from hex_tui.tactics.mistakes import Mistake
from hex_tui.tactics.position import Tactics
from hex_tui.tactics.punishment import Punishment
from tests.helpers import cells, played


def drawn(diagram):
    rows = [line.split() for line in diagram.strip().splitlines()]
    signs = {Cell(x, y): sign for y, row in enumerate(rows) for x, sign in enumerate(row)}
    red, blue, last = ([c for c in signs if signs[c] in each] for each in ("R", "Bb", "b"))
    last = next(iter(last), None)
    return replace(position(len(rows), red, blue), last_cell=last, last_move=last)


BROKEN_BRIDGE = drawn("""
. . . . . . . . .
 . . . . . . . . .
  . . . . . . . . .
   . . . . R b . . .
    . . . . . R . . .
     . . . . . . . . .
      . . . . . . . . .
       . . . . . . . . .
        . . . . . . . . .
""")
SAFE_BRIDGE = drawn("""
. . . . . . . . .
 . . . . . . . . .
  . . . . . . . . .
   . . . . R . b . .
    . . . . . R . . .
     . . . . . . . . .
      . . . . . . . . .
       . . . . . . . . .
        . . . . . . . . .
""")
BLUES_BRIDGE = drawn("""
. . . . . . . . .
 . . . . . . . . .
  . . . . . . . . .
   . . . . B . . . .
    . . . . . b . . .
     . . . . . . . . .
      . . . . . . . . .
       . . . . . . . . .
        . . . . . . . . .
""")
ONE_STONE_EACH = drawn("""
. . . . . . . . .
 . . . . . . . . .
  . . R . . . . . .
   . . . . . . . . .
    . . . . . . . . .
     . . . . . b . . .
      . . . . . . . . .
       . . . . . . . . .
        . . . . . . . . .
""")
THREAT = drawn("""
. . . . b
 . . R . .
  . . . . .
   . . . . .
    B . . . .
""")
ONE_GAP = drawn("""
. . . . . .
 . . B . R .
  . . . . . .
   . . B . . .
    . . . . R .
     B R . . . .
""")
OPEN_ROAD = drawn("""
. . . . . .
 . . R . . .
  R . . . B .
   . . . . . .
    . . B . . .
     . . . . . .
""")
A_WIN = drawn("""
. . B . .
 B R R . .
  . . B B .
   . . . . .
    R . . . R
""")
CORNERED = drawn("""
. . B B .
 . . . R .
  . . B . B
   R . . . .
    R . . . R
""")
WALLED_IN = drawn("""
. . . . . . .
 . . . . . . .
  . . . R R . .
   . . R . . . .
    . . R . . . .
     . . . . . . .
      . . . . . . b
""")
NEARLY_DEAD = drawn("""
. . . . . . .
 . . . . . . .
  . . . B b . .
   . . B . . . .
    . . . . . . .
     . . . . . . .
      . . . . . . .
""")
NO_ESCAPE = drawn("""
. . . . . . . . .
 . . . . . . . . .
  . . . . . . . . .
   . . . . . . . . .
    . . . . . . . . .
     . . . . . . . . .
      . . . . . . . . .
       . B R . . . . B .
        B B b . . . . . .
""")
ESCAPE = drawn("""
. . . . . . . . .
 . . . . . . . . .
  . . . . . . . . .
   . . . . . . . . .
    . . . . . . . . .
     . . . . . . . . .
      . . . . . . . . .
       . B R . . . . R .
        B B b . . . . . .
""")
BLUES_LADDER = drawn("""
. . . . . R
 . . . . . .
  . . . B . .
   . . . . . .
    R . . . . .
     . . . B . .
""")
TOWARDS_THE_SIDE = drawn("""
. . . . . . . . .
 . . . . . . . . .
  . . . . . . . . .
   . . . . . . . . .
    . . . R . . . . .
     . . . R . . . . .
      . . B . B . . . .
       . . B . b . . . .
        . . . . . . . . .
""")
CORNER_PLAY = drawn("""
. . . . . . . . .
 . . . . . . . . .
  . . . . . . . . .
   . . . . . . . . .
    . . . . B . . . .
     . . . . . . . . .
      . . R . . . . . .
       . . . . . . . . .
        . b . . . . . . .
""")
# A group that Red does not need hangs by one cell.
SPARE_STONE = drawn("""
. . . . R . . . .
 . . . . R . . . .
  . B B . R . . . .
   B R . R R . . . .
    B B b . R . . . .
     . . . . . . . . .
      . . . . . . . . .
       . . . . . . . . .
        . . . . . . . . .
""")

SPEAKS = [
    (
        "ignored_threat",
        THREAT,
        "a1 / b4 / c3",
        "Red had to play at d3 or b4. After c3, Blue can no",
    ),
    ("dead_stone", WALLED_IN, "d4 / f5 / f5", "d4 was a dead cell"),
    ("needless_defence", SAFE_BRIDGE, "f4 / c7 / c7", "by a bridge, so there was no threat"),
    ("failed_ladder", NO_ESCAPE, "d8 / f4 / d9", "ladder that runs into Blue's stone at h8"),
    ("allowed_ladder", BLUES_LADDER, "f2 / e3 / e3", "After e3, Blue's ladder runs to"),
    ("decided_link", BROKEN_BRIDGE, "a9 / e5 / e5", "bridge from e4 to f5 open, and Blue cuts it"),
    ("decided_link", ONE_GAP, "e4 / e3 / e3", "at e3, and can no longer be stopped"),
    ("decided_link", BROKEN_BRIDGE, "a9 / h2 h3 e5 / e5", "h2 is answered, there is still time"),
    ("decided_link", ONE_GAP, "e4 / a1 f6 d3 / e3", "leaves time to guard it at d3"),
    ("missed_win", A_WIN, "b4 / b3 / d1", "After b3, Red could no longer have been stopped"),
    ("open_road", OPEN_ROAD, "c3 / a6 / a6", "After a6, Blue can no longer be stopped"),
    ("close_block", ONE_STONE_EACH, "e6 / c6 / e7", "too close: Blue steps round it at e7"),
    ("killed_stone", NEARLY_DEAD, "d4 / f6 / c5", "c5 kills d4"),
    ("failed_intrusion", BLUES_BRIDGE, "f4 / c7 / e5", "cannot cut e4 from f5"),
    ("blocked_attempt", CORNERED, "a2 / e1 / a3", "heads for a4, but Blue simply blocks"),
    ("delayed_link", BROKEN_BRIDGE, "a9 / e5 / b2 b1 e5", "Later, this leaves the bridge"),
    ("slow_move", ONE_STONE_EACH, "c4 / g3 / h8", "A bridge from c3 to b5 goes twice as far"),
    ("edge_stone", ONE_STONE_EACH, "i1 / d6 / h8", "A lone stone by the edge"),
    ("edge_stone", ONE_STONE_EACH, "g2 / c7 / h8", "c7 does more"),
    (
        "needless_answer",
        CORNER_PLAY,
        "c8 / f3 / g4",
        "no need to answer b9 yet. f3 was more urgent",
    ),
    ("missed_answer", CORNER_PLAY, "g2 / c8 / b8", "b9 needed an answer, at c8. Now Blue follows"),
]
SILENT = [
    ("ignored_threat", THREAT, "d3 / b4 / c3"),
    ("ignored_threat", THREAT, "a1 / b4 / a2"),
    ("dead_stone", NEARLY_DEAD, "d4 / f6 / c5"),
    ("needless_defence", BROKEN_BRIDGE, "e5 / c7 / c7"),
    ("needless_defence", SAFE_BRIDGE, "f4 / e5 / c7"),
    ("failed_ladder", ESCAPE, "d8 / f4 / d9"),
    ("failed_ladder", NO_ESCAPE, "d8 / f4 / f4"),
    ("allowed_ladder", BLUES_LADDER, "f2 / a1 / e3"),
    # The reply does not cut it, the better move does not save it, and Red does not need it.
    ("decided_link", BROKEN_BRIDGE, "a9 / e5 / b2"),
    ("decided_link", BROKEN_BRIDGE, "a9 / b8 / e5"),
    ("decided_link", SPARE_STONE, "i9 / c4 / c4"),
    ("missed_win", A_WIN, "b4 / e1 / d1"),
    ("open_road", OPEN_ROAD, "c3 / a1 / a6"),
    ("close_block", ONE_STONE_EACH, "e6 / e7 / e7"),
    ("close_block", ONE_STONE_EACH, "d6 / c6 / e7"),
    ("killed_stone", NEARLY_DEAD, "d4 / f6 / f6"),
    ("failed_intrusion", BLUES_BRIDGE, "f4 / c7 / c7"),
    ("blocked_attempt", CORNERED, "a2 / e1 / d4"),
    ("delayed_link", BROKEN_BRIDGE, "a9 / e5 / b2 b1 c2"),
    ("slow_move", ONE_STONE_EACH, "b5 / g3 / h8"),
    ("slow_move", TOWARDS_THE_SIDE, "d7 / h3 / h3"),
    ("edge_stone", ONE_STONE_EACH, "i1 / a9 / h8"),
    ("edge_stone", ONE_STONE_EACH, "c2 / d6 / h8"),
    ("edge_stone", ONE_STONE_EACH, "d1 / d6 / h8"),
    # It is no answer, there is a better answer, the answer only waits, and it is punished there.
    ("needless_answer", CORNER_PLAY, "e8 / f3 / g4"),
    ("needless_answer", CORNER_PLAY, "c8 / d8 / g4"),
    ("needless_answer", CORNER_PLAY, "c8 / f3 g4 c8 / g4"),
    ("needless_answer", CORNER_PLAY, "c8 / f3 / g4 g3 c9"),
    # It is an answer, the better move is elsewhere too, and so is the reply.
    ("missed_answer", CORNER_PLAY, "d8 / c8 / b8"),
    ("missed_answer", CORNER_PLAY, "g2 / f7 / b8"),
    ("missed_answer", CORNER_PLAY, "g2 / c8 / f7"),
]


def detected(name, state, moves):
    (move,), better, line = map(cells, moves.split("/"))
    return getattr(detectors, name)(Punishment(cache(Tactics), state, move, better, line))


@pytest.mark.parametrize(("name", "state", "moves", "words"), SPEAKS)
def test_it_speaks(name, state, moves, words):
    (move,), better, line = map(cells, moves.split("/"))
    reason = Mistake(state, move, better).reason([line])
    assert words in reason.text and reason == detected(name, state, moves), reason.text
    assert len(reason.text) <= 140 and len(set(re.findall(r"\b[a-z]\d+", reason.text))) <= 4
    played(state.play(move), " ".join(map(str, reason.line)))


@pytest.mark.parametrize(("name", "state", "moves"), SILENT)
def test_it_keeps_silent(name, state, moves):
    assert detected(name, state, moves) is None


def test_every_detector_has_both_kinds_of_case():
    names = {each.__name__ for each in DETECTORS}
    assert names == {case[0] for case in SPEAKS} == {case[0] for case in SILENT}


def test_a_later_move_of_the_better_line_answers_only_the_best_reply():
    mistake = Mistake(BROKEN_BRIDGE, *cells("c7"), cells("h2 h3 e5"))
    assert "cuts it at e5" in mistake.reason([cells("e5"), cells("b2")]).text
    assert "e5" not in mistake.reason([cells("b2"), cells("e5")]).text


def test_where_nothing_passes_only_the_line_is_given():
    reason = Mistake(BROKEN_BRIDGE, *cells("c7"), cells("g7")).reason([cells("b2 b1")])
    assert (reason.text, reason.cells) == ("Blue's best answer is b2; g7 was better.", ())


@pytest.mark.parametrize(
    ("game", "moves", "words"),
    [
        # The move joins two groups, so it is no idle run at a side.
        ("13x13 a3 d7 e9 j11 l11 i6 h6 g8 f7 e10 d10 c12 d11 d12 e11 e12 f11 f12 g11 g12 i11 h11"
         " i10 h10 j8 i9 k8", "h8 / i8 / i7 h7", "Red's best answer is i7; i8 was better."),
        # The stone played is an end of the link, so the better move cannot be said to keep it.
        ("13x13 a3 swap f4 f6 k10 k12 h6 h5 i5 i4 j4 h8 g8 h7 g7 g9 f9 e11 d11 e10 d9 d10 b11 c10",
         "b10 / c9 / c9", "Red cuts d9 from b10 at c9. That was the cell to play."),
    ],
)  # fmt: skip
def test_the_stone_played_is_not_misread(game, moves, words):
    (move,), better, line = map(cells, moves.split("/"))
    assert Mistake(read_game(game).current.state, move, better).reason([line]).text == words


# Red's group can reach the top side, and no move makes that safe.
LOOSE_END = drawn("""
. . . . . . . . . . .
 . . . . . . . . . . .
  . . . . . . . . . . .
   . . . . . . b . . . .
    . . . . . B R . . . .
     . . . . . R . . . . .
      . . . . . . . . . . .
       . . . . R . . . . . .
        . . . . . . . B . . .
         . B . . . . . . . . .
          . . . . . . . . . . .
""")


def test_a_link_is_not_said_to_be_kept_while_it_needs_another_move():
    reason = detected("decided_link", LOOSE_END, "i4 / h4 e7 / i3")
    assert reason.text == "Blue cuts g5 from the top side at i3. After h4, that would not work."


def test_a_link_that_the_better_line_loses_too_is_no_cause():
    assert "cuts g5" not in detected("decided_link", LOOSE_END, "i4 / h4 i2 / i3").text


def test_a_later_move_of_the_better_line_counts_only_beside_the_reply():
    # With h8, Blue's i2 reaches the right side the long way round, through the rest of the board.
    state = drawn("""
    . . . . . . . . . . .
     R . . . . . . . B . .
      . B R B . . . R . . .
       . R B . . . B R B . .
        . B R B B B R . R . .
         . R B . R B R . . R .
          R . R . R B B . . . .
           . R B . . . . . . . .
            B B . R . . . . . . .
             . R . . . . . . . . .
              . . . . . . . . . . .
    """)
    state = replace(state, to_move=Colour.BLUE)
    assert detected("decided_link", state, "h2 / h6 j4 i8 i7 h8 / j2") is None


def test_an_intrusion_into_a_bridge_is_not_called_a_block():
    stone, far, move, better, reply = cells("e5 g4 f4 c7 f5")
    state = replace(position(9, [], [stone, far]), last_cell=stone, last_move=stone)
    assert "cannot cut" in Mistake(state, move, [better]).reason([[reply]]).text


def test_a_stone_behind_its_neighbours_does_not_head_for_their_side():
    state = replace(position(11, cells("d4 e5 f7"), cells("d5 f6 b10")), to_move=Colour.BLUE)
    assert detected("blocked_attempt", state, "d7 / e4 / e7") is None


def test_a_reply_that_touches_neither_stone_joins_them_by_a_double_threat():
    state = position(
        11, cells("a3 g4 h4 j4 c5 d5 d6 f6 d8 g8"), cells("g3 h3 i3 j3 e4 e5 e6 e8 c9")
    )
    reason = detected("decided_link", replace(state, to_move=Colour.BLUE), "d9 / d7 / b8")
    assert "d6 to d8 with b8, by a double threat" in reason.text


def test_a_lesser_reply_gives_no_cause_that_the_better_move_leaves_open():
    mistake = Mistake(LOOSE_END, *cells("i4"), cells("h4 e7"))
    assert "cuts g5" in mistake.reason([cells("i3"), cells("c3")]).text
    assert "cuts g5" not in mistake.reason([cells("c3"), cells("i3")]).text
