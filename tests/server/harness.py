"""A server on loopback, and guests who read their screens through a terminal emulator."""

import asyncio
import time
from contextlib import asynccontextmanager

import asyncssh
import pyte

from hex_tui.club.limits import Limits
from hex_tui.play.options import GameOptions
from hex_tui.server.host import Admission, Host


def new_key():
    return asyncssh.generate_private_key("ssh-ed25519")


def connect(port, name, key=None, **options):
    return asyncssh.connect(
        "127.0.0.1", port, username=name, client_keys=[key] if key else None, known_hosts=None,
        config=None, agent_path=None, **({} if key else {"password": "any"}) | options,
    )  # fmt: skip


async def until(condition, describe=str):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting\n{describe()}"
        await asyncio.sleep(0.005)


class Guest(asyncssh.SSHClientSession):
    def __init__(self, size):
        self.screen, self.output, self.closed = pyte.Screen(*size), b"", False
        self._stream = pyte.ByteStream(self.screen)

    def data_received(self, data, datatype):
        self.output += data
        self._stream.feed(data)

    def connection_lost(self, exc):
        self.closed = True

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def type(self, keys):
        self.channel.write(keys.encode())

    async def see(self, text):
        await until(lambda: text in self.text, lambda: self.text)

    async def last_words(self):
        await until(lambda: self.closed)
        return self.output.decode().rpartition("hex-tui: ")[2]


async def visit(
    port, name, command=None, key=None, size=(80, 24), term="xterm-256color", **options
):
    connection = await connect(port, name, key, **options)
    channel, guest = await connection.create_session(
        lambda: Guest((size[0] or 80, size[1] or 24)),
        command,
        term_type=term,
        term_size=size,
        encoding=None,
    )
    guest.connection, guest.channel = connection, channel
    return guest


@asynccontextmanager
async def serving(home, admission=None, rules=None, **limits):
    host = Host(home, rules or GameOptions(size=3), Limits(**limits), admission or Admission())
    try:
        host.port = await host.listen("127.0.0.1", 0)
        yield host
    finally:
        await host.close()


async def two_players(port, keys=(None, None)):
    ann = await visit(port, "ann", "join t", keys[0])
    await ann.see("Waiting for a player")
    bob = await visit(port, "bob", "join t", keys[1])
    await bob.see("You are Blue")
    return ann, bob
