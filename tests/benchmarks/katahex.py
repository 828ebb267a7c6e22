"""Compares hex-tui with a KataHex engine that you have built, on networks with random weights.

python -m tests.benchmarks.katahex agree ENGINE_OF_2024
python -m tests.benchmarks.katahex agree ENGINE_OF_2022 --versions 8 9 10 --largest 13
python -m tests.benchmarks.katahex speed ENGINE --size 13

`agree` compares what `kata-raw-nn 0` prints. `speed` compares evaluations for each second of
processor time on one thread, in turns; it reads the engine's time from /proc, so it needs Linux.
"""

import argparse
import math
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from hex_tui.ai import ONE_THREAD

os.environ.update(ONE_THREAD)

from hex_tui.ai.katahex.network import KataHexNetwork
from hex_tui.ai.search import Search
from hex_tui.cli.network_file import lent_network
from hex_tui.engine import new_game
from hex_tui.solver import never
from tests.ai.katahex_files import ORDINARY, POOLING, SHAPE_2024, RandomNetwork

SETTINGS = {
    "logAllGTPCommunication": "false",
    "logSearchInfo": "false",
    "logToStderr": "false",
    "rules": "{}",
    "allowResignation": "false",
    "resignThreshold": -0.9,
    "resignConsecTurns": 3,
    "lagBuffer": 1.0,
    "ponderingEnabled": "false",
    "numSearchThreads": 1,
    "numEigenThreadsPerModel": 1,
    "nnCacheSizePowerOfTwo": 12,
    "nnMutexPoolSizePowerOfTwo": 8,
}
SHAPE_2022 = {
    "blocks": [POOLING if n % 5 == 0 and n else ORDINARY for n in range(40)],
    "channels": 256,
    "pooled": 64,
    "head": 48,
    "stem": 5,
}
SHAPE_2025 = {
    "blocks": [[POOLING if n % 3 == 2 else ORDINARY, ORDINARY] for n in range(28)],
    "channels": 512,
    "pooled": 64,
    "head": 64,
}
SIZES = [(5, 5), (11, 11), (13, 13), (19, 19), (9, 6), (7, 12)]


class Engine:
    def __init__(self, *command):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, text=True, **pipes)
        self._has_doubled_grid = self.ask("name") == "KataGo"

    def ask(self, command):
        print(command, file=self.process.stdin, flush=True)
        reply = ""
        while (line := self.process.stdout.readline()).strip():
            reply += line
        assert reply.startswith("="), (command, reply)
        return reply[1:].strip()

    def set_up(self, size, cells):
        self.ask(f"boardsize {size[0]} {size[1]}")
        self.ask("clear_board")
        for number, cell in enumerate(cells):
            doubled = f"({2 * cell.column + cell.row + 1},{2 * cell.row + 1})"
            self.ask(f"play {'bw'[number % 2]} {doubled if self._has_doubled_grid else cell}")

    def raw_output(self):
        words = self.ask("kata-raw-nn 0").split()
        policy = list(map(float, words[words.index("policy") + 1 : words.index("policyPass")]))
        return float(words[words.index("whiteWin") + 1]), policy

    def processor_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def close(self):
        self.process.communicate("quit\n")


def katahex(program, network, **settings):
    config = network.with_name("engine.cfg")
    config.write_text("".join(f"{k} = {v}\n" for k, v in (SETTINGS | settings).items()))
    return closing(Engine(program, "gtp", "-config", config, "-model", network))


def unfinished_game(size, length, rng):
    state, cells = new_game(size, swap=False), []
    while len(cells) < length:
        cell = rng.choice(state.board.cells_in(state.empty_mask))
        if not state.play(cell).outcome:
            state, cells = state.play(cell), [*cells, cell]
    return state, cells


def differences(ours, theirs):
    """In whiteWin, in the policy as a share of each cell's, and in the number of cells masked."""
    (our_win, our_policy), (their_win, their_policy) = ours.raw_output(), theirs.raw_output()
    shared = [pair for pair in zip(our_policy, their_policy) if not math.isnan(sum(pair))]
    scale = sum(b for _, b in shared) / sum(a for a, _ in shared)
    masks = sum(math.isnan(a) != math.isnan(b) for a, b in zip(our_policy, their_policy))
    return abs(our_win - their_win), max(abs(a * scale / b - 1) for a, b in shared), masks


