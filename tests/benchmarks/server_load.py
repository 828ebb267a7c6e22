"""The server under load, on loopback. Needs the bench extra.

python -m tests.benchmarks.server_load guests    100 guests in 50 games
python -m tests.benchmarks.server_load club      200 in 100 rated games with clocks, with a chat
                                                 line and a login a second, over 100,000 games
python -m tests.benchmarks.server_load memory    the same club, and 1,000 reconnections
python -m tests.benchmarks.server_load hog       20 guests, and one member who flips through pages
                                                 and dialogs on 8 connections at once
python -m tests.benchmarks.server_load web       1,000 browsers in 500 rated games with clocks, each
                                                 game making a move every five seconds
"""

import argparse
import asyncio
import os
import random
import re
import tempfile
import time
from collections import deque
from contextlib import closing, contextmanager, suppress
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles

import asyncssh
import psutil
from aiohttp.test_utils import unused_port

from hex_tui.club.store.store import Store
from hex_tui.play.options import GameOptions
from hex_tui.records.sgf_writer import write_sgf
from tests.benchmarks import browser_load as web
from tests.server.harness import connect, new_key, start_server

GUESTS = {"guests": 100, "club": 200, "memory": 200, "hog": 20, "web": 1000}
MEMBERS, GAMES, RECONNECTIONS = 5000, 100_000, 1000
# How long each new login stays in the lobby.
STAY_SECONDS = 10


def fill_database(folder, chance):
    games = []
    for _ in range(50):
        record = GameOptions(swap=False).start()
        while not record.current.state.outcome:
            record.append(chance.choice(record.current.state.legal_moves()))
        games.append((int(record.current.state.winner), write_sgf(record)))
    with closing(Store(folder)) as store:
        database = store.database
        with database.transaction():
            for id in range(1, MEMBERS + 1):
                database.write(
                    "INSERT INTO members (id, name, folded, joined) VALUES (?, ?, ?, 0)",
                    id, f"m{id}", f"m{id}",
                )  # fmt: skip
                database.write("INSERT INTO keys VALUES (?, ?, 'proved')", f"SHA256:{id}", id)
            for id in range(1, GAMES + 1):
                winner, sgf = chance.choice(games)
                database.write(
                    """INSERT INTO games (id, ended, rated, winner, reason, rules, sgf)
                       VALUES (?, ?, 1, ?, 'connected', '11×11', ?)""",
                    id, 600 * id, winner, sgf,
                )  # fmt: skip
                for colour, member in enumerate(chance.sample(range(1, MEMBERS + 1), 2)):
                    database.write(
                        "INSERT INTO players VALUES (?, ?, ?, '', 0, ?, 0, ?, 90)",
                        id, colour, member, chance.gauss(1500, 200), 1 + (colour != winner),
                    )  # fmt: skip
        database.checkpoint()


class Client(asyncssh.SSHClientSession):
    def __init__(self):
        self._awaited, self._latest = {}, deque(maxlen=5)

    def data_received(self, data, datatype):
        self._latest.append(data)
        for pattern, arrived in list(self._awaited.items()):
            if pattern.search(data) and not arrived.done():
                arrived.set_result(time.perf_counter())

    async def shows(self, words, cause):
        """Milliseconds from `cause` until the words arrive. Fails if they never do."""
        pattern = re.compile(re.escape(words.encode()) + rb"(?!\d)")
        arrived = self._awaited[pattern] = asyncio.get_running_loop().create_future()
        started = time.perf_counter()
        if asyncio.iscoroutine(waiting := cause()):
            await waiting
        try:
            return 1000 * (await asyncio.wait_for(arrived, 20) - started)
        except TimeoutError:
            raise TimeoutError(f"{words!r} never came; the last was {self._latest}") from None
        finally:
            del self._awaited[pattern]

    def type(self, keys):
        self.channel.write(keys.encode())

    async def log_in(self, port, name, key, command, first_words):
        async def open_session():
            self.connection = await connect(port, name, key)
            self.channel, _ = await self.connection.create_session(
                lambda: self, command, term_type="xterm-256color", term_size=(80, 24), encoding=None
            )

        return await self.shows(first_words, open_session)


