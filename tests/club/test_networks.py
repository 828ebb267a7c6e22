from hex_tui.ai.weights import Networks
from hex_tui.cli.network_file import lent_network
from hex_tui.engine import new_game
from tests.ai.katahex_files import RandomNetwork
from tests.club.harness import member, open_club


async def test_level_9_and_analysis_share_the_club_s_workers(home, tmp_path):
    file, state = RandomNetwork().save(tmp_path / "big.bin.gz"), new_game(9, swap=False)
    with lent_network(str(file)) as weights, open_club(home, computers=1) as club:
        club.pool.networks = Networks(weights, weights)
        analysis = await club.pool_for(member(club, "ann")).analyse(state, 0.01)
        decision = await club.pool.decide(state, 9, 0.01)
        assert analysis.network == "big" and decision.move in state.legal_moves()
        assert len(club.pool.workers) == 1
