"""A training run in a folder: self-play feeds the learner, and checkpoints let it resume."""

import contextlib
import multiprocessing
import os
import queue
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import torch
from torch import Tensor

from hex_tui.training.backends.base import Backend
from hex_tui.training.learner import Learner
from hex_tui.training.model import Model
from hex_tui.training.replay import DEFAULT_WINDOW, ReplayBuffer
from hex_tui.training.selfplay import Positions, SelfPlay

STEPS_A_ROUND = 20
REPORT_SECONDS = 120

Arrivals = queue.SimpleQueue[tuple[int, Positions]]


@dataclass(frozen=True)
class Settings:
    folder: Path
    minutes: float = 60.0
    steps: int | None = None
    seed: int = 1
    backend: Backend = field(default_factory=Backend)
    start_from: Path | None = None
    blocks: int = 8
    channels: int = 32
    sizes: tuple[int, ...] = ()
    simulations: int = 16
    games: int | None = None
    batch: int = 128
    reuse: float = 3.0
    rate: float = 0.004
    final_rate: float | None = None
    window: int = DEFAULT_WINDOW
    workers: int | None = None
    # Positions to gather before the first step, so that it does not learn a few by heart.
    warm_up: int = 2000

    def rate_at(self, progress: float) -> float:
        """The learning rate when this share of the command's steps or minutes has passed."""
        final = self.rate if self.final_rate is None else self.final_rate
        return self.rate + (final - self.rate) * min(1.0, progress)

    def self_play(self, model: Model, seed: list[int]) -> SelfPlay:
        games = self.games or self.backend.games
        return SelfPlay(model, self.backend, self.sizes, games, self.simulations, seed)

    @property
    def worker_count(self) -> int:
        return self.backend.workers if self.workers is None else self.workers


def _replace_file(path: Path, write: Callable[[BinaryIO], None]) -> None:
    draft = path.with_suffix(".part")
    with draft.open("wb") as file:
        write(file)
    draft.replace(path)


def read_weights(path: Path, blocks: int = 0, channels: int = 0) -> tuple[Model, int]:
    with np.load(path) as stored:
        weights = dict(stored)
    positions = int(weights.pop("positions"))
    return Model.from_weights(weights, blocks, channels), positions


