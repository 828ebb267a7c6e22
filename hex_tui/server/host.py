"""Listens, and keeps the club's time."""

import asyncio
import contextlib
import logging
from pathlib import Path

import asyncssh

from hex_tui.club.club import Club
from hex_tui.club.limits import Limits
from hex_tui.engine import HexError
from hex_tui.play.options import GameOptions
from hex_tui.server.admission import Admission, host_key
from hex_tui.server.connection import Connection, Shared
from hex_tui.storage import locks
from hex_tui.storage.files import reason

TICK_SECONDS = 0.5
# A power cut, unlike a kill, can lose what was written since the last checkpoint.
CHECKPOINT_SECONDS = 2

# Clients prefer ChaCha20, which takes asyncssh five times as long for a small packet.
_CIPHERS = ("aes128-gcm@openssh.com", "aes256-gcm@openssh.com", "aes128-ctr", "aes256-ctr")

log = logging.getLogger(__name__)


class Host:
    """Needs a running event loop."""

    def __init__(
        self, folder: Path, default_options: GameOptions, limits: Limits, admission: Admission
    ) -> None:
        self.key = host_key(folder)
        self._claim = folder / "tables"
        if not locks.acquire(self._claim):
            raise HexError(f"another server is using {folder}; give this one its own HEX_TUI_HOME")
        try:
            self.club = Club(folder, default_options, limits)
        except HexError:
            locks.release(self._claim)
            raise
        self._shared = Shared(self.club, admission)
        self.connections = self._shared.connections
        self._listener: asyncssh.SSHAcceptor | None = None
        self._tasks: list[asyncio.Task[None]] = []

    async def listen(self, address: str, port: int) -> int:
        """Returns the port, which the system picks if it is 0."""
        try:
            self._listener = await asyncssh.listen(
                address,
                port,
                server_factory=lambda: Connection(self._shared),
                server_host_keys=[self.key],
                encryption_algs=_CIPHERS,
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
        self._tasks = [asyncio.create_task(job) for job in (self._keep_time(), self._checkpoint())]
        return self._listener.get_port()

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            for connection in [*self.connections, *self._shared.refused]:
                connection.check_time()
            self._shared.collector.collect_if_due(len(self.connections))
            try:
                self.club.keep_time()
            except Exception:
                # Logged and not fatal: every clock and tournament depends on this loop.
                log.exception("the club could not keep time")

    async def _checkpoint(self) -> None:
        while True:
            await asyncio.sleep(CHECKPOINT_SECONDS)
            await asyncio.to_thread(self.club.store.database.checkpoint)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._listener:
            self._listener.close()
        channels = [connection.channel for connection in self.connections if connection.channel]
        for channel in channels:
            if channel.screen:
                channel.screen.stop("the server is stopping; any game is kept")
            elif channel.running:
                channel.running.cancel()
        if running := [channel.running for channel in channels if channel.running]:
            await asyncio.wait(running, timeout=5)
        for connection in [*self.connections, *self._shared.refused]:
            with contextlib.suppress(OSError):
                connection.ssh.close()
        self.club.close()
        locks.release(self._claim)
