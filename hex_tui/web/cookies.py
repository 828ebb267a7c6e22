"""Who a browser is: a member by their device's token, or a guest by their rejoin code."""

import re
import zlib
from contextlib import suppress
from urllib.parse import quote, unquote

from aiohttp import web

from hex_tui.club.club import Club
from hex_tui.club.errors import GuestRefused
from hex_tui.club.guests import Guest, new_code
from hex_tui.records.time_control import DAY

# The longest that browsers allow. Every page renews it.
_SECONDS = 400 * DAY


class Cookies:
    """Guests are let in only if the club `is_open`."""

    def __init__(self, club: Club, is_open: bool, is_secure: bool) -> None:
        self._club, self._is_open, self._is_secure = club, is_open, is_secure
        # The prefix keeps a neighbouring domain from planting its own.
        self._device, self._guest = ("__Host-" * is_secure + each for each in ("hex", "hex-guest"))

    def token_in(self, request: web.Request) -> str:
        return request.cookies.get(self._device, "")

    def guest_of(self, request: web.Request, network: str) -> Guest | None:
        """Raises `Banned`."""
        member = self._club.devices.identify(self.token_in(request), network)
        if member or not self._is_open:
            return member
        code, _, chosen = request.cookies.get(self._guest, "").partition(".")
        code = code if re.fullmatch("[a-z0-9]{12}", code) else new_code()
        # Limits go by name and address, so a class of guests must not share one name.
        guest = Guest(f"Guest {zlib.crc32(code.encode()) % 10_000:04}", network)
        with suppress(GuestRefused):
            guest = self._club.logins.identify(unquote(chosen), None, network)
        guest.codes = [code]
        return guest

    def _set(self, response: web.StreamResponse, name: str, value: str) -> None:
        response.set_cookie(
            name, value, max_age=_SECONDS if value else 0, httponly=True, samesite="Lax",
            secure=self._is_secure,
        )  # fmt: skip

    def set_token(self, response: web.StreamResponse, token: str) -> None:
        self._set(response, self._device, token)
        self._set(response, self._guest, "")

    def renew(self, request: web.Request, response: web.StreamResponse, guest: Guest) -> None:
        if guest.member:
            self._set(response, self._device, self.token_in(request))
        else:
            self._set(response, self._guest, f"{guest.codes[0]}.{quote(guest.name)}")
