import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("numba")

from hex_tui.ai.network import softmax
from hex_tui.training.gumbel import search
from hex_tui.training.selfplay import Games

SIZE = 7
# Each cell is likelier than the next.
LOGITS = -np.arange(SIZE**2, dtype=np.float32)
# As many as a search of 16 simulations looks at.
TRIED = 6


def all_moves_are_equal(boards):
    return np.tile(LOGITS, (len(boards), 1)), np.zeros(len(boards), np.float32)


def from_the_empty_board(noise, temperature):
    boards = np.zeros(noise.shape, np.int8)
    return search(boards, SIZE, all_moves_are_equal, 16, noise.astype(np.float32), temperature)


def test_a_temperature_evens_out_the_tried_moves_and_leaves_the_others():
    temperatures = np.array([[1], [2]], np.float32)
    _, (cold, warm), _ = from_the_empty_board(np.zeros((2, SIZE**2)), temperatures)
    assert cold == pytest.approx(softmax(LOGITS), rel=1e-4)
    assert np.diff(np.log(warm[:TRIED])) == pytest.approx(-0.5, rel=1e-4)
    assert warm[TRIED:] == pytest.approx(cold[TRIED:], rel=1e-4)


@pytest.mark.parametrize("temperature", [1.0, 3.0])
def test_moves_are_drawn_from_the_flattened_policy(temperature):
    noise = np.random.default_rng(1).gumbel(size=(2000, SIZE**2))
    moves, _, _ = from_the_empty_board(noise, temperature)
    shares = np.bincount(moves, minlength=SIZE**2) / len(moves)
    assert shares == pytest.approx(softmax(LOGITS / temperature), abs=0.03)


def test_self_play_flattens_the_opening_more_than_the_end():
    games = Games(SIZE, 16, np.random.default_rng(1))
    positions = np.concatenate([games.advance(all_moves_are_equal, 16) for _ in range(40)])
    stones = np.count_nonzero(positions["board"], axis=1)
    priors = softmax(np.where(positions["board"] == 0, LOGITS, -1e4))
    kept = positions["policy"].max(1) / priors.max(1)
    assert np.median(kept[stones < 4]) < 0.85 < np.median(kept[stones > 3 * SIZE])