class Game:
    turn = lines = 0


class Player(Client):
    """Walks to and fro over its own half of the board, so that every key names a new cell."""

    def __init__(self, number, game):
        super().__init__()
        self.number, self.seat, self.game = number, number % 2, game
        self.key, self.keyboard = new_key(), asyncio.Lock()
        rows = range(11, 6, -1) if self.seat else range(1, 6)
        self.path = [
            f"{column}{row}" for row in rows for column in "abcdefghijk"[:: 1 if row % 2 else -1]
        ]
        self.at = 0

    async def sit_down(self, port, flags):
        await self.log_in(
            port, f"p{self.number}", self.key, f"join t{self.number // 2} {flags}", "f6"
        )
        await self.shows(self.path[0], lambda: self.type("hhhhh" + "kj"[self.seat] * 5))

    async def step(self):
        """The cursor names its new cell."""
        across = ord(self.path[self.at + 1][0]) - ord(self.path[self.at][0])
        self.at += 1
        key = {1: "l", -1: "h", 0: "jk"[self.seat]}[across]
        return await self.shows(self.path[self.at], lambda: self.type(key))

    async def place(self):
        """The status line names the new stone's cell."""
        delay = await self.shows(self.path[self.at], lambda: self.type("\r"))
        self.game.turn = 1 - self.seat
        return delay

    async def play(self, start, seconds, delays):
        """A key a second. Every fifth places a stone if it is their turn."""
        for second in range(seconds):
            await asyncio.sleep(start + second - time.perf_counter())
            places = (second + self.number) % 5 == 4 and self.game.turn == self.seat
            async with self.keyboard:
                delays.append(await (self.place() if places else self.step()))


async def seat_players(port, count, flags):
    """In pairs, each of which has played its first four moves."""
    players = []
    for number in range(0, count, 2):
        game = Game()
        pair = [Player(number, game), Player(number + 1, game)]
        for player in pair:
            await player.sit_down(port, flags)
        for player in pair * 2:
            await player.place()
            await player.step()
        players += pair
    return players


def report(label, delays):
    tail = f", 99th percentile {quantiles(delays, n=100)[98]:.0f} ms" if len(delays) > 499 else ""
    print(
        f"{label}: median {median(delays):.1f} ms{tail}, most {max(delays):.0f} ms ({len(delays)})",
        flush=True,
    )


async def every_second(start, seconds, act):
    async def at(second):
        await asyncio.sleep(start + second - time.perf_counter())
        return await act(second)

    return await asyncio.gather(*map(at, range(seconds)))


async def play(port, players, seconds, is_club, chance):
    async def chat(_):
        speaker = chance.choice(players)
        speaker.game.lines += 1
        # Only what differs from the last line is sent to the screen.
        hearer, word = players[speaker.number ^ 1], "xyz"[speaker.game.lines % 3] * 4
        # A key of the hearer's would dismiss the line, perhaps before it is drawn.
        first, second = sorted((speaker, hearer), key=lambda player: player.number)
        async with first.keyboard, second.keyboard:
            return await hearer.shows(word, lambda: speaker.type(f"T{word}{word}\r"))

    async def log_in(second):
        client = Client()
        delay = await client.log_in(port, f"new{second}", new_key(), None, "Live games")
        await asyncio.sleep(min(STAY_SECONDS, seconds - second))
        client.connection.close()
        return delay

    start, keys = time.perf_counter() + 1, []
    jobs = [player.play(start + chance.random(), seconds, keys) for player in players]
    if is_club:
        jobs += [every_second(start + 0.5, seconds, chat), every_second(start, seconds, log_in)]
    *_, chats, logins = await asyncio.gather(*jobs)
    report("Key to screen", keys)
    if is_club:
        report("A line of chat, from T to the rival's screen", chats)
        report("Login to the lobby", logins)


