"""100 clients in 50 games on loopback, then 1,000 short visits; and one process a client.

python -m tests.benchmarks.server_load        (needs the bench extra; about four minutes)
"""

import asyncio
import contextlib
import os
import random
import re
import subprocess
import tempfile
import time
from statistics import median, quantiles

import asyncssh
import psutil

from tests.server.harness import connect, new_key, until
from tests.terminal import HEX_TUI, Terminal

CLIENTS, SECONDS, VISITS = 100, 30, 1000


class Client(asyncssh.SSHClientSession):
    def __init__(self):
        self.tail, self.arrivals = b"", []

    def data_received(self, data, datatype):
        self.tail = (self.tail + data)[-20_000:]
        self.arrivals.append((time.perf_counter(), data))


async def type_for_a_while(client, send, chance):
    """A key a second, and a stone with every fifth. Returns milliseconds to each reply."""
    await asyncio.sleep(chance.random())
    delays, column = [], 5
    for second in range(SECONDS):
        step = chance.choice([s for s in (-1, 1) if 0 <= column + s <= 10])
        column += step
        client.arrivals.clear()
        sent = time.perf_counter()
        send(b"hl"[step > 0 :][:1] + b"\r" * (second % 5 == 4))
        await asyncio.sleep(1)
        # The panel names the cursor's new cell, which tells our reply from the other's move.
        name = f"{chr(ord('a') + column)}6".encode()
        delays.append(
            next((1000 * (at - sent) for at, data in client.arrivals if name in data), 1000)
        )
    return delays


async def measure(label, clients, senders, memory):
    typists = (
        type_for_a_while(c, s, random.Random(n)) for n, (c, s) in enumerate(zip(clients, senders))
    )
    delays = [delay for each in await asyncio.gather(*typists) for delay in each]
    print(
        f"{label}: median {median(delays):.1f} ms, "
        f"99th percentile {quantiles(delays, n=100)[98]:.1f} ms "
        f"({len(delays)} keys), {memory() / 1e6:.0f} MB",
        flush=True,
    )


async def join(port, name, table, key):
    connection = await connect(port, name, key)
    channel, client = await connection.create_session(
        Client, f"join {table}", term_type="xterm-256color", term_size=(80, 24), encoding=None
    )
    await until(lambda: b"cursor" in client.tail)
    return connection, channel, client


async def one_process(home):
    command = [*HEX_TUI, "serve", "--port", "0", "--no-swap"]
    environment = {**os.environ, "HEX_TUI_HOME": home}
    with subprocess.Popen(
        command, stdout=-1, stderr=subprocess.DEVNULL, text=True, env=environment
    ) as server:
        try:
            port = int(re.search(r"port (\d+)", server.stdout.readline())[1])
            process, key = psutil.Process(server.pid), new_key()
            started = time.perf_counter()
            guests = [await join(port, f"p{n}", f"t{n // 2}", new_key()) for n in range(CLIENTS)]
            print(
                f"one process: {1000 * (time.perf_counter() - started) / CLIENTS:.0f} ms to connect"
            )
            connections, channels, clients = zip(*guests)
            await measure(
                "one process",
                clients,
                [c.write for c in channels],
                lambda: process.memory_info().rss,
            )
            for connection in connections:
                connection.close()
            for visit in range(1, VISITS + 1):
                (await join(port, "visitor", f"t{visit % 50}", key))[0].abort()
                if visit % 250 == 0:
                    print(
                        f"  after {visit} visits: {process.memory_info().rss / 1e6:.0f} MB",
                        flush=True,
                    )
        finally:
            server.terminate()


async def one_process_each(home):
    """The same game on a pseudo-terminal each, spared even the cost of SSH."""
    loop, clients, terminals = asyncio.get_running_loop(), [], []
    with contextlib.ExitStack() as stack:
        started = time.perf_counter()
        for _ in range(CLIENTS):
            terminal, client = (
                stack.enter_context(Terminal([*HEX_TUI, "--no-swap"], home)),
                Client(),
            )
            loop.add_reader(
                terminal.master,
                lambda t=terminal, c=client: c.data_received(os.read(t.master, 65536), None),
            )
            stack.callback(loop.remove_reader, terminal.master)
            await until(lambda c=client: b"cursor" in c.tail)
            clients.append(client)
            terminals.append(terminal)
        print(f"a process each: {1000 * (time.perf_counter() - started) / CLIENTS:.0f} ms to start")

        def memory():
            return sum(psutil.Process(t.process.pid).memory_full_info().pss for t in terminals)

        await measure("a process each", clients, [t.send for t in terminals], memory)


if __name__ == "__main__":
    for benchmark in (one_process, one_process_each):
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(benchmark(folder))
