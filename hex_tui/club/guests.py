"""Who a guest is. A name is only a label: a seat belongs to a key or to a rejoin code."""

import hashlib
import re
import secrets
from dataclasses import dataclass, field

from hex_tui.engine import HexError
from hex_tui.text import printable

_PLAYER_NAME = re.compile(r"\w[\w .'-]{0,23}")
_TABLE_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,23}")
_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


class GuestRefused(HexError):
    pass


def checked_table_name(name: str) -> str:
    if not _TABLE_NAME.fullmatch(name):
        raise GuestRefused("a table's name is 1 to 24 letters, digits, - and _")
    return name.lower()


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(12))


@dataclass(eq=False)
class Guest:
    name: str
    # The fingerprint of a key that the client has proved it holds.
    key: str | None = None
    code: str = field(default_factory=_new_code)

    def __post_init__(self) -> None:
        if not _PLAYER_NAME.fullmatch(self.name) or printable(self.name) != self.name:
            raise GuestRefused("a player's name is 1 to 24 letters, digits, spaces and . ' - _")

    @property
    def claims(self) -> tuple[str, ...]:
        """What this guest can show for a seat. The first is recorded when they take one."""
        by_code = "code:" + hashlib.sha256(self.code.encode()).hexdigest()
        return (f"key:{self.key}", by_code) if self.key else (by_code,)

    def with_code(self, code: str) -> "Guest":
        return Guest(self.name, self.key, printable(code).strip().lower())
