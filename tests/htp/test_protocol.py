import shlex
from itertools import cycle

import pytest

from hex_tui.engine import SWAP, Cell, Colour, Concede, new_game
from hex_tui.htp.client import OutsideEngine
from hex_tui.htp.series import wilson_interval
from hex_tui.htp.server import Engine
from hex_tui.play.bot import PlayerFailed, Turn
from hex_tui.records.tree import Node
from tests.helpers import FAKE_ENGINE, played, run
from tests.terminal import HEX_TUI


def engine(swap=False):
    return Engine(lambda state, seconds: state.legal_moves()[-1], 1, swap)


def turn(moves):
    return Turn(Node(played(new_game(5), moves)))


def test_framing_and_colours_in_any_order():
    server = engine()
    script = ["7 name # hi", "", "boardsize 2 2", "play W a1", "play white B1", "genmove b", "undo"]
    assert [server.answer(line) for line in script] == [
        "=7 hex-tui\n\n", "", "= \n\n", "= \n\n", "= \n\n", "= resign\n\n", "= \n\n",
    ]  # fmt: skip
    assert server.answer("genmove black") == "= b2\n\n"


@pytest.mark.parametrize(
    "line",
    ["dance", "play black a1", "play black z9", "play green b2", "play black", "boardsize 27",
     "boardsize x", "play white swap-pieces", "time_left black soon", "genmove"],
)  # fmt: skip
def test_a_bad_command_changes_nothing(line):
    server = engine()
    server.answer("play black a1")
    before = server.answer("showboard")
    assert server.answer(f"3 {line}").startswith("?3 ") and server.answer("showboard") == before


def test_the_swap_is_offered_only_when_asked_for():
    for swap, reply in ((True, "= swap-pieces\n\n"), (False, "= k11\n\n")):
        server = engine(swap)
        server.answer("play black c2")
        assert server.answer("genmove white") == reply


def test_time_left_shortens_the_thinking():
    limits = []
    server = Engine(
        lambda state, seconds: limits.append(seconds) or state.legal_moves()[0], 9, False
    )
    for line in ("genmove b", "time_left w 10 0", "genmove w"):
        server.answer(line)
    assert limits[0] == 9 and limits[1] < 1


@pytest.mark.parametrize(
    ("flags", "resigns"), [("--resign", True), ("", False), ("--resign --level 2", False)]
)
def test_it_resigns_only_when_asked_to_and_then_names_the_winner(flags, resigns):
    stones = map("play {} {}".format, cycle("bw"), ["c3", "a1", "d1", "a2", "c2", "a3", "b5"])
    script = [
        "boardsize 5",
        *stones,
        "genmove w",
        "final_score",
    ]
    arguments = f"htp --level 3 --seconds 100 {flags}".split()
    move, score = run(*arguments, text="\n".join(script))[1].split("\n\n")[-3:-1]
    assert (move == "= resign", score) == (resigns, "= B+" if resigns else "? cannot score")


@pytest.mark.parametrize("line", ["undo", "clear_board", "play w b2"])
def test_a_resignation_is_no_move_and_can_be_withdrawn(line):
    server, plain = Engine(lambda state, seconds: Concede(state.to_move), 1, False), engine()
    for each in (server, plain):
        each.answer("play b a1")
    assert server.answer("genmove w") == "= resign\n\n" and "B+" in server.answer("final_score")
    for command in (line, "final_score", "showboard"):
        assert server.answer(command) == plain.answer(command)


def test_a_rivals_resignation_is_scored():
    server = engine()
    server.answer("play black resign")
    assert server.answer("final_score") == "= W+\n\n"


async def test_the_client_sends_only_what_is_new_and_resends_after_a_swap(tmp_path):
    client = OutsideEngine([*FAKE_ENGINE, "Fake", "swap-pieces", "b2", "resign"])
    moves = [await client.choose(turn(line)) for line in ("c3", "c3 swap a1", "c3 swap a1 b2 e5")]
    client.close()
    assert moves == [SWAP, Cell(1, 1), Concede(Colour.RED)]
    before, after = (tmp_path / "heard.txt").read_text().split("genmove white", 1)
    assert (after.count("clear_board"), after.count("play black c3")) == (1, 1)
    assert "play black c3" in before and "b2" not in after


@pytest.mark.parametrize(
    ("reply", "patience", "cause"),
    [
        ("die", 60, "exited"),
        ("hang", 0.3, "no answer"),
        ("c3", 60, "illegal"),
        ("??", 60, "illegal"),
    ],
)
async def test_a_bad_engine_is_named(reply, patience, cause):
    with pytest.raises(PlayerFailed, match=cause):
        await OutsideEngine([*FAKE_ENGINE, "Fake", reply], patience).choose(turn("c3"))


def test_we_can_be_our_own_outside_engine():
    command = shlex.join([*HEX_TUI, "htp", "--level", "2"])
    status, output, errors = run(
        "--plain", "--no-swap", "--vs", "engine", "--engine", command, text="a1"
    )
    assert (status, errors) == (0, "") and "Blue (Engine) plays" in output


def test_the_confidence_interval():
    assert wilson_interval(16, 20) == pytest.approx((0.584, 0.919), abs=1e-3)
