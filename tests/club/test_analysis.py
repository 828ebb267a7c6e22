import asyncio

import pytest

from hex_tui.engine import new_game
from hex_tui.play.bot import PlayerFailed
from tests.club.harness import game, member, open_club


async def test_a_live_game_takes_the_only_worker_from_an_analysis_which_then_goes_on(home):
    with open_club(home, computers=1) as club:
        heard = asyncio.Event()
        pool = club.pool_for(member(club, "ann"))
        analysis = asyncio.create_task(pool.analyse(new_game(13), 200, lambda _: heard.set()))
        await asyncio.wait_for(heard.wait(), 60)
        state = new_game(5)
        decision = await asyncio.wait_for(club.pool.decide(state, 3, 0.05), 60)
        heard.clear()
        await asyncio.wait_for(heard.wait(), 60)
        assert decision.move in state.legal_moves()
        assert not analysis.done() and len(club.pool.workers) == 1
        analysis.cancel()


async def test_analysis_is_rationed_for_each_person(club):
    ann = member(club, "ann")
    club.rations.charge(club.limits.analysis, ann.account, ann.network, 900)
    with pytest.raises(PlayerFailed, match="your limit of analysis; try again in"):
        await club.pool_for(ann).analyse(new_game(3), 0.01)
    assert await club.pool_for(member(club, "bob")).analyse(new_game(3), 0.01)


async def test_there_is_no_analysis_for_someone_in_a_live_rated_game(club):
    ann = member(club, "ann")
    game(club, ann, member(club, "bob"), rated=True)
    with pytest.raises(PlayerFailed, match="live rated game"):
        await club.pool_for(ann).analyse(new_game(3), 0.01)
    assert not club.pool.workers
