"""Listens, lets guests in, and holds them to the limits."""

import asyncio
import contextlib
import gc
import hmac
import logging
import time
from dataclasses import dataclass
from pathlib import Path

import asyncssh
from asyncssh.auth_keys import SSHAuthorizedKeys

from hex_tui.club.directory import TableDirectory
from hex_tui.club.guests import Guest
from hex_tui.club.limits import Limits
from hex_tui.engine import HexError
from hex_tui.play.options import GameOptions
from hex_tui.server.channel import GameChannel
from hex_tui.storage import claims
from hex_tui.storage.files import reason, write_atomically
from hex_tui.text import printable

# Connections over a limit are held just long enough to be told so, but only this many.
MOST_REFUSALS = 32
MOST_PASSWORD_TRIES = 3
# A full collection pauses everyone, so it waits until there is something to collect.
COLLECT_AFTER_VISITS, COLLECT_AFTER_SECONDS = 40, 900

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Admission:
    """Who may come in: anyone, unless there are keys or a password."""

    keys: SSHAuthorizedKeys | None = None
    password: str | None = None

    @property
    def is_open(self) -> bool:
        return self.keys is None and self.password is None


def read_keys(path: str) -> SSHAuthorizedKeys:
    try:
        return asyncssh.read_authorized_keys(path)
    except OSError as error:
        raise HexError(f"cannot read {path}: {reason(error)}") from None
    except ValueError:
        raise HexError(f"{path} holds no public keys") from None


def host_key(folder: Path) -> asyncssh.SSHKey:
    path = folder / "host_key"
    try:
        if not path.exists():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            key = asyncssh.generate_private_key("ssh-ed25519")
            write_atomically(path, key.export_private_key().decode(), mode=0o600)
        return asyncssh.read_private_key(path)
    except OSError as error:
        raise HexError(f"cannot keep the host key in {path}: {reason(error)}") from None
    except asyncssh.KeyImportError:
        raise HexError(f"the host key {path} is damaged; move it away to make a new one") from None


class _Connection(asyncssh.SSHServer):
    """asyncssh refuses forwarding, SFTP and the rest unless they are offered, and they are not."""

    def __init__(self, host: "Host") -> None:
        self._host, self._admission = host, host.admission
        self._key: str | None = None
        self._name, self._refusal, self._tries = "", "", 0
        self.channel: GameChannel | None = None
        self.waiting_since = time.monotonic()

    @property
    def label(self) -> str:
        return f"{printable(self._name)[:30]}@{self.address}"

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.ssh, host = conn, self._host
        self.address = str((conn.get_extra_info("peername") or ("?",))[0])
        limits, allowed = (
            host.directory.limits,
            host.directory.limits.connections_from(self.address),
        )
        if len(host.connections) >= limits.connections:
            self._refusal = f"this server is at its limit of {limits.connections} connections"
        elif sum(other.address == self.address for other in host.connections) >= allowed:
            self._refusal = f"your address is at its limit of {allowed} connections"
        if self._refusal and len(host.refused) >= MOST_REFUSALS:
            conn.abort()
        else:
            (host.refused if self._refusal else host.connections).add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._host.connections.discard(self)
        self._host.refused.discard(self)
        self._host.visits += 1

    def dismiss(self, why: str, code: int = asyncssh.DISC_BY_APPLICATION) -> None:
        log.info("%s: %s", self.label, why)
        self.ssh.disconnect(code, f"hex-tui: {why}")

    def begin_auth(self, username: str) -> bool:
        self._name = username
        if self._refusal:
            self.dismiss(self._refusal, asyncssh.DISC_TOO_MANY_CONNECTIONS)
        # Even an open server asks, because that is how it learns a client's key.
        return True

    def public_key_auth_supported(self) -> bool:
        return self._admission.is_open or self._admission.keys is not None

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        # A key is offered before it is proved, so the other ways in must forget it.
        self._key, keys = key.get_fingerprint(), self._admission.keys
        if keys is not None:
            return keys.validate(key, self.address, self.address) is not None
        return self._admission.is_open

    def kbdint_auth_supported(self) -> bool:
        return self._admission.is_open

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        self._key = None
        return self._admission.is_open

    def password_auth_supported(self) -> bool:
        return self._admission.is_open or self._admission.password is not None

    def validate_password(self, username: str, password: str) -> bool:
        self._key, wanted = None, self._admission.password
        if wanted is None:
            return self._admission.is_open
        self._tries += 1
        if self._tries > MOST_PASSWORD_TRIES:
            self.dismiss("too many wrong passwords")
            return False
        return hmac.compare_digest(password.encode(), wanted.encode())

    def auth_completed(self) -> None:
        # Requests that a client had queued behind the successful one must not change who it is.
        self._proved = (self._name, self._key)
        log.info("%s: connected", self.label)

    def session_requested(self) -> GameChannel:
        if self.channel:
            raise asyncssh.ChannelOpenError(
                asyncssh.OPEN_RESOURCE_SHORTAGE, "one game a connection"
            )
        self.channel = GameChannel(
            self._host.directory, self.label, lambda: Guest(*self._proved), self._channel_ended
        )
        return self.channel

    def _channel_ended(self, channel: GameChannel) -> None:
        if channel is self.channel:
            self.channel, self.waiting_since = None, time.monotonic()

    def check_time(self) -> None:
        seconds = 10 if self._refusal else self._host.directory.limits.login_seconds
        if self.channel and self.channel.screen:
            self.channel.screen.check_time()
        elif time.monotonic() - self.waiting_since > seconds + 5:
            self.ssh.abort()
        elif time.monotonic() - self.waiting_since > seconds:
            self.dismiss(f"no game was opened within {seconds:g} seconds")


