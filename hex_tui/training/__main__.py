"""`python -m hex_tui.training FOLDER`: train, or go on training, the network."""

import argparse
import os
import signal
from importlib.util import find_spec
from pathlib import Path

from hex_tui.engine import MAX_SIZE, MIN_SIZE

SHIPPED = Path(__file__).parent.parent / "ai" / "weights.npz"


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _size(text: str) -> int:
    if not MIN_SIZE <= _count(text) <= MAX_SIZE:
        raise argparse.ArgumentTypeError(f"sizes run from {MIN_SIZE} to {MAX_SIZE}")
    return int(text)


def _width(text: str) -> int:
    if _count(text) % 16:
        raise argparse.ArgumentTypeError("the width must be a multiple of 16")
    return int(text)


def _file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return Path(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m hex_tui.training",
        description="Train by self-play. Run it again on the same folder to resume.",
        argument_default=argparse.SUPPRESS,
    )
    add = parser.add_argument
    add("folder", type=Path, help="holds the checkpoint, and weights.npz for the game")
    add("--minutes", type=float, help="stop after this long (60)")
    add("--steps", type=int, help="stop at this step")
    add("--seed", type=int, help="with --workers 0 and --steps, a seed repeats a run (1)")
    add("--device", default=None, help="cpu, cuda, cuda:1, mps (a GPU if PyTorch sees one)")
    add(
        "--torch-layers",
        action="store_true",
        default=False,
        help="use plain PyTorch layers in place of our quicker kernels",
    )
    add(
        "--start-from",
        type=_file,
        nargs="?",
        const=SHIPPED,
        help="weights (alone: the shipped ones)",
    )
    add("--blocks", type=_count, help="depth of a new network; may deepen --start-from (8)")
    add("--channels", type=_width, help="width of a new network; may widen --start-from (32)")
    add("--sizes", type=_size, nargs="+", help="board sizes; repeat one for a larger share")
    add("--simulations", type=_count, help="search for each self-play move (16)")
    add("--games", type=_count, help="self-play games in a batch (24; on a GPU, 256 or 2048)")
    add("--batch", type=_count, help="positions a step (128)")
    add("--reuse", type=float, help="most times a position is learnt from, on average (3)")
    add("--window", type=_count, help="most recent positions to learn from (400000)")
    add("--rate", type=float, help="learning rate (0.004)")
    add("--final-rate", type=float, help="let the rate fall evenly to this by the end")
    add("--warm-up", type=_count, help="positions to gather before the first step (2000)")
    add(
        "--workers",
        type=int,
        help="self-play processes beside the learner (1; with the cuda extra, 0)",
    )
    return parser


def main() -> None:
    parser = _parser()
    flags = vars(parser.parse_args())
    if not (find_spec("torch") and find_spec("numba")):
        parser.exit(1, "training needs the train extra: pip install '.[train]'\n")
    # For the workers: one thread each, and no handing of tensors' memory back to the system.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    os.environ.update(MALLOC_TRIM_THRESHOLD_=str(1 << 30), MALLOC_MMAP_MAX_="0")
    from hex_tui.training.backends.choice import NoSuchDevice, find_backend
    from hex_tui.training.run import Run, Settings

    try:
        backend = find_backend(flags.pop("device"), flags.pop("torch_layers"))
    except NoSuchDevice as error:
        parser.exit(1, f"{error}\n")
    print(f"Training on {backend}", flush=True)
    run = Run(Settings(backend=backend, **flags), lambda line: print(line, flush=True))
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: run.stop())
    run.train()


if __name__ == "__main__":
    main()
