# ruff: noqa: E402
import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("numba")

from hex_tui.ai.evaluator import softmax
from hex_tui.training.gumbel import search

SIZE = 7
# Each cell is likelier than the next.
LOGITS = -np.arange(SIZE**2, dtype=np.float32)
# As many as a search of 16 simulations looks at.
TRIED = 6


def all_moves_are_equal(boards):
    return torch.from_numpy(LOGITS).repeat(len(boards), 1), torch.zeros(len(boards))


def from_the_empty_board(noise, temperature):
    boards = torch.zeros(noise.shape, dtype=torch.int8)
    found = search(boards, all_moves_are_equal, 16, torch.from_numpy(noise), temperature)
    return [each.numpy() for each in found]


def test_a_temperature_evens_out_the_tried_moves_and_leaves_the_others():
    temperatures = torch.tensor([1, 2])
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


def test_the_search_sees_that_the_rivals_only_winning_cell_must_be_taken():
    board = torch.tensor([[0, 0, 1], [-1, -1, 0], [1, 1, 0]], dtype=torch.int8).view(1, 9)

    def knows_nothing(boards):
        return torch.zeros(boards.shape), torch.zeros(len(boards))

    moves, policies, values = search(board, knows_nothing, 64)
    assert moves[0] == 5 and policies[0, 5] > 0.99 and values[0] > 0.5
    assert not policies[board != 0].any()
