"""What players may ask of each other, and how often."""

from hex_tui.club.errors import GuestRefused
from hex_tui.club.tables.terms import Terms
from hex_tui.play.match import Seats
from hex_tui.play.view import Proposal, Request, View


class Consent:
    def __init__(self, terms: Terms, is_live: bool) -> None:
        self._terms, self._is_live = terms, is_live
        self._declined: set[tuple[int, Proposal, Seats]] = set()

    def allows(self, proposal: Proposal) -> bool:
        if proposal in (Proposal.UNDO, Proposal.REDO):
            return not self._terms.is_strict
        if proposal is Proposal.PAUSE and not self._is_live:
            return False
        return not self._terms.event

    def check(self, view: View, seats: Seats, proposal: Proposal) -> None:
        """Refuse a request that the terms forbid, or that would pester."""
        if (view.revision, proposal, seats) in self._declined and not view.request:
            raise GuestRefused("that has been declined; you can ask again after the next move")
        if view.request and view.request.by == seats:
            raise GuestRefused("your last request is still waiting for an answer")
        if seats and not self.allows(proposal):
            kind = "tournament" if self._terms.event else "rated"
            if proposal is Proposal.PAUSE and not self._is_live:
                kind = "correspondence"
            raise GuestRefused(f"you cannot {proposal.value} in a {kind} game")

    def decline(self, revision: int, request: Request) -> None:
        self._declined = {each for each in self._declined if each[0] == revision}
        self._declined.add((revision, request.proposal, request.by))
