"""Games a second through `convert --to json`, against another checkout.

python -m tests.benchmarks.reading_speed OTHER_CHECKOUT
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from hex_tui.engine import new_game
from hex_tui.records.hexworld import write_link
from hex_tui.records.move_text import write_move_list
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.tree import Record
from tests.helpers import random_game

GAMES, MOVES, ROUNDS = 3000, 60, 3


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


def processor_seconds(checkout, path):
    """Of the whole command, start-up included."""
    before = sum(os.times()[2:4])
    done = subprocess.run(
        [sys.executable, "-m", "hex_tui", "convert", path, "--to", "json"],
        cwd=checkout,
        env={**os.environ, "PYTHONPATH": str(checkout)},
        capture_output=True,
        check=True,
    )
    assert done.stdout.count(b"\n") == GAMES
    return sum(os.times()[2:4]) - before


if __name__ == "__main__":
    checkouts, records = (Path.cwd(), Path(sys.argv[1])), [game(seed) for seed in range(200)]
    for write in (write_sgf, write_golem, write_link, write_move_list):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "games.txt")
            texts = [write(record) for record in records] * (GAMES // len(records))
            path.write_text("\n".join(texts), "utf-8")
            rounds = [[processor_seconds(each, path) for each in checkouts] for _ in range(ROUNDS)]
        ours, theirs = (GAMES / min(seconds) for seconds in zip(*rounds))
        name = write.__name__.removeprefix("write_")
        print(f"{name}: {ours:,.0f} games a second against {theirs:,.0f}, {ours / theirs:.0%}")
