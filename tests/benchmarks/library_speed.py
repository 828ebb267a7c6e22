"""Adding, searching and launching with a large library.

python -m tests.benchmarks.library_speed GAMES [--home FOLDER] [--only PART...]

A library left in `--home` can be searched again without adding it again.
"""

import argparse
import compileall
import os
import random
import select
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import hex_tui
from hex_tui.records.reading import read_game
from hex_tui.storage.index.game_index import GameIndex
from hex_tui.storage.index.query import Order, Query, Sort
from hex_tui.storage.index.search_text import parse_query
from tests.benchmarks.terminal_speed import arrival_of
from tests.terminal import HEX_TUI, Terminal

GAMES_A_FILE, MOVES, SIZE, ROUNDS, LAUNCHES = 20_000, 60, 13, 15, 21
CELLS = [chr(97 + column) + chr(97 + row) for column in range(SIZE) for row in range(SIZE)]


def golem_game(number):
    """Ann plays in every game, as in a download. The first six moves follow popular lines."""
    chance = random.Random(number)
    opening = [CELLS[27 * ply + min(int(chance.expovariate(0.5)), 26)] for ply in range(6)]
    moves = opening + chance.sample([cell for cell in CELLS if cell not in opening], MOVES - 6)
    if chance.random() < 0.5 and moves[0][::-1] not in moves[2:]:
        moves[1] = "swap"
    red, blue = chance.sample(["Ann", f"Rival {chance.randrange(500)}"], 2)
    date = f"{chance.randint(2005, 2026)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
    head = (
        f"FF[4]GC[game #{number}]PB[{red}]PW[{blue}]DT[{date}]SZ[{SIZE}]RE[{chance.choice('BW')}]"
    )
    body = "".join(f";{'WB'[ply % 2]}[{move}]" for ply, move in enumerate(moves))
    return f"(;{head}{body})\n"


def cost(home, *arguments):
    """Processor seconds, wall seconds and peak megabytes of one command."""
    started, variables = time.perf_counter(), {**os.environ, "HEX_TUI_HOME": str(home)}
    child = subprocess.Popen([*HEX_TUI, *arguments], stdout=subprocess.DEVNULL, env=variables)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss / 1000


def add(home, games):
    """In files of 20,000, so that the last shows whether adding slows as the library grows."""
    source, starts = home / "download.hsgf", range(0, games, GAMES_A_FILE)
    for start in starts:
        with source.open("w") as file:
            file.writelines(map(golem_game, range(start, min(games, start + GAMES_A_FILE))))
        seconds, wall, memory = cost(home, "games", "add", source)
        line = f"add to {start:,}: {seconds:.1f} s ({wall:.1f} s wall), {memory:.0f} MB"
        if start in (starts[0], starts[-1]):
            plain, plain_wall, _ = cost(home, "convert", source, "--to", "json")
            line += f"; {seconds / plain:.2f}x convert ({wall / plain_wall:.2f}x wall)"
        print(line, flush=True)
    for pattern in ("*.sgf", "index.*"):
        size = sum(path.stat().st_size for path in (home / "games").glob(pattern))
        print(f"{pattern}: {size / 1e6:.0f} MB")


def grow(home, games):
    """2,000 more games, added in turn to an empty library and to this one, then taken out."""
    source, ratios, kept = home / "download.hsgf", [], set((home / "games").glob("*.sgf"))
    source.write_text("".join(map(golem_game, range(games, games + 2000))))
    for _ in range(5):
        with tempfile.TemporaryDirectory() as empty:
            small, large = (cost(each, "games", "add", source)[0] for each in (empty, home))
        ratios.append(large / small)
        for path in set((home / "games").glob("*.sgf")) - kept:
            path.unlink()
        GameIndex(home / "games").refresh()
    print(f"grow: {median(ratios):.2f}x an empty library, {min(ratios):.2f} to {max(ratios):.2f}")


def report(name, call):
    samples = []
    for _ in range(ROUNDS):
        started = time.process_time()
        call()
        samples.append(1000 * (time.process_time() - started))
    print(f"{name}: {median(samples):.1f} ms, worst {max(samples):.1f}")


def search(home, games):
    index = GameIndex(home / "games")
    assert index.count() == games
    line = read_game(golem_game(0)).current.path()
    report("refresh, nothing changed", index.refresh)
    for text in ("", "ann", '"rival 77"', "rival 13x13 2020..2026 won:ann"):
        report(f"search {text!r}", lambda text=text: index.find(parse_query(text)))
    report("sort all by name", lambda: index.find(order=Order(Sort.RED)))
    for ply in (0, 1, 4, 40):
        state = line[ply].state
        report(f"search by position, move {ply}", lambda s=state: index.find(Query(position=s)))
        report(f"explorer, move {ply}", lambda s=state: index.explore(s))
    ids = index.find()
    report("100 rows", lambda: index.rows(ids[-100:]))
    rows = iter(index.rows(ids[:ROUNDS]))
    report("load a game", lambda: index.load(next(rows)))


def screen(home, games):
    """Wall time from a key to the text that it brings, at 80x24."""

    def wait(keys, text):
        """The emulator is slow, so it is fed only when the output pauses."""
        terminal.settle(0.4)
        sent = time.perf_counter()
        terminal.send(keys)
        while time.perf_counter() < sent + 60:
            chunks = []
            while select.select([terminal.master], [], [], 0.4)[0]:
                chunks.append((os.read(terminal.master, 1 << 16), time.perf_counter()))
            times = []
            for data, arrived in chunks:
                terminal.stream.feed(data)
                if text in terminal.text:
                    times.append(arrived)
            if times:
                return 1000 * (times[0] - sent)
        raise TimeoutError(terminal.text)

    found = GameIndex(home / "games").count(parse_query('"rival 77"'))
    samples = {"open": [], "step": [], "end": [], "search": []}
    for _ in range(5):
        with Terminal(HEX_TUI, home) as terminal:
            terminal.wait_for("to move")
            samples["open"].append(wait("g", f" 1 of {games:,}"))
            samples["step"].append(wait("j", f" 2 of {games:,}"))
            samples["end"].append(wait(">", f"{games:,} of {games:,}"))
            wait('/"rival 7', "won:ann")
            samples["search"].append(wait("7", f" 1 of {found:,} "))
    print("screen:", ", ".join(f"{name} {median(ms):.0f} ms" for name, ms in samples.items()))


def launch(home, games):
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryDirectory() as loose:
        Path(loose, "games").mkdir()
        for number in range(games):
            Path(loose, "games", f"{number}.hsgf" if number % 2 else f"{number}.sgf").write_text(
                golem_game(number)
            )
        homes = {"empty": empty, "added": home, "a file each": loose}
        samples = {name: [] for name in homes}
        for _ in range(LAUNCHES):
            for name, folder in homes.items():
                with Terminal(HEX_TUI, folder) as terminal:
                    samples[name].append(arrival_of(terminal, "to move") - terminal.started)
    for name, times in samples.items():
        ratio = median(ours / theirs for ours, theirs in zip(times, samples["empty"]))
        print(
            f"launch, {name}: {1000 * median(times):.0f} ms, {ratio:.2f}x; first {times[0]:.2f} s"
        )


if __name__ == "__main__":
    parts = {"add": add, "grow": grow, "search": search, "screen": screen, "launch": launch}
    parser = argparse.ArgumentParser()
    parser.add_argument("games", type=int)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    flags = parser.parse_args()
    compileall.compile_dir(Path(hex_tui.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = flags.home or Path(scratch)
        folder.mkdir(exist_ok=True)
        for part in flags.only:
            parts[part](folder, flags.games)
