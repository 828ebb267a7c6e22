from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("numba")

from hex_tui.ai.features import encode  # noqa: E402
from hex_tui.ai.network import SHIPPED, Network  # noqa: E402
from hex_tui.training.blocks import Blocks  # noqa: E402
from hex_tui.training.evaluator import Evaluator  # noqa: E402
from hex_tui.training.model import Model  # noqa: E402
from hex_tui.training.run import Run, Settings, read_weights  # noqa: E402


@pytest.mark.parametrize("size", [4, 11])
def test_numpy_pytorch_and_self_play_agree(size):
    boards = np.random.default_rng(1).choice(np.int8([-1, 0, 0, 0, 0, 1]), (8, size, size))
    model, _ = read_weights(SHIPPED)
    with torch.no_grad():
        policy, outlook = model(torch.from_numpy(encode(boards)))
    logits, values = Network().evaluate(boards)
    logits = logits.reshape(8, -1)
    assert (logits - policy[:, :, 0].numpy()).std() < 1e-3
    assert np.allclose(values, torch.tanh(outlook / 2), atol=1e-4)
    quick_logits, quick_values = Evaluator(model, size)(boards)
    assert (logits - quick_logits).std() < 0.1 * logits.std()
    assert np.abs(values - quick_values).mean() < 0.05


def test_our_convolution_has_pytorchs_gradients():
    torch.manual_seed(1)
    first, second = Model(2, 32).first
    boards, probe = torch.rand(3, 5, 5, 32, requires_grad=True), torch.randn(3, 5, 5, 32)
    kernels, biases = (
        torch.stack([first.weight, second.weight]),
        torch.stack([first.bias, second.bias]),
    )
    results = (
        (boards + second(first(boards).relu())).relu(),
        Blocks.apply(boards, kernels, biases),
    )
    inputs = [boards, *first.parameters(), *second.parameters()]
    for theirs, ours in zip(*(torch.autograd.grad((r * probe).sum(), inputs) for r in results)):
        assert torch.allclose(theirs, ours, atol=1e-3)


def test_added_blocks_change_nothing_at_first():
    features = torch.from_numpy(encode(np.zeros((1, 5, 5), np.int8)))
    outputs = [read_weights(SHIPPED, blocks)[0](features)[0] for blocks in (0, 14)]
    assert torch.allclose(*outputs, atol=1e-5)


def test_it_learns_a_tiny_board_and_resumes(tmp_path):
    lines = []
    for steps in (100, 200):
        settings = Settings(
            tmp_path, steps=steps, blocks=1, sizes=(3,), workers=0, batch=64, rate=0.02, warm_up=300
        )
        run = Run(settings, lines.append)
        assert run.learner.steps == steps - 100
        run.train()
    openings = -np.eye(9, dtype=np.int8).reshape(9, 3, 3)
    _, values = Network(tmp_path / "weights.npz").evaluate(openings)
    # The middle line and the short diagonal win on 3x3; the board here is the replier's view.
    assert set(np.flatnonzero(values < 0)) == {1, 2, 4, 6, 7}
    assert "200 steps" in lines[-1]


def test_the_rate_falls_evenly_to_the_final_rate(tmp_path):
    settings = Settings(tmp_path, steps=80, sizes=(3, 3, 4), rate=0.5, final_rate=0.1, workers=0)
    run, rates = Run(replace(settings, blocks=1, warm_up=100, reuse=50), print), []

    def step(size, batch, rate):
        run.learner.steps += 1
        rates.append(rate)
        return 0, 0

    run.learner.step = step
    run.train()
    assert rates[::20] == pytest.approx([0.5, 0.4, 0.3, 0.2])
