"""Runs the real study screen with a random network of KataHex's 2024 shape. It needs Linux.

python -m tests.benchmarks.katahex_study

It reports the time to the first answer, the time of a key while the network thinks, the time and
processor time of a review of 60 moves on 13x13, and the memory of all the processes together.
"""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from hex_tui.ai.chooser import Chooser
from hex_tui.ai.searchers import Searchers
from hex_tui.engine import new_game
from tests.ai.katahex_files import SHAPE_2024, RandomNetwork
from tests.helpers import children_of
from tests.terminal import HEX_TUI, Terminal


def long_game(seed=0):
    chooser, state, moves = Chooser(Searchers(seed)), new_game(13), []
    while not state.outcome and len(moves) < 60:
        moves.append(chooser.choose(state, 2, 1.0))
        state = state.play(moves[-1])
    return "13x13 " + " ".join(map(str, moves)) if len(moves) == 60 else long_game(seed + 1)


def family(pid):
    return [pid, *(each for child in children_of(pid) for each in family(child))]


def megabytes(pid):
    """Proportional set size, which counts a shared page once."""
    total = 0
    for each in family(pid):
        with suppress(OSError, TypeError):
            total += int(
                re.search(r"Pss: +(\d+)", Path(f"/proc/{each}/smaps_rollup").read_text())[1]
            )
    return total * 1024 / 1e6


def study(home, game, *flags):
    with Terminal([*HEX_TUI, "study", game, *flags], home) as terminal:
        terminal.wait_for("Move")
        shown = time.perf_counter()
        terminal.wait_for("(estimate)")
        now, keys, most = time.perf_counter(), [], 0
        print(f"first answer: {now - shown:.2f} s, {now - terminal.started:.2f} s from the launch")
        for _ in range(10):
            number = int(re.search(r"Move (\d+)", terminal.text)[1])
            terminal.send("\x1b[D" if number else "\x1b[C")
            pressed = time.perf_counter()
            terminal.wait_until(lambda n=number: f"Move {n}/" not in terminal.text)
            keys.append(time.perf_counter() - pressed)
            while time.perf_counter() < pressed + 2:
                terminal.read(0.2)
            most = max(most, megabytes(terminal.process.pid))
        processes = len(family(terminal.process.pid))
    print(f"10 keys: median {statistics.median(keys):.3f} s, slowest {max(keys):.3f} s")
    print(f"memory: at most {most:.0f} MB, in {processes} processes", flush=True)


def review(home, game):
    command = [*HEX_TUI, "analyse", game, "--to", "json"]
    started, environment = time.monotonic(), os.environ | {"HEX_TUI_HOME": str(home)}
    before = os.times()
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    spent = sum(os.times()[2:4]) - sum(before[2:4])
    print(
        f"review: {time.monotonic() - started:.0f} s, {spent:.0f} s of processor time", flush=True
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="*", default=["study", "review"])
    parser.add_argument(
        "--value-gain",
        type=float,
        default=1,
        help="at -8 most moves seem to be mistakes",
    )
    flags, game = parser.parse_args(), long_game()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        network = RandomNetwork(**SHAPE_2024, value_gain=flags.value_gain)
        file, started = network.save(Path(folder) / "random.bin.gz"), time.monotonic()
        environment = os.environ | {"HEX_TUI_HOME": str(home)}
        subprocess.run([*HEX_TUI, "network", "add", file], env=environment, check=True)
        print(f"adding: {time.monotonic() - started:.1f} s")
        for name in flags.what:
            {"study": study, "review": review}[name](home, game)


if __name__ == "__main__":
    main()
