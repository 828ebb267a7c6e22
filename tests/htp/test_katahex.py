import asyncio
import json
import math
import sys
from pathlib import Path

import pytest

from hex_tui.engine import SWAP, Cell, Colour, NotAMove, new_game
from hex_tui.htp.client import OutsideEngine
from hex_tui.htp.coordinates import Coordinates
from hex_tui.play.bot import PlayerFailed, Turn
from hex_tui.records.tree import Node
from tests.helpers import cells, played
from tests.terminal import HEX_TUI

SCRIPTED = [sys.executable, str(Path(__file__).parent / "scripted_kata.py")]


@pytest.fixture
def kata():
    engines = []

    def start(name="KataHex", patience=60, **script):
        engines.append(OutsideEngine([*SCRIPTED, json.dumps({"name": name, **script})], patience))
        return engines[-1]

    yield start
    for engine in engines:
        engine.close()


def position(moves, size=11, swap=False):
    return played(new_game(size, swap=swap), moves)


def heard():
    return Path("heard.txt").read_text().splitlines()


def info(move, winrate, order=0, visits=100, pv=""):
    return (
        f"info move {move} visits {visits} scoreMean 3.5 winrate {winrate} prior 0.1 lcb 0.1"
        f" order {order} pv {move} {pv}"
    )


def test_doubled_names():
    eleven = Coordinates(new_game(11).board, True)
    assert [eleven.name(cell) for cell in cells("a1 f6 k11")] == ["B22", "R12", "AG2"]
    assert eleven.cell("(16,11)") == eleven.cell("r12") == Cell.parse("f6")
    for between_cells in ("A22", "B21", "f6x"):
        with pytest.raises(NotAMove):
            eleven.cell(between_cells)
    largest = Coordinates(new_game((26, 19)).board, True)
    assert all(largest.cell(largest.name(cell)) == cell for cell in largest.board.cells)


@pytest.mark.parametrize(
    ("name", "doubled", "reply", "sent"),
    [
        ("KataHex", False, "I9", "f6"),
        ("KataGo", True, "AA6", "R12"),
        ("Renamed", True, "AA6", "R12"),
        ("KataGo", False, "i9", "f6"),
    ],
)
async def test_the_form_of_cells_is_found_by_asking(kata, name, doubled, reply, sent):
    engine = kata(name, doubled=doubled, moves=[reply])
    assert await engine.choose(Turn(Node(position("f6")))) == Cell.parse("i9")
    assert f"play black {sent}" in heard()


async def test_a_clock_is_announced_before_the_time_left(kata):
    engine = kata(moves=["a1", "a2"])
    await engine.choose(Turn(Node(position("f6")), 300.0))
    await engine.choose(Turn(Node(position("f6 a1 g7")), 290.5))
    assert [line for line in heard() if line.startswith("time")] == [
        "time_settings 300 0 0", "time_left white 300 0", "time_left white 290 0",
    ]  # fmt: skip


async def test_we_decide_what_the_engine_cannot(kata):
    engine = kata(moves=["d4", "pass"])

    async def choice(moves, size=7):
        return await engine.choose(Turn(Node(position(moves, size, swap=True)), 8.0))

    assert await choice("d4") == SWAP
    assert await choice("") not in (SWAP, Cell.parse("d4"))
    assert not any(line.startswith("genmove") for line in heard())
    assert await choice("a1") == Cell.parse("d4")
    assert await choice("a1 c1 a2 c2", size=3) == Cell.parse("a3")


async def test_an_unknown_engine_without_the_swap_is_found_out(kata):
    assert await kata("Other").choose(Turn(Node(position("d4", 7, swap=True)), 8.0)) == SWAP


@pytest.mark.parametrize(
    ("command", "high", "low"), [("kata-analyze", 0.75, 0.5), ("lz-analyze", 7500, 5000)]
)
async def test_analysis_is_read_best_first(kata, command, high, low):
    line = " ".join(
        [
            info("D22", low, order=2),
            info("pass", high, order=1),
            info("R12", high, pv="AA6 pass B22"),
            info("F22", high, order=3, visits=1),
        ]
    )
    engine = kata("KataGo", doubled=True, command=command, info=[line])
    found = await engine.analyse(position("a1"), 0)
    assert (found.mover, found.chance, found.proved) == (Colour.BLUE, 0.75, None)
    assert [(str(c.move), c.chance, list(c.line)) for c in found.candidates] == [
        ("f6", 0.75, cells("f6 i9")),
        ("b1", 0.5, cells("b1")),
    ]
    assert f"{command} w 25" in heard()


