"""The club's errors. Their text is written for the guest."""

from hex_tui.play.match import Refused


class GuestRefused(Refused):
    pass


class NotSaved(Refused):
    """The database could not be written, and nothing has changed."""


class Banned(GuestRefused):
    def __init__(self) -> None:
        super().__init__("you are banned from this club")