def agree(flags, folder):
    rng, plain = random.Random(1), {"blocks": [ORDINARY, POOLING, ORDINARY], "stem": 5}
    kinds = {f"small, version {v}": {"version": v, **plain} for v in (8, 9, 10)} | {
        "2022 shape": {"version": 10, **SHAPE_2022},
        **{f"small, {f.lower()}": {"function": f} for f in ("MISH", "RELU", "IDENTITY")},
        "2024 shape": SHAPE_2024,
        "2025 shape": SHAPE_2025,
    }
    sizes = [size for size in SIZES if max(size) <= flags.largest]
    for name, shape in kinds.items():
        if shape.get("version", 11) not in flags.versions:
            continue
        network, found = RandomNetwork(**shape).save(folder / "random.bin.gz"), []
        with closing(Engine(sys.executable, "-m", "hex_tui", "htp", "--network", network)) as ours:
            for size in sizes:
                # KataHex transposes for White only in a square buffer, as it had in training.
                square = {"maxBoardSizeForNNBuffer": max(size), "requireMaxBoardSize": "false"}
                with katahex(flags.engine, network, **square) as theirs:
                    for number in range(8 if name.startswith("small") else 2):
                        length = 2 * rng.randrange(size[0] * size[1] // 4) + number % 2
                        _, cells = unfinished_game(size, length, rng)
                        ours.set_up(size, cells)
                        theirs.set_up(size, cells)
                        found.append(differences(ours, theirs))
        win, policy, masks = map(max, zip(*found))
        print(
            f"{name}: {len(found)} positions, whiteWin within {win:.6f},"
            f" policy within {policy:.3%}, {masks} cells masked differently",
            flush=True,
        )


def rows_in(log):
    """The positions that the engine has evaluated in its last search."""
    return int(re.findall(r"NN rows: (\d+)", log.read_text())[-1])


def speed(flags, folder):
    network = RandomNetwork(**SHAPE_2024).save(folder / "random.bin.gz")
    size, rng, visits = (flags.size, flags.size), random.Random(1), flags.visits
    exact = {
        "maxVisits": visits,
        "maxBoardSizeForNNBuffer": flags.size,
        "defaultBoardSize": size[0],
    }
    log = folder / "engine.log"
    exact |= {"logSearchInfo": "true", "logFile": log}
    with lent_network(str(network)) as weights:
        ours = KataHexNetwork(weights)
        for threads in flags.search_threads:
            with katahex(flags.engine, network, **exact, numSearchThreads=threads) as theirs:
                rates = {"one position": [], "search": []}
                for _ in range(flags.rounds):
                    state, cells = unfinished_game(size, 10, rng)
                    theirs.set_up(size, cells)
                    theirs.raw_output()
                    ours.raw_output(state)
                    before, started = theirs.processor_seconds(), time.process_time()
                    for _ in range(5):
                        ours.raw_output(state)
                    own = 5 / (time.process_time() - started)
                    for _ in range(5):
                        theirs.raw_output()
                    rates["one position"].append((own, 5 / (theirs.processor_seconds() - before)))
                    search, started = Search(ours), time.process_time()
                    search.run(state, visits, never)
                    own = search.evaluations / (time.process_time() - started)
                    before = theirs.processor_seconds()
                    theirs.ask("genmove b")
                    spent = theirs.processor_seconds() - before
                    rates["search"].append((own, rows_in(log) / spent))
            for name, pairs in rates.items():
                own, other = map(statistics.median, zip(*pairs))
                ratios = sorted(a / b for a, b in pairs)
                print(
                    f"{name}, KataHex with {threads} search threads: {own:.1f} against {other:.1f}"
                    f" a second, {statistics.median(ratios):.2f} times"
                    f" ({ratios[0]:.2f} to {ratios[-1]:.2f})",
                    flush=True,
                )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("agree", "speed"))
    parser.add_argument("engine")
    parser.add_argument("--versions", type=int, nargs="+", default=[11])
    parser.add_argument("--largest", type=int, default=19, help="side that the engine can play")
    parser.add_argument("--size", type=int, default=13)
    parser.add_argument("--visits", type=int, default=60)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--search-threads", type=int, nargs="+", default=[1, 8])
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        {"agree": agree, "speed": speed}[flags.what](flags, Path(folder))


if __name__ == "__main__":
    main()