async def test_analysis_takes_the_swap_into_account(kata):
    engine = kata(info=[info("e7", 0.25)])
    reply = await engine.analyse(position("f6", swap=True), 0)
    assert (reply.advice, reply.chance) == (SWAP, 0.75)
    opening = await kata(info=[info("f6", 0.75)]).analyse(position("", swap=True), 0)
    assert opening.chance == 0.25 and opening.rough


async def test_cancelling_stops_the_analysis_and_keeps_the_engine(kata):
    engine, reports = kata(moves=["b2"], info=[info("a1", 0.5), info("a2", 0.6)]), asyncio.Queue()
    for moves in ("f6", "f6 g7"):
        task = asyncio.create_task(engine.analyse(position(moves), math.inf, reports.put_nowait))
        assert [(await reports.get()).chance for _ in range(2)] == [0.5, 0.6]
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        reports = asyncio.Queue()
    assert await engine.choose(Turn(Node(position("f6 g7")))) == Cell.parse("b2")
    assert heard().count("name") == heard().count("play black f6") == 1


@pytest.mark.parametrize("steps", range(0, 60, 7))
async def test_a_cancel_at_any_moment_leaves_the_replies_in_step(kata, steps):
    engine = kata(moves=["b2"], info=[info("a1", 0.5)])
    await engine.name()
    task = asyncio.create_task(engine.analyse(position("f6 g7 h8"), math.inf))
    for _ in range(steps):
        await asyncio.sleep(0.0001)
    task.cancel()
    assert await engine.choose(Turn(Node(position("f6 g7 h8 c3")))) == Cell.parse("b2")


async def test_the_last_report_stands_when_time_is_up(kata):
    engine = kata(info=[info("a1", 0.5)], repeats=False)
    assert (await engine.analyse(position("f6"), 0.05)).advice == Cell.parse("a1")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ({"info": []}, "exited, saying 'out of memory'"),
        ({"info": ["hello there"]}, "makes no sense"),
        ({"info": [info("a1", "nan")]}, "makes no sense"),
        ({"info": [info("a1", 55)]}, "makes no sense"),
        ({"info": ["info move"]}, "makes no sense"),
        ({"info": [info("f6", 0.5)]}, "f6 is already occupied"),
        ({"info": [""]}, "no analysis"),
        ({"command": "none"}, "neither"),
        ({"info": [info("a1", 0.5)], "repeats": False, "patience": 0.3}, "no answer"),
    ],
)
async def test_bad_analysis_is_named(kata, script, cause):
    with pytest.raises(PlayerFailed, match=cause):
        await kata(**script).analyse(position("f6"), math.inf)


async def test_we_can_stream_our_own_analysis():
    engine = OutsideEngine([*HEX_TUI, "htp"])
    try:
        found = await engine.analyse(position("a1 c1 a2 c2", size=3), 0)
        assert (found.advice, found.chance) == (Cell.parse("a3"), 1)
        assert await engine.choose(Turn(Node(position("c3", 5, swap=True)))) == SWAP
    finally:
        engine.close()


@pytest.mark.parametrize("setting", ["BLACK", "WHITE", "SIDETOMOVE"])
@pytest.mark.parametrize(("moves", "mover"), [("f6 g7", "BLACK"), ("f6", "WHITE")])
@pytest.mark.parametrize(("command", "scale"), [("kata-analyze", 1), ("lz-analyze", 10_000)])
async def test_analysis_is_right_whichever_side_winrates_are_reported_as(
    kata, setting, moves, mover, command, scale
):
    def shown(share):
        return scale * (share if setting in (mover, "SIDETOMOVE") else 1 - share)

    # The bound of a well-searched move may round to its winrate. Another's may pass 0 or 1.
    line = " ".join(
        f"info move {move} visits 50 winrate {shown(chance)} lcb {shown(bound)} pv {move}"
        for move, chance, bound in [("e7", 0.75, 0.75), ("a1", 0.25, -0.5)]
    )
    found = await kata(command=command, info=[line]).analyse(position(moves), 0)
    assert found.chance == 0.75
    assert [(str(c.move), c.chance) for c in found.candidates] == [("e7", 0.75), ("a1", 0.25)]


async def test_the_side_is_remembered_when_a_lost_position_leaves_no_doubt(kata):
    lines = ["info move e7 winrate 0.75 lcb 0.875", "info move e7 winrate 1 lcb 1"]
    reports = asyncio.Queue()
    task = asyncio.create_task(
        kata(info=lines).analyse(position("f6"), math.inf, reports.put_nowait)
    )
    assert [(await reports.get()).chance for _ in lines] == [0.25, 0]
    task.cancel()
