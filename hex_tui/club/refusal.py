"""The club's errors. Their text is written for the guest."""

from hex_tui.play.match import Refused


class GuestRefused(Refused):
    pass


class NotSaved(Refused):
    """The database could not be written, and nothing has changed."""