async def reconnect(port, players, server):
    for count in range(1, RECONNECTIONS + 1):
        player = players[count % len(players)]
        player.connection.abort()
        await player.log_in(port, f"p{player.number}", player.key, None, "to move")
        if count % 250 == 0:
            print(
                f"After {count} reconnections: {server.memory_info().rss / 1e6:.0f} MB", flush=True
            )


async def hog(port, key):
    """One connection, which comes back whenever it is closed for typing too far ahead."""
    while True:
        client = Client()
        with suppress(OSError, asyncssh.Error):
            await client.log_in(port, "hog", key, None, "Lobby")
            for keys in cycle(["r", "t", "p", "l", "?", "\x1b[27u"]):
                client.type(keys)
                await asyncio.sleep(1 / 40)
        await asyncio.sleep(1)


def processor_seconds(server):
    """Those of the server, and those of everything but the server and these clients."""
    machine, used = psutil.cpu_times(), sum(server.cpu_times()[:2])
    return used, machine.user + machine.nice + machine.system - used - time.process_time()


@contextmanager
def usage_reported(server):
    started, before = time.perf_counter(), processor_seconds(server)
    yield
    elapsed = time.perf_counter() - started
    share, others = ((new - old) / elapsed for old, new in zip(before, processor_seconds(server)))
    print(f"Server: {server.memory_info().rss / 1e6:.0f} MB, {share:.0%} of a core", flush=True)
    print(f"Other programs, which spoil the figures: {others:.0%} of a core", flush=True)


async def measure(scenario, guests, seconds, port, server, chance):
    is_club = scenario in ("club", "memory")
    flags = "--size 11 --clock 60+5 --rated" if is_club else "--size 11"
    players = await seat_players(port, guests or GUESTS[scenario], flags)
    key = new_key()
    hogs = [asyncio.create_task(hog(port, key)) for _ in range(8 * (scenario == "hog"))]
    with usage_reported(server):
        await play(port, players, seconds, is_club, chance)
    for task in hogs:
        task.cancel()
    if scenario == "memory":
        await reconnect(port, players, server)


async def measure_web(tokens, seconds, url, server, chance):
    async with web.new_session() as session:
        browsers = [web.Browser(session, url, token) for token in tokens]
        pairs = [await web.seat_pair(*pair) for pair in zip(browsers[::2], browsers[1::2])]
        start, delays = time.perf_counter() + 1, []
        starts = (start + web.SECONDS_A_MOVE * chance.random() for _ in pairs)
        with usage_reported(server):
            await asyncio.gather(*(web.play(*each, seconds, delays) for each in zip(pairs, starts)))
        report("A move, to the rival", delays)
        print(f"A game's first load: {await web.first_load(browsers[0]) / 1000:.0f} kB")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("scenario", choices=GUESTS)
    parser.add_argument("--seconds", type=int, default=30, choices=range(5, 51), metavar="N")
    parser.add_argument("--guests", type=int, choices=range(2, 2001, 2), metavar="N")
    flags, chance = parser.parse_args(), random.Random(1)
    with tempfile.TemporaryDirectory() as home:
        os.environ["HEX_TUI_HOME"] = home
        if flags.scenario in ("club", "memory"):
            fill_database(Path(home, "server"), chance)
        is_web, web_port = flags.scenario == "web", unused_port()
        tokens = web.enrol(Path(home, "server"), flags.guests or GUESTS["web"]) if is_web else []
        web_flags = ("--web", str(web_port)) * is_web
        server, port, _ = start_server("--max-connections", "1000", *web_flags)
        try:
            process, url = psutil.Process(server.pid), f"http://127.0.0.1:{web_port}"
            if is_web:
                process.cpu_affinity(process.cpu_affinity()[:1])
            asyncio.run(
                measure_web(tokens, flags.seconds, url, process, chance)
                if is_web
                else measure(flags.scenario, flags.guests, flags.seconds, port, process, chance)
            )
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    main()