def _self_play_worker(settings: Settings, seed: list[int], results: Any, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    settings.backend.prepare()
    model = read_weights(settings.folder / "weights.npz")[0]
    games = settings.self_play(model, seed)
    while os.getppid() == parent:
        latest, positions = read_weights(settings.folder / "weights.npz")
        model.load_state_dict(latest.state_dict())
        results.put(games.play(positions))
    results.cancel_join_thread()


def received(results: Any) -> Arrivals:
    """What the workers send, read as it comes.

    A pipe holds less than one batch. Read only between rounds, it would seem empty after each
    batch, and the workers' other games would wait for ever longer.
    """
    arrivals = Arrivals()

    def receive() -> None:
        # The pipe closes under this thread when the run is over.
        with contextlib.suppress(EOFError, OSError):
            while True:
                arrivals.put(results.get())

    threading.Thread(target=receive, daemon=True).start()
    return arrivals


class Run:
    def __init__(self, settings: Settings, report: Callable[[str], None]) -> None:
        self.settings, self._report = settings, report
        settings.backend.prepare()
        torch.manual_seed(settings.seed)
        settings.folder.mkdir(parents=True, exist_ok=True)
        self.replay, self.seconds, self._stopping = ReplayBuffer(settings.window), 0.0, False
        if (settings.folder / "checkpoint.pt").exists():
            self._resume()
        elif settings.start_from:
            model, positions = read_weights(settings.start_from, settings.blocks, settings.channels)
            self.learner = Learner(model, settings.backend)
            self.replay.total = self.replay.inherited = positions
        else:
            self.learner = Learner(Model(settings.blocks, settings.channels), settings.backend)

    def stop(self) -> None:
        """End after the current round, so that no half-made step is saved."""
        self._stopping = True

    def _resume(self) -> None:
        # By way of the processor, so that a run can go on with another device.
        state = torch.load(self.settings.folder / "checkpoint.pt", "cpu", weights_only=True)
        model = Model.from_weights({n: t.numpy() for n, t in state["model"].items()})
        self.learner = Learner(model, self.settings.backend)
        self.learner.restore(state)
        self.replay.total, self.seconds = state["positions"], state["seconds"]
        self.replay.inherited = state.get("inherited", 0)
        with np.load(self.settings.folder / "replay.npz") as chunks:
            self.replay.chunks.extend((int(name.split("_")[1]), chunks[name]) for name in chunks)

    def _publish(self) -> None:
        arrays: dict[str, Any] = {
            n: w.astype(np.float16) for n, w in self.learner.average.weights().items()
        }
        arrays["positions"] = np.array(self.replay.total)
        _replace_file(self.settings.folder / "weights.npz", lambda file: np.savez(file, **arrays))

    def save(self) -> None:
        folder = self.settings.folder
        chunks: dict[str, Any] = {
            f"{at}_{size}": c for at, (size, c) in enumerate(self.replay.chunks)
        }
        state = self.learner.state() | {"positions": self.replay.total, "seconds": self.seconds}
        state["inherited"] = self.replay.inherited
        _replace_file(folder / "replay.npz", lambda file: np.savez(file, **chunks))
        _replace_file(folder / "checkpoint.pt", lambda file: torch.save(state, file))
        self._publish()

    def train(self) -> None:
        settings = self.settings
        self._publish()
        spawning = multiprocessing.get_context("spawn")
        results = spawning.Queue()
        seeds = [[settings.seed, self.learner.steps, n] for n in range(settings.worker_count + 2)]
        workers = [
            spawning.Process(target=_self_play_worker, args=(settings, seed, results, os.getpid()))
            for seed in seeds[2:]
        ]
        for worker in workers:
            worker.start()
        try:
            self._learn(received(results), seeds[0], np.random.default_rng(seeds[1]))
        finally:
            for worker in workers:
                worker.kill()
            self.save()

    def _learn(self, arrivals: Arrivals, seed: list[int], rng: np.random.Generator) -> None:
        settings, learner, replay = self.settings, self.learner, self.replay
        own_games = settings.self_play(learner.average, seed)
        started = reported = time.monotonic()
        seconds_before, total_before, steps_before = self.seconds, replay.total, learner.steps
        losses: list[Tensor] = []
        while not self._stopping and (
            learner.steps != settings.steps and time.monotonic() - started < settings.minutes * 60
        ):
            while not arrivals.empty():
                replay.add(*arrivals.get())
            used = (learner.steps - steps_before) * settings.batch
            # Not the replay's length, which a warm-up as large as its window would never reach.
            if replay.total - replay.inherited < settings.warm_up or used > settings.reuse * (
                replay.total - total_before
            ):
                # Ahead of the workers: play rather than wait.
                replay.add(*own_games.play(replay.total))
                continue
            remaining = STEPS_A_ROUND if settings.steps is None else settings.steps - learner.steps
            if remaining <= 0:
                break
            if settings.steps is None:
                rate = settings.rate_at((time.monotonic() - started) / (settings.minutes * 60))
            else:
                rate = settings.rate_at(1 - remaining / (settings.steps - steps_before))
            for _ in range(min(STEPS_A_ROUND, remaining)):
                losses.append(learner.step(*replay.sample(settings.batch, rng), rate))
            if settings.worker_count:
                self._publish()
            self.seconds = seconds_before + time.monotonic() - started
            if time.monotonic() - reported > REPORT_SECONDS:
                self._progress(losses)
                self.save()
                losses, reported = [], time.monotonic()
        if losses:
            self._progress(losses)

    def _progress(self, losses: list[Tensor]) -> None:
        policy, value = torch.stack(losses).mean(0).tolist()
        self._report(
            f"{self.seconds / 60:6.1f} min  {self.replay.total:9,} positions  "
            f"{self.learner.steps:7,} steps  policy loss {policy:.3f}  value loss {value:.3f}"
        )
