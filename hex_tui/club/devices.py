"""Browsers as members' keys, and the one-use links that make them so."""

import hashlib
import logging
import secrets
import time

from hex_tui.club.errors import GuestRefused
from hex_tui.club.guests import Guest, code_claim, new_code
from hex_tui.club.invitations import Invitations
from hex_tui.club.logins import Logins
from hex_tui.club.members import DEVICE, KeyState, Member
from hex_tui.club.services import Services
from hex_tui.club.store.devices import Link

LINK_MINUTES = 15
LINK_ADVICE = f"It works once, within {LINK_MINUTES} minutes. Whoever opens it is logged in as you."

log = logging.getLogger(__name__)


def key_of(token: str) -> str:
    """Only the browser keeps the token."""
    return DEVICE + hashlib.sha256(token.encode(errors="replace")).hexdigest()[:40]


class Devices:
    """A code is that of a member's link, or of an invitation."""

    def __init__(self, club: Services, logins: Logins, invitations: Invitations) -> None:
        self._club, self._logins, self._invitations = club, logins, invitations
        self._stored = club.store.devices

    def check_has_pages(self) -> None:
        if not self._club.settings.web_url:
            raise GuestRefused("this club has no web pages; its host can add --web to serve")

    def url_of(self, code: str) -> str:
        self.check_has_pages()
        return f"{self._club.settings.web_url}/join/{code}"

    def new_link(self, guest: Guest) -> str:
        member, url = guest.as_member("link a browser"), self.url_of(code := new_code())
        expires = time.time() + 60 * LINK_MINUTES
        self._stored.add_link(Link(code_claim(code), member.id, guest.key or "", expires))
        return url

    def label_of(self, key: str) -> str:
        """Nothing, for an SSH key."""
        return self._stored.label_of(key) if key.startswith(DEVICE) else ""

    def _link(self, code: str) -> tuple[Link, Member] | None:
        if link := self._stored.link(code_claim(code)):
            member = self._club.members.get(link.member)
            if link.key in ("", *member.keys) and not self._club.members.is_shut_out(member):
                return link, member
        return None

    def name_for(self, code: str) -> str:
        """As whom it would log in, or nothing if they may choose. It is not used up."""
        if found := self._link(code):
            return found[1].name
        try:
            return self._invitations.with_code(code).name
        except GuestRefused:
            raise GuestRefused("that link has been used, has expired or is mistyped") from None

    def redeem(self, code: str, chosen_name: str, label: str) -> str:
        """Returns the browser's token."""
        name, key = self.name_for(code), key_of(token := secrets.token_urlsafe(32))
        with self._club.atomically():
            if found := self._link(code):
                self._stored.delete_link(found[0])
                self._club.members.add_device(found[1], key)
                if not found[0].key:
                    self._club.store.log.add(name, f"Used an organiser's link, in {label}.")
            else:
                name = self._invitations.redeem(code, name or chosen_name, key).name
            self._stored.add(key, label)
        log.info("%s has linked a browser: %s", name, label)
        return token

    def identify(self, token: str, network: str) -> Guest | None:
        """None if it is not, or no longer, a member's. Raises `Banned`."""
        for member in self._club.members.with_key(key := key_of(token), KeyState.PROVED):
            return self._logins.identify(member.name, key, network)
        return None

    def log_out(self, token: str) -> None:
        for member in self._club.members.with_key(key := key_of(token), KeyState.PROVED):
            self._club.members.remove_key(member, key)
