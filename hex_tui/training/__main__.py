"""`python -m hex_tui.training FOLDER`: train, or go on training, the network."""

import argparse
import os
import signal
from importlib.util import find_spec
from pathlib import Path

SHIPPED = Path(__file__).parent.parent / "ai" / "weights.npz"


def main() -> None:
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
    add(
        "--start-from",
        type=Path,
        nargs="?",
        const=SHIPPED,
        help="weights (alone: the shipped ones)",
    )
    add("--blocks", type=int, help="depth of a new network; may deepen --start-from (8)")
    add("--channels", type=int, help="width of a new network (32)")
    add("--sizes", type=int, nargs="+", help="board sizes; repeat one for a larger share")
    add("--simulations", type=int, help="search for each self-play move (16)")
    add("--batch", type=int, help="positions a step (128)")
    add("--reuse", type=float, help="most times a position is learnt from, on average (3)")
    add("--rate", type=float, help="learning rate (0.004)")
    add("--final-rate", type=float, help="let the rate fall evenly to this by the end")
    add("--warm-up", type=int, help="positions to gather before the first step (2000)")
    add("--workers", type=int, help="self-play processes beside the learner (1)")
    flags = parser.parse_args()
    if not (find_spec("torch") and find_spec("numba")):
        parser.exit(1, "training needs the train extra: pip install '.[train]'\n")
    # For the workers: one thread each, and no handing of tensors' memory back to the system.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    os.environ.update(MALLOC_TRIM_THRESHOLD_=str(1 << 30), MALLOC_MMAP_MAX_="0")
    from hex_tui.training.run import Run, Settings

    run = Run(Settings(**vars(flags)), lambda line: print(line, flush=True))
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: run.stop())
    run.train()


if __name__ == "__main__":
    main()
