"""Bytes, latency, launch time and memory, through a pseudo-terminal.

python -m tests.benchmarks.terminal_speed [launch | drawing]       (needs the bench extra)
"""

import argparse
import compileall
import os
import random
import select
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median

import psutil

import hex_tui
from hex_tui.engine import new_game
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.tree import Record
from tests.helpers import random_game
from tests.terminal import HEX_TUI, Terminal

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Quit")
Empty().run()
"""
LAUNCHES = 15


def megabytes(process):
    return psutil.Process(process.pid).memory_info().rss / 1e6


def arrival_of(terminal, text):
    """When these bytes arrive. The emulator is slow, so it is fed only afterwards."""
    data = b""
    while text.encode() not in data:
        assert select.select([terminal.master], [], [], 30)[0], data
        data += os.read(terminal.master, 1 << 16)
    arrived = time.perf_counter()
    terminal.stream.feed(data)
    return arrived


def press(terminal, keys):
    """Milliseconds until the last byte of the reply, and its size."""
    before, sent, last = len(terminal.output), time.perf_counter(), None
    terminal.send(keys)
    while arrived := terminal.read(0.03 if last else 1)[1]:
        last = arrived
    return last and (1000 * (last - sent), len(terminal.output) - before)


def summary(samples):
    times, sizes = zip(*samples)
    size = f"{median(sizes):4.0f} B median, {max(sizes):4} at most"
    return f"{size}, {median(times):4.1f} ms (n={len(times)})"


def play(size, terminal_size):
    chance, cursor_moves, stones = random.Random(1), [], []
    flags = ["--size", str(size), "--no-swap"]
    with (
        tempfile.TemporaryDirectory() as home,
        Terminal([*HEX_TUI, *flags], home, terminal_size, COLORTERM="truecolor") as terminal,
    ):
        terminal.wait_for("Quit")
        terminal.settle()
        at, taken = (size // 2, size // 2), set()
        while len(stones) < 50 and "wins" not in terminal.text:
            key, (across, down) = chance.choice(
                list(zip("hlkj", ((-1, 0), (1, 0), (0, -1), (0, 1))))
            )
            if not (0 <= at[0] + across < size and 0 <= at[1] + down < size):
                continue
            at = (at[0] + across, at[1] + down)
            cursor_moves.append(press(terminal, key))
            if at not in taken and chance.random() < 0.8:
                taken.add(at)
                stones.append(press(terminal, "\r"))
        idle = terminal.settle(1.5)
        print(
            f"{size}x{size} at {terminal_size}: idle {idle} B, {megabytes(terminal.process):.1f} MB"
        )
        print(f"  cursor {summary(cursor_moves)}\n  stone  {summary(stones)}")


def study_of(moves, nodes):
    """A line on 19x19, with variations up to that many nodes."""
    chance, record = random.Random(1), Record.starting_at(new_game(19, swap=False))
    line = [record.root]
    while len(line) <= moves:
        cell = chance.choice(line[-1].state.legal_moves())
        if not line[-1].state.play(cell).outcome:
            line.append(line[-1].play(cell))
    nodes -= moves
    while nodes > 0:
        node = chance.choice(line[:-1])
        for _ in range(10):
            if not node.state.outcome:
                parent, known = node, len(node.children)
                node = parent.play(chance.choice(parent.state.legal_moves()))
                nodes -= len(parent.children) - known
    return write_sgf(record)


def stepping(moves, nodes):
    """While the game is being analysed, as it is when it has just been opened."""
    with tempfile.TemporaryDirectory() as home:
        (path := Path(home, "study.sgf")).write_text(study_of(moves, nodes))
        command = [*HEX_TUI, "open", str(path), "--threads", "1"]
        with Terminal(command, home, (120, 40), COLORTERM="truecolor") as terminal:
            terminal.wait_for(f"/{moves} ")
            terminal.send("<")
            terminal.settle(0.05)
            pairs = [(press(terminal, "."), press(terminal, "hl"[n % 2])) for n in range(moves)]
        steps, others = ([sample for sample in each if sample] for each in zip(*pairs))
        print(f"a study of {moves} moves and {nodes} nodes")
        print(f"  step   {summary(steps)}\n  cursor {summary(others)}")


def idle_dialogs():
    places = {"menu": "\x1b", "new game": "n" + "\x1b[B" * 5, "help": "?", "palette": "\x10un"}
    for name, keys in places.items():
        with tempfile.TemporaryDirectory() as home, Terminal(HEX_TUI, home) as terminal:
            terminal.wait_for("Quit")
            terminal.send(keys)
            terminal.settle(1)
            print(f"idle in the {name}: {terminal.settle(2)} B")


def clock_ticks():
    command = [*HEX_TUI, "--no-swap", "--clock", "5+0"]
    with tempfile.TemporaryDirectory() as home, Terminal(command, home) as terminal:
        terminal.send("\r")
        terminal.wait_for("4:59")
        print("bytes a clock tick:", *(len(terminal.read(2)[0]) for _ in range(3)))


def fill_library(home, games):
    record = Record.starting_at(new_game())
    for state in random_game(record.root.state, 1)[1:61]:
        record.append(state.last_move)
    Path(home, "games").mkdir()
    for number in range(games):
        Path(home, "games", f"{number}.sgf").write_text(write_sgf(record))


def launch():
    with tempfile.TemporaryDirectory() as fresh, tempfile.TemporaryDirectory() as used:
        fill_library(used, 5000)
        cases = {
            "empty Textual app": ([sys.executable, "-c", EMPTY_APP], fresh),
            "hex-tui": (HEX_TUI, fresh),
            "hex-tui, resuming among 5,000 games": (HEX_TUI, used),
        }
        results = {name: [] for name in cases}
        for _ in range(LAUNCHES):
            for name, (command, home) in cases.items():
                with Terminal(command, home) as terminal:
                    seconds = arrival_of(terminal, "Quit") - terminal.started
                    terminal.settle(0.3)
                    used = sum(psutil.Process(terminal.process.pid).cpu_times()[:2])
                    results[name].append((seconds, used, megabytes(terminal.process)))
    # Processor time, up to when the app is at rest, depends less on what else is running.
    empty_times, empty_used, _ = zip(*results["empty Textual app"])
    for name, samples in results.items():
        times, used, memory = zip(*samples)
        print(
            f"{name}: {1000 * median(times):.0f} ms, {median(times) / median(empty_times):.2f}x, "
            f"processor {mean(used) / mean(empty_used):.2f}x, {median(memory):.1f} MB"
        )


def against_the_computer():
    flags = ["--vs", "computer", "--first", "2", "--no-swap", "--level"]
    firsts, keys = [], []
    with tempfile.TemporaryDirectory() as home:
        for _ in range(5):
            with Terminal([*HEX_TUI, *flags, "3"], home) as terminal:
                firsts.append(arrival_of(terminal, "Blue to move") - terminal.started)
        with Terminal([*HEX_TUI, *flags, "8"], home) as terminal:
            for cell in ("c3", "h4", "d8", "i9", "j2", "b10"):
                terminal.wait_for("Blue to move")
                terminal.send(f"/{cell}\r")
                terminal.settle(0.05)
                for key in "hl" * 6:
                    if "thinking" in terminal.text:
                        # To the first byte: the computer's own move may follow at any moment.
                        sent = time.perf_counter()
                        terminal.send(key)
                        keys.append(1000 * (terminal.read(5)[1] - sent))
                        terminal.settle(0.03)
            (worker,) = psutil.Process(terminal.process.pid).children()
            memory = megabytes(terminal.process) + megabytes(worker)
    print(f"level 3 has moved {median(firsts):.2f} s after launch (n=5)")
    print(f"level 8 thinking: keys {median(keys):.1f} ms, worst {max(keys):.1f} (n={len(keys)})")
    print(f"game and worker: {memory:.0f} MB")


def drawing():
    idle_dialogs()
    for board, window in ((11, (80, 24)), (19, (80, 24)), (11, (120, 40)), (11, (200, 55))):
        play(board, window)
    stepping(60, 60)
    stepping(300, 5000)
    clock_ticks()
    against_the_computer()


if __name__ == "__main__":
    parts = {"launch": launch, "drawing": drawing}
    parser = argparse.ArgumentParser()
    parser.add_argument("part", nargs="?", choices=parts)
    chosen = parser.parse_args().part
    # As installing does, and as Textual has had done.
    compileall.compile_dir(Path(hex_tui.__file__).parent, quiet=1)
    for name in [chosen] if chosen else parts:
        parts[name]()
