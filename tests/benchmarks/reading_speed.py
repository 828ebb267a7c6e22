"""Games a second that are read and replayed, against sgfmill's parsing of the same games as SGF.

python -m tests.benchmarks.reading_speed
"""

import time
from statistics import median

from sgfmill import sgf_grammar

from hex_tui.engine import new_game
from hex_tui.records.hexworld import write_link
from hex_tui.records.move_text import write_move_list
from hex_tui.records.reading import read_games
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.tree import Record
from tests.helpers import random_game

GAMES, MOVES, ROUNDS = 1000, 60, 5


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


def rate(read, data):
    started = time.process_time()
    assert sum(not isinstance(each, Exception) for each in read(data)) == GAMES
    return GAMES / (time.process_time() - started)


if __name__ == "__main__":
    records = [game(seed) for seed in range(200)] * (GAMES // 200)
    as_sgf = "\n".join(map(write_sgf, records)).encode()
    for write in (write_sgf, write_golem, write_link, write_move_list):
        data = "\n".join(map(write, records)).encode()
        pairs = [
            (rate(read_games, data), rate(sgf_grammar.parse_sgf_collection, as_sgf))
            for _ in range(ROUNDS)
        ]
        ours, theirs = map(median, zip(*pairs))
        ratios = [a / b for a, b in pairs]
        print(
            f"{write.__name__.removeprefix('write_')}: {ours:,.0f} games a second,"
            f" sgfmill {theirs:,.0f}; ratio {median(ratios):.2f}"
            f" ({min(ratios):.2f} to {max(ratios):.2f})",
            flush=True,
        )
