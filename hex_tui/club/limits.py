"""What a guest may use. docs/hosting.md states these."""

import ipaddress
import time
from dataclasses import dataclass

DEFAULT_PER_ADDRESS = 16


@dataclass(frozen=True, slots=True)
class Limits:
    connections: int = 200
    # None is the default for other machines, and no limit for this one, which may be a proxy.
    per_address: int | None = None
    tables: int = 200
    computers: int = 2
    login_seconds: float = 60
    idle_seconds: float = 3600
    stall_seconds: float = 120
    keys_a_second: float = 60
    bytes_a_second: float = 8192
    columns: int = 300
    rows: int = 100

    def connections_from(self, address: str) -> int:
        if self.per_address is not None:
            return self.per_address
        return self.connections if is_loopback(address) else DEFAULT_PER_ADDRESS


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Allowance:
    """A steady rate, which may be saved up for a burst of a few seconds' worth."""

    BURST_SECONDS = 8

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._left, self._since = rate * self.BURST_SECONDS, time.monotonic()

    def spend(self, amount: float) -> bool:
        now = time.monotonic()
        self._left = min(
            self._rate * self.BURST_SECONDS, self._left + (now - self._since) * self._rate
        )
        self._since = now
        if amount > self._left:
            return False
        self._left -= amount
        return True
