"""Games a second through `convert --to json`, against another checkout.

python -m tests.benchmarks.reading_speed OTHER_CHECKOUT
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from hex_tui.engine import new_game
from hex_tui.records.hexworld import write_link
from hex_tui.records.move_text import write_move_list
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.tree import Record
from tests.helpers import random_game

GAMES, MOVES, ROUNDS = 3000, 60, 5


def write_golem(record):
    cells = [node.action for node in record.current.path()[1:]]
    moves = (
        f";{'WB'[number % 2]}[{chr(97 + cell.column)}{chr(97 + cell.row)}]"
        for number, cell in enumerate(cells)
    )
    return f"(;FF[4]EV[hex.ch]PB[Zoë]PW[Bo]SZ[11]RE[B]SO[littlegolem.com]{''.join(moves)})"


def game(seed):
    record = Record.starting_at(new_game())
    for state in random_game(new_game(swap=False), seed)[1 : MOVES + 1]:
        record.append(state.last_cell)
    return record


def processor_seconds(checkouts, path):
    """Of each whole command. They share one core at the same time, so noise slows them alike."""
    outputs = [path.with_name(f"{number}.json") for number in range(len(checkouts))]
    children = []
    for checkout, output in zip(checkouts, outputs):
        with output.open("wb") as file:
            command = [sys.executable, "-m", "hex_tui", "convert", path, "--to", "json"]
            variables = {**os.environ, "PYTHONPATH": str(checkout)}
            children.append(subprocess.Popen(command, cwd=checkout, env=variables, stdout=file))
    usages = [os.wait4(child.pid, 0)[2] for child in children]
    assert all(output.read_bytes().count(b"\n") == GAMES for output in outputs)
    return [usage.ru_utime + usage.ru_stime for usage in usages]


if __name__ == "__main__":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    checkouts, records = (Path.cwd(), Path(sys.argv[1])), [game(seed) for seed in range(200)]
    for write in (write_sgf, write_golem, write_link, write_move_list):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "games.txt")
            texts = [write(record) for record in records] * (GAMES // len(records))
            path.write_text("\n".join(texts), "utf-8")
            rounds = [processor_seconds(checkouts, path) for _ in range(ROUNDS)]
        ratios = [theirs / ours for ours, theirs in rounds]
        print(
            f"{write.__name__.removeprefix('write_')}:"
            f" {GAMES / median(ours for ours, _ in rounds):,.0f} games a second,"
            f" {median(ratios):.0%} of the other's ({min(ratios):.0%} to {max(ratios):.0%})",
            flush=True,
        )
