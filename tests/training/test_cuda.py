# ruff: noqa: E402
"""A CUDA GPU against the processor. These skip on a machine without one."""

import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("numba_cuda")

from hex_tui.ai.features import encode
from hex_tui.ai.network import SHIPPED, Network
from hex_tui.training.backends.base import Backend
from hex_tui.training.backends.cuda import CudaBackend
from hex_tui.training.evaluator import Evaluator
from hex_tui.training.learner import Learner
from hex_tui.training.planes import encode_flat
from hex_tui.training.run import read_weights
from hex_tui.training.selfplay import Games

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA GPU")

PROCESSOR, GPU = Backend(), CudaBackend("cuda")


def likes_the_first_cells(boards):
    order = torch.arange(boards.shape[1], device=boards.device)
    return (-order / 4).repeat(len(boards), 1), boards[:, 0] / 4


def self_play(backend):
    games = Games(7, 64, 16, likes_the_first_cells, np.random.default_rng(1), backend)
    return np.concatenate([games.play_round() for _ in range(20)])


def test_planes_and_judgements_are_the_games():
    boards = np.random.default_rng(1).choice(np.int8([-1, 0, 0, 0, 0, 1]), (64, 13, 13))
    on_gpu = torch.from_numpy(boards).flatten(1).cuda()
    assert np.array_equal(encode_flat(on_gpu).cpu(), encode(boards))
    found = Evaluator(read_weights(SHIPPED)[0], GPU)(on_gpu)
    for ours, exact in zip(found, Network().evaluate(boards)):
        assert (ours.cpu().numpy().ravel() - exact.ravel()).std() < 0.05 * exact.std()


def test_a_seed_plays_the_same_games():
    ours, theirs = (
        {board.tobytes() for board in self_play(backend)["board"]} for backend in (GPU, PROCESSOR)
    )
    # Rounding may turn a few games aside.
    assert len(ours & theirs) > 0.9 * len(ours | theirs)


def test_recorded_steps_follow_new_batches_and_rates():
    positions, changes, losses = self_play(PROCESSOR), [], []
    for backend in (GPU, PROCESSOR):
        learner = Learner(read_weights(SHIPPED)[0], backend)
        before = torch.nn.utils.parameters_to_vector(learner.average.parameters())
        batches = positions[: 8 * 64].reshape(8, 64)
        steps = [learner.step(7, batch, 0.001 * at) for at, batch in enumerate(batches)]
        after = torch.nn.utils.parameters_to_vector(learner.average.parameters())
        changes.append((after - before).cpu())
        losses.append(torch.stack(steps).cpu())
    assert torch.allclose(*losses, rtol=0.03)
    assert (changes[0] - changes[1]).norm() < 0.3 * changes[1].norm()
