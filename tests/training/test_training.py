# ruff: noqa: E402
import multiprocessing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("numba")

from hex_tui.ai.features import encode
from hex_tui.ai.network import SHIPPED, Network
from hex_tui.engine import MAX_SIZE, MIN_SIZE
from hex_tui.training.backends import choice
from hex_tui.training.backends.base import Backend
from hex_tui.training.backends.choice import NoSuchDevice, find_backend
from hex_tui.training.backends.cuda import CudaBackend
from hex_tui.training.backends.int8 import layers
from hex_tui.training.backends.int8.backend import Int8Backend
from hex_tui.training.backends.int8.sheets import board_gate
from hex_tui.training.backends.int8.tiles import HAS_INT8, LARGEST_SIGNED
from hex_tui.training.evaluator import Evaluator
from hex_tui.training.learner import Learner
from hex_tui.training.model import Model
from hex_tui.training.planes import encode_flat
from hex_tui.training.run import Run, Settings, read_weights, received
from hex_tui.training.selfplay import position_type
from tests.benchmarks.duel import duel

TORCH_LAYERS, QUICKEST = Backend(), find_backend("cpu")
needs_bytes = pytest.mark.skipif(not HAS_INT8, reason="our layers need AVX2")


def evaluated(model, backend, boards):
    return [each.numpy() for each in Evaluator(model, backend)(torch.from_numpy(boards).flatten(1))]


@pytest.mark.parametrize("size", [4, 11])
def test_numpy_pytorch_and_self_play_agree(size):
    boards = np.random.default_rng(1).choice(np.int8([-1, 0, 0, 0, 0, 1]), (8, size, size))
    model, _ = read_weights(SHIPPED)
    with torch.no_grad():
        policy, value_logit = model(torch.from_numpy(encode(boards)))
    logits, values = Network().evaluate(boards)
    logits = logits.reshape(8, -1)
    assert (logits - policy[:, :, 0].numpy()).std() < 1e-3
    assert np.allclose(values, torch.tanh(value_logit / 2), atol=1e-4)
    quick_logits, quick_values = evaluated(model, QUICKEST, boards)
    assert (logits - quick_logits).std() < 0.1 * logits.std()
    assert np.abs(values - quick_values).mean() < 0.05
    plain_logits, plain_values = evaluated(model, TORCH_LAYERS, boards)
    assert (logits - plain_logits).std() < 1e-3 and np.allclose(values, plain_values, atol=1e-4)


def gradients(model, backend, features, moves):
    model.zero_grad()
    logits, value_logit = backend.forward(model, features)
    (torch.nn.functional.cross_entropy(logits, moves) + value_logit.mean()).backward()
    return {name: weights.grad.flatten() for name, weights in model.named_parameters()}


@needs_bytes
@pytest.mark.parametrize("size", [4, 9])
def test_our_layers_have_nearly_pytorchs_gradients(size):
    torch.manual_seed(1)
    model = Model(4, 48)
    for layer in (*model.second, *model.pool):
        torch.nn.init.normal_(layer.weight, std=0.03)
    boards = np.random.default_rng(1).choice(np.int8([-1, 0, 0, 1]), (32, size, size))
    batch = torch.from_numpy(encode(boards)), torch.randint(size * size, (32, 2))
    ours, theirs = (gradients(model, each, *batch) for each in (Int8Backend(), TORCH_LAYERS))
    # Adding to every logit changes nothing, so this gradient is only rounding.
    del theirs["policy.bias"]
    for name, exact in theirs.items():
        assert (ours[name] - exact).norm() < 0.35 * exact.norm(), name


def test_fused_layers_have_nearly_pytorchs_gradients(monkeypatch):
    # Stand-ins for cuDNN's forward calls. The backward pass is the real one.
    def add_relu(inputs, kernel, shortcut, share, bias, *shape):
        return (torch.conv2d(inputs, kernel, bias, *shape) + share * shortcut).relu()

    monkeypatch.setattr(torch, "cudnn_convolution_add_relu", add_relu)
    monkeypatch.setattr(torch, "cudnn_convolution_relu", lambda *a: torch.conv2d(*a).relu())
    model, rng = read_weights(SHIPPED)[0], np.random.default_rng(1)
    boards = rng.choice(np.int8([-1, 0, 0, 1]), (16, 5, 5))
    batch = torch.from_numpy(encode(boards)), torch.from_numpy(rng.integers(25, size=(16, 2)))
    fused = CudaBackend("cpu")
    ours, theirs = (gradients(model, each, *batch) for each in (fused, TORCH_LAYERS))
    del theirs["policy.bias"]
    for name, exact in theirs.items():
        assert (ours[name] - exact).norm() < 0.25 * exact.norm(), name


@needs_bytes
def test_gradients_too_small_for_a_byte_are_right_on_average():
    size, channels, slope = 9, 48, 0.002
    work, gate = layers.scratch(size, channels), board_gate(size, channels)
    totals = layers.Gradients(np.zeros((1, channels**2), "f4"), np.zeros((1, channels), "f4"))
    gradient, learn = gate * np.float32(slope), layers.learner(channels, channels, 1)
    for seed in range(2000):
        layers.reseed_dither(work, seed)
        learn(gradient, float(LARGEST_SIGNED), gate, 1.0, totals, 0, size, work)
    assert totals.kernels / (2000 * size**2) == pytest.approx(slope, rel=0.25)


