import asyncio
import signal
import sys
from types import SimpleNamespace

import pytest

from hex_tui.ai import worker
from hex_tui.ai.pool import ComputerPlayer, Pool
from hex_tui.ai.resigning import Decision, Resigner
from hex_tui.club.limits import Limits
from hex_tui.club.services import Services
from hex_tui.engine import Cell, Colour, Concede, new_game
from hex_tui.play.bot import PlayerFailed, Turn
from hex_tui.records.tree import Node
from hex_tui.services import LocalServices
from tests.helpers import cells, played, random_game


@pytest.fixture
async def pool():
    pool = Pool(1)
    yield pool
    pool.close()


async def test_the_study_jobs_cross_to_the_worker_and_back(pool):
    steps = []
    found = await pool.solve(new_game(4), 100, steps.append)
    assert found.complete and list(found.winning_moves) == cells("d1 c2 b3 a4") and steps
    assert len((await pool.first_moves(new_game(3), 100)).rated) == 9
    with pytest.raises(PlayerFailed, match="cannot play the reverse variant"):
        await pool.solve(new_game(3, variant="reverse"), 1)


async def test_it_resigns_a_proved_loss_from_level_three_unless_told_to_play_on(pool, monkeypatch):
    monkeypatch.setattr("hex_tui.ai.pool.time_for_move", lambda *clock: 100)
    turn = Turn(Node(played(new_game(5, swap=False), "c3 a1 d1 a2 c2 a3 b5")))
    player = ComputerPlayer(pool, 3)
    assert await player.choose(turn) == Concede(Colour.BLUE)
    player.may_resign = False
    assert isinstance(await player.choose(turn), Cell)
    assert isinstance(await ComputerPlayer(pool, 2).choose(turn), Cell)


def test_it_resigns_only_after_several_hopeless_turns_in_a_row():
    turns = random_game(new_game(swap=False), 1)[::2]

    def resigns(resigner, state, chance=0.001):
        return isinstance(resigner.move_for(state, Decision(Cell(0, 0), chance)), Concede)

    resigner = Resigner(5)
    assert [resigns(resigner, state) for state in turns[:4]] == [False, False, False, True]
    # After an undo, the turns that were taken back do not count.
    assert not resigns(resigner, turns[2])
    assert not resigns(resigner, turns[3], 0.3) and not resigns(resigner, turns[4])


@pytest.mark.parametrize(
    ("threads", "level", "ponders"), [(2, 8, True), (1, 8, False), (2, 7, False)]
)
async def test_only_the_top_level_with_a_spare_core_ponders(threads, level, ponders, monkeypatch):
    pool, pondered = Pool(1, threads), []
    ponder = pool.ponder
    monkeypatch.setattr(pool, "ponder", lambda s, n: (pondered.append(s), ponder(s, n)))
    try:
        player, state = ComputerPlayer(pool, level), played(new_game(swap=False), "a2")
        after = state.play(await player.choose(Turn(Node(state), seconds_left=2)))
        assert pondered == ([after] if ponders else [])
        # The one worker leaves its pondering for the next question.
        async with asyncio.timeout(45):
            assert (await pool.decide(after, 1, 1)).move in after.legal_moves()
    finally:
        pool.close()


async def crash(pool):
    """What the player is told when a job raises."""
    try:
        with pytest.raises(PlayerFailed) as failure:
            await pool.decide(new_game(3), level=99, seconds=1)
    finally:
        pool.close()
    return str(failure.value)


async def test_a_dead_worker_leaves_its_traceback_in_the_log_that_is_named(home):
    log = home / "worker.log"
    assert str(log) in await crash(LocalServices(home).pool)
    assert "Traceback" in log.read_text() and "KeyError: 99" in log.read_text()


async def test_a_guest_is_not_shown_the_hosts_folders(home):
    services = Services(home, Limits())
    told = await crash(services.pool)
    services.store.close()
    assert told == "its worker process died; the host's worker.log has the details"
    assert "KeyError: 99" in (home / "worker.log").read_text()


async def test_a_log_that_cannot_be_written_is_not_named(home):
    (home / "worker.log").mkdir(parents=True)
    assert await crash(Pool(log_folder=home)) == "its worker process died"


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
async def test_a_crash_in_native_code_is_logged_and_a_healthy_worker_is_not(home):
    pool, log = Pool(log_folder=home), home / "worker.log"
    await pool.decide(new_game(3), 1, 1)
    pool.close()
    await pool.decide(new_game(3), 1, 1)
    assert not log.exists()
    pool.workers[0].process.send_signal(signal.SIGABRT)
    await crash(pool)
    # Python's dump of a busy thread may break off, so only its beginning is certain.
    assert "Fatal Python error: Aborted" in log.read_text()
    assert "most recent call first" in log.read_text()


async def test_a_job_that_the_worker_cannot_read_is_logged(home):
    pool = Pool(log_folder=home)
    pool.warm_up()
    pool.workers[0].process.stdin.write(b"\xff")
    await crash(pool)
    assert "UnpicklingError" in (home / "worker.log").read_text()


def test_a_long_job_without_news_tells_the_parent_that_it_lives(monkeypatch):
    sent = []
    monkeypatch.setattr(worker, "_HEARTBEAT_SECONDS", -1)
    monkeypatch.setattr(worker, "_send", lambda *message: sent.append(message))
    worker._run(lambda stop: stop(), SimpleNamespace(wanted=7), 7, {})
    assert sent == [(7, "alive", None), (7, "result", False)]