class Host:
    """Needs a running event loop."""

    def __init__(
        self, folder: Path, default_options: GameOptions, limits: Limits, admission: Admission
    ) -> None:
        self.key, self.admission = host_key(folder), admission
        self._claim = folder / "tables"
        if not claims.claim(self._claim):
            raise HexError(f"another server is using {folder}; give this one its own HEX_TUI_HOME")
        self.directory = TableDirectory(folder / "tables", default_options, limits)
        self.connections: set[_Connection] = set()
        self.refused: set[_Connection] = set()
        self.visits = 0
        self._listener: asyncssh.SSHAcceptor | None = None
        self._sweeper: asyncio.Task[None] | None = None

    async def listen(self, address: str, port: int) -> int:
        """Returns the port, which the system picks if it is 0."""
        try:
            self._listener = await asyncssh.listen(
                address,
                port,
                server_factory=lambda: _Connection(self),
                server_host_keys=[self.key],
                config=None,
                encoding=None,
                line_editor=False,
                agent_forwarding=False,
                x11_forwarding=False,
                gss_host=None,
                keepalive_interval=15,
                keepalive_count_max=3,
                login_timeout=0,
            )
        except OSError as error:
            raise HexError(f"cannot listen on {address} port {port}: {reason(error)}") from None
        self._sweeper = asyncio.create_task(self._sweep())
        return self._listener.get_port()

    async def _sweep(self) -> None:
        collected = time.monotonic()
        while True:
            await asyncio.sleep(0.5)
            self.directory.sweep()
            for connection in [*self.connections, *self.refused]:
                connection.check_time()
            if (
                self.visits >= COLLECT_AFTER_VISITS
                or time.monotonic() - collected > COLLECT_AFTER_SECONDS
            ):
                self.visits, collected = 0, time.monotonic()
                gc.collect()

    async def close(self) -> None:
        if self._sweeper:
            self._sweeper.cancel()
        if self._listener:
            self._listener.close()
        channels = [connection.channel for connection in self.connections if connection.channel]
        for channel in channels:
            if channel.screen:
                channel.screen.stop("the server is stopping; any game is kept")
        if running := [channel.running for channel in channels if channel.running]:
            await asyncio.wait(running, timeout=5)
        for connection in [*self.connections, *self.refused]:
            with contextlib.suppress(OSError):
                connection.ssh.close()
        self.directory.close()
        claims.release(self._claim)
