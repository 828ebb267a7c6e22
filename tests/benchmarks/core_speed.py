"""The rules beside OpenSpiel, the SGF reader, and the search.

python -m tests.benchmarks.core_speed        (needs the bench extra)
"""

import os
import time

from hex_tui.ai import ONE_THREAD
from hex_tui.engine import new_game
from hex_tui.records.reading import read_games
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.summary import write_json
from hex_tui.records.tree import Record
from tests.helpers import random_game


def best_seconds(work):
    times = []
    for _ in range(5):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def rules(start, games):
    import pyspiel

    theirs = pyspiel.load_game("hex", {"board_size": 11})
    actions = [[cell.row * 11 + cell.column for cell in game] for game in games]

    def ours():
        for game in games:
            state = start
            for cell in game:
                state = state.play(cell)

    def copying():
        for game in actions:
            state = theirs.new_initial_state()
            for action in game:
                state = state.child(action)

    def in_place():
        for game in actions:
            state = theirs.new_initial_state()
            for action in game:
                state.apply_action(action)

    moves = sum(map(len, games))
    for name, work in (
        ("GameState.play", ours),
        ("OpenSpiel child", copying),
        ("OpenSpiel apply_action", in_place),
    ):
        print(f"{name}: {moves / best_seconds(work):,.0f} moves a second ({moves:,} moves)")


def reader(start, games):
    texts = []
    for game in games:
        record = Record.starting_at(start)
        for cell in game[:60]:
            record.append(cell)
        texts.append(write_sgf(record))
    for copies in (1, 5):
        data = "".join(texts * copies).encode()
        seconds = best_seconds(lambda data=data: [write_json(game) for game in read_games(data)])
        print(
            f"SGF to JSON, {len(texts) * copies} games of 60 moves: "
            f"{len(texts) * copies / seconds:,.0f} a second"
        )


def search(start, games):
    from hex_tui.ai.network import default_network
    from hex_tui.ai.search import Search

    searcher, started = Search(default_network()), time.perf_counter()
    for game in games[:6]:
        deadline = time.perf_counter() + 1
        searcher.run(
            start.play(game[0]).play(game[1]), 1e9, lambda d=deadline: time.perf_counter() > d
        )
    seconds = time.perf_counter() - started
    print(f"search: {searcher.evaluations / seconds:,.0f} evaluations a second")


if __name__ == "__main__":
    os.environ.update(ONE_THREAD)
    empty = new_game(swap=False)
    random_games = [[s.last_cell for s in random_game(empty, seed)[1:]] for seed in range(200)]
    for measure in (rules, reader, search):
        measure(empty, random_games)