def test_added_blocks_and_channels_change_nothing_at_first():
    features = torch.from_numpy(encode(np.int8([[[0, 1, 0], [-1, 0, 0], [0, 0, 1]]])))
    small, large = (read_weights(SHIPPED, *shape)[0] for shape in ((), (16, 64)))
    assert len(large.first) > len(small.first) and len(large.stem.bias) > len(small.stem.bias)
    for before, after in zip(small(features), large(features)):
        assert torch.allclose(before, after, atol=1e-4)


def test_it_learns_a_tiny_board_and_resumes_on_another_device(tmp_path):
    lines = []
    for steps, backend in ((100, QUICKEST), (200, TORCH_LAYERS)):
        settings = Settings(tmp_path, steps=steps, backend=backend, blocks=1, sizes=(3,), workers=0)
        run = Run(replace(settings, batch=64, rate=0.02, warm_up=300), lines.append)
        assert run.learner.steps == steps - 100
        run.train()
    openings = -np.eye(9, dtype=np.int8).reshape(9, 3, 3)
    _, values = Network(tmp_path / "weights.npz").evaluate(openings)
    # For the replier: the short diagonal has won, and the sharp corners and b1 have lost.
    assert values[[2, 4, 6]].max() < 0 < values[[0, 3, 5, 8]].min()
    assert "200 steps" in lines[-1]


def test_self_play_for_a_gpu_goes_through_the_model_in_batches(tmp_path):
    model, batches = Model(1, 16), []
    model.register_forward_pre_hook(lambda _, inputs: batches.append(len(inputs[0])))
    _, positions = Settings(tmp_path, sizes=(3,), games=256).self_play(model, [1]).play(0)
    assert set(batches) == {256} and len(positions)


def test_a_step_leaves_nothing_behind_on_the_processor(monkeypatch):
    # The meta device holds no numbers, but like a GPU it refuses to mix with the processor.
    class PlainAdam(torch.optim.AdamW):
        # That device has no fused step, and the plain one cannot read a rate from its tensors.
        def __init__(self, *arguments, fused, **options):
            super().__init__(*arguments, **options)

        def step(self):
            self.param_groups[0]["lr"] = 0.01
            super().step()

    monkeypatch.setattr(torch.optim, "AdamW", PlainAdam)
    learner = Learner(Model(4, 16), Backend("meta"))
    assert learner.step(3, np.zeros(4, position_type(3)), 0.01).is_meta


def test_a_gpu_is_used_when_pytorch_sees_one(monkeypatch):
    assert isinstance(QUICKEST, Int8Backend) == HAS_INT8
    assert find_backend("cpu", torch_layers=True) == TORCH_LAYERS
    with pytest.raises(NoSuchDevice, match="cuda:99"):
        find_backend("cuda:99")
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("cuda"))
    monkeypatch.setattr(torch, "zeros", lambda *_, device: torch.ones(1))
    monkeypatch.setattr(choice, "find_spec", lambda _: None)
    assert find_backend() == Backend("cuda") and ".[cuda]" in str(find_backend())
    assert find_backend().games > find_backend("cpu").games
    monkeypatch.setattr(choice, "find_spec", lambda _: "installed")
    assert [find_backend(torch_layers=flag).search_device for flag in (False, True)] == [
        "cuda",
        "cpu",
    ]
    assert [Settings(Path(), backend=find_backend(n)).worker_count for n in (None, "cpu")] == [0, 1]


def test_the_rate_falls_evenly_to_the_final_rate(tmp_path):
    settings = Settings(tmp_path, steps=80, sizes=(3, 3, 4), rate=0.5, final_rate=0.1, workers=0)
    run, rates = Run(replace(settings, blocks=1, warm_up=100, reuse=50), print), []

    def step(size, batch, rate):
        run.learner.steps += 1
        rates.append(rate)
        return torch.zeros(2)

    run.learner.step = step
    run.train()
    assert rates[::20] == pytest.approx([0.5, 0.4, 0.3, 0.2])


def test_a_duel_tells_a_trained_network_from_a_new_one():
    torch.manual_seed(1)
    trained, untrained = read_weights(SHIPPED)[0], Model(8, 32)
    assert duel(trained, untrained, QUICKEST, 7, pairs=10, simulations=4, seed=1) >= 18
    assert duel(untrained, trained, QUICKEST, 7, pairs=10, simulations=4, seed=1) <= 2


@pytest.mark.parametrize("size", [MIN_SIZE, 7, 13, MAX_SIZE])
def test_the_trainer_sees_the_same_planes_as_the_game(size):
    rng = np.random.default_rng(size)
    crowding = np.linspace(0, 0.9, 60)[:, None, None]
    stones = rng.choice(np.int8([-1, 1]), (60, size, size))
    boards = stones * (rng.random(stones.shape) < crowding)
    assert np.array_equal(encode_flat(torch.from_numpy(boards).flatten(1)), encode(boards))


def test_workers_batches_arrive_while_the_learner_is_busy():
    results = multiprocessing.get_context("spawn").Queue(maxsize=1)
    arrivals = received(results)
    for size in range(11, 20):
        # There is room for this only once the batch before it has been taken.
        results.put((size, np.zeros(200, position_type(size))), timeout=60)
    assert [arrivals.get(timeout=60)[0] for _ in range(11, 20)] == list(range(11, 20))
