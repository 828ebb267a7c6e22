# ruff: noqa: E402
import multiprocessing
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("numba")

from hex_tui.ai.features import encode
from hex_tui.ai.network import SHIPPED, Network
from hex_tui.engine import MAX_SIZE, MIN_SIZE
from hex_tui.training.blocks import Blocks
from hex_tui.training.devices import Device, NoSuchDevice, find_device
from hex_tui.training.evaluator import Evaluator
from hex_tui.training.learner import Learner
from hex_tui.training.model import Model
from hex_tui.training.planes import encode_square
from hex_tui.training.run import Run, Settings, read_weights, received
from hex_tui.training.selfplay import position_type
from tests.benchmarks.duel import duel

AS_ON_A_GPU = Device(own_kernels=False)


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
    plain_logits, plain_values = Evaluator(model.on(AS_ON_A_GPU), size)(boards)
    assert (logits - plain_logits).std() < 1e-3 and np.allclose(values, plain_values, atol=1e-4)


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


def test_it_learns_a_tiny_board_and_resumes_on_another_device(tmp_path):
    lines = []
    for steps, device in ((100, Device()), (200, AS_ON_A_GPU)):
        settings = Settings(tmp_path, steps=steps, device=device, blocks=1, sizes=(3,), workers=0)
        run = Run(replace(settings, batch=64, rate=0.02, warm_up=300), lines.append)
        assert run.learner.steps == steps - 100 and run.learner.average.device == device
        run.train()
    openings = -np.eye(9, dtype=np.int8).reshape(9, 3, 3)
    _, values = Network(tmp_path / "weights.npz").evaluate(openings)
    # For the replier: the short diagonal has won, and the sharp corners and b1 have lost.
    assert values[[2, 4, 6]].max() < 0 < values[[0, 3, 5, 8]].min()
    assert "200 steps" in lines[-1]


def test_self_play_for_a_gpu_goes_through_the_model_in_batches(tmp_path):
    model, batches = Model(1, 16).on(AS_ON_A_GPU), []
    model.register_forward_pre_hook(lambda _, inputs: batches.append(len(inputs[0])))
    _, positions = Settings(tmp_path, sizes=(3,), games=256).self_play([1]).play(model, 0, turns=2)
    assert np.median(batches) >= 192 and len(positions)


def test_a_step_leaves_nothing_behind_on_the_processor(monkeypatch):
    # The meta device holds no numbers, but like a GPU it refuses to mix with the processor.
    adam = torch.optim.AdamW
    monkeypatch.setattr(torch.optim, "AdamW", lambda *a, fused, **options: adam(*a, **options))
    learner = Learner(Model(4, 16).on(Device("meta", own_kernels=False)))
    assert learner.step(3, np.zeros(4, position_type(3)), 0.01).is_meta


def test_a_gpu_is_used_when_pytorch_sees_one(monkeypatch):
    assert find_device("cpu") == Device() and find_device("cpu", torch_layers=True) == AS_ON_A_GPU
    with pytest.raises(NoSuchDevice, match="cuda:99"):
        find_device("cuda:99")
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("cuda"))
    monkeypatch.setattr(torch, "zeros", lambda *_, device: torch.ones(1))
    assert find_device() == Device("cuda", own_kernels=False)
    assert find_device().games > find_device("cpu").games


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
    assert duel(trained, untrained, 7, pairs=10, simulations=4, seed=1) >= 18
    assert duel(untrained, trained, 7, pairs=10, simulations=4, seed=1) <= 2


@pytest.mark.parametrize("size", [MIN_SIZE, 7, 13, MAX_SIZE])
def test_the_trainer_sees_the_same_planes_as_the_game(size):
    chance = np.random.default_rng(size)
    crowding = np.linspace(0, 0.9, 60)[:, None, None]
    stones = chance.choice(np.int8([-1, 1]), (60, size, size))
    boards = stones * (chance.random(stones.shape) < crowding)
    assert np.array_equal(encode_square(boards), encode(boards))


def test_workers_batches_arrive_while_the_learner_is_busy():
    results = multiprocessing.get_context("spawn").Queue(maxsize=1)
    arrivals = received(results)
    for size in range(11, 20):
        # There is room for this only once the batch before it has been taken.
        results.put((size, np.zeros(200, position_type(size))), timeout=60)
    assert [arrivals.get(timeout=60)[0] for _ in range(11, 20)] == list(range(11, 20))
