# ruff: noqa: E402
import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("numba")

from hex_tui.ai.evaluator import softmax
from hex_tui.engine import Cell, new_game
from hex_tui.training.backends.base import Backend
from hex_tui.training.boards import play_and_flip
from hex_tui.training.replay import ReplayBuffer
from hex_tui.training.selfplay import Games, position_type
from tests.training.test_gumbel import LOGITS, SIZE, all_moves_are_equal


def self_play(evaluate, size=SIZE, seed=1, rounds=40):
    games = Games(size, 32, 16, evaluate, np.random.default_rng(seed), Backend())
    return np.concatenate([games.play_round() for _ in range(rounds)])


def stones_in(positions):
    return np.count_nonzero(positions["board"], axis=1)


@pytest.mark.parametrize("seed", range(20))
def test_a_game_ends_when_the_rules_say_so(seed):
    state, board = new_game(SIZE, swap=False), np.zeros(SIZE**2, np.int8)
    for turn, number in enumerate(np.random.default_rng(seed).permutation(SIZE**2).tolist()):
        row, column = divmod(number, SIZE)
        state = state.play(Cell(column, row))
        move = column * SIZE + row if turn % 2 else number
        won = play_and_flip(board, move, SIZE, np.zeros(SIZE**2, np.int32))
        assert won == (state.winner is not None)
        if won:
            break


def test_a_seed_repeats_the_games():
    first, again, other = (self_play(all_moves_are_equal, seed=seed) for seed in (1, 1, 2))
    assert first.tobytes() == again.tobytes() != other.tobytes()


def test_targets_lie_on_cells_that_can_be_played():
    positions = self_play(all_moves_are_equal)
    taken, replies = positions["board"] != 0, positions["reply"].sum(1, np.float32)
    assert not positions["policy"][taken].any() and not positions["reply"][taken].any()
    assert positions["policy"].sum(1, np.float32) == pytest.approx(1, abs=0.01)
    # Only the winning move has no reply.
    assert (replies == 0).any() and (positions["value"][replies == 0] > 0.8).all()
    assert replies[replies > 0] == pytest.approx(1, abs=0.01)


def test_the_opening_is_flattened_more_than_the_end():
    positions = self_play(all_moves_are_equal)
    stones, is_empty = stones_in(positions), positions["board"] == 0
    # The network may have seen the board either way round.
    priors = np.stack([softmax(np.where(is_empty, LOGITS[::way], -1e4)) for way in (1, -1)])
    is_rotated = positions["policy"].argmax(1) != priors[0].argmax(1)
    kept = positions["policy"].max(1) / np.where(is_rotated, *priors.max(2)[::-1])
    assert np.median(kept[stones < 4]) < 0.85 < np.median(kept[stones > 3 * SIZE])


def test_even_starts_are_played_more_often_than_lopsided_ones():
    def a_stone_in_the_middle_row_wins(boards):
        is_lost = boards.view(-1, 3, 3)[:, 1].any(1) & (boards.count_nonzero(1) == 1)
        return torch.zeros(boards.shape), -0.9 * is_lost.float()

    positions = self_play(a_stone_in_the_middle_row_wins, size=3, rounds=200)
    starts = positions["board"][stones_in(positions) == 1].reshape(-1, 3, 3)
    # A third of the cells are in that row.
    assert 0 < starts[:, 1].any(1).mean() < 0.15


def test_the_replay_keeps_a_window_and_turns_half_of_a_batch():
    replay, chunk = ReplayBuffer(window=10), np.zeros(4, position_type(2))
    chunk["board"][:, 0] = chunk["policy"][:, 1] = chunk["reply"][:, 2] = 1
    for value in range(5):
        chunk["value"] = value
        replay.add(2, chunk.copy())
    _, batch = replay.sample(50, np.random.default_rng(1))
    assert replay.total == 20 and set(batch["value"]) == {3, 4}
    seen = np.stack([batch[name].argmax(1) for name in ("board", "policy", "reply")], 1)
    assert seen.tolist() == [[3, 2, 1], [0, 1, 2]] * 25
