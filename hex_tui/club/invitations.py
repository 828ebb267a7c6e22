"""Codes that each make one member of a private club."""

import logging
import time

from hex_tui.club.errors import GuestRefused
from hex_tui.club.guests import code_claim, new_code, tidy_code
from hex_tui.club.members import Roster
from hex_tui.club.store.store import Store
from hex_tui.records.tree import DAY

VALID_DAYS = 14

log = logging.getLogger(__name__)


def split_invitation(username: str) -> tuple[str, str]:
    """The name and the code of `ssh NAME+CODE@host`. No name holds a plus."""
    name, _, code = username.partition("+")
    return name, tidy_code(code)


class Invitations:
    def __init__(self, store: Store, members: Roster) -> None:
        self._store, self._members = store, members

    def issue(self) -> str:
        code = new_code()
        self._store.invitations.add(code_claim(code), time.time() + VALID_DAYS * DAY)
        return code

    def is_valid(self, code: str) -> bool:
        return time.time() < self._store.invitations.expiry(code_claim(code))

    def redeem(self, code: str, name: str, key: str) -> None:
        """A name that is refused does not use up the code."""
        if not self.is_valid(code):
            raise GuestRefused("that invitation has been used, has expired or is mistyped")
        name = self._members.free_name(name)
        with self._store.transaction():
            self._store.invitations.delete(code_claim(code))
            self._store.log.add(name, "Joined by invitation.")
        member = self._members.register(name, key, is_invited=True)
        log.info("%s is a new member by invitation, with the key %s", member.name, key)
