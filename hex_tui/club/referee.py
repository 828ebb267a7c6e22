"""A match under the club's rules, in which nothing is shown that has not been stored."""

import contextlib
from collections.abc import Callable
from typing import NamedTuple

from hex_tui.club.refusal import GuestRefused, NotSaved
from hex_tui.engine import Concede, Ending, Move, Seat
from hex_tui.play.match import Match, Seats
from hex_tui.play.options import human_seats
from hex_tui.play.view import Change, Proposal, View
from hex_tui.records.tree import Record


class Terms(NamedTuple):
    rated: bool = False
    # The member for whom a seat is kept.
    invited: int | None = None
    # The tournament's name.
    event: str = ""

    @property
    def is_strict(self) -> bool:
        """No undo and no hints."""
        return self.rated or bool(self.event)


class RefereedMatch(Match):
    def __init__(self, record: Record, now: Callable[[], float], terms: Terms) -> None:
        self.terms = terms
        # Stores a view before anyone sees it, or raises `NotSaved`.
        self.store: Callable[[View], None] = lambda view: None
        # Whoever caused the game to be called off.
        self.at_fault: Seats = frozenset()
        # Paused because the disk is full: nobody loses time over a move that was refused.
        self.is_held = False
        self._declined: set[tuple[int, Proposal, Seats]] = set()
        super().__init__(record, now)

    @property
    def is_correspondence(self) -> bool:
        return bool(self.record.control and self.record.control.per_move)

    @property
    def yet_to_move(self) -> Seats:
        seats = set(human_seats(self.record))
        for node in self.record.current.path()[1:8]:
            if node.parent and node.colour is not None and not isinstance(node.action, Concede):
                seats.discard(node.parent.state.seat_of(node.colour))
        return frozenset(seats)

    def allows(self, proposal: Proposal) -> bool:
        if proposal in (Proposal.UNDO, Proposal.REDO):
            return not self.terms.is_strict
        if proposal is Proposal.PAUSE and self.is_correspondence:
            return False
        return not self.terms.event

    def play(self, seats: Seats, move: Move, revision: int | None = None) -> None:
        self.release()
        super().play(seats, move, revision)

    def release(self) -> None:
        if self.is_held:
            self.is_held = False
            self.set_paused(False)

    def ask(self, seats: Seats, proposal: Proposal) -> None:
        if (self._revision, proposal, seats) in self._declined and not self.view.request:
            raise GuestRefused("that has been declined; you can ask again after the next move")
        if self.view.request and self.view.request.by == seats:
            raise GuestRefused("your last request is still waiting for an answer")
        super().ask(seats, proposal)

    def answer(self, seats: Seats, agreed: bool) -> None:
        request = self.view.request
        super().answer(seats, agreed)
        if request and not agreed:
            self._declined = {each for each in self._declined if each[0] == self._revision}
            self._declined.add((self._revision, request.proposal, request.by))

    def call_off(self, why: str, at_fault: Seats = frozenset()) -> None:
        self.at_fault = at_fault
        super().call_off(why)

    def forfeit(self, seat: Seat) -> None:
        self._advance(Concede(self.view.state.colour_of(seat), Ending.FORFEIT))

    def _plan(self, seats: Seats, proposal: Proposal) -> Callable[[], None]:
        if not self.allows(proposal):
            kind = "tournament" if self.terms.event else "rated"
            if proposal is Proposal.PAUSE and self.is_correspondence:
                kind = "correspondence"
            raise GuestRefused(f"you cannot {proposal.value} in a {kind} game")
        return super()._plan(seats, proposal)

    def _advance(self, move: Move) -> None:
        if isinstance(move, Concede) and self.yet_to_move and len(human_seats(self.record)) > 1:
            seat = self.view.state.seat_of(move.colour)
            what = "withdrew" if move.reason is Ending.RESIGNED else "never moved"
            if move.reason is Ending.FORFEIT:
                what = "left"
            self.call_off(f"{self.view.names[seat]} {what}", frozenset([seat]))
        else:
            super()._advance(move)

    def _show(self, view: View) -> None:
        if view.change in (Change.PAUSED, Change.RESUMED, Change.PRESENCE):
            with contextlib.suppress(NotSaved):
                self.store(view)
        elif view.change not in (Change.ASKED, Change.REFUSED):
            try:
                self.store(view)
            except NotSaved:
                self._go_back()
                raise
        near = filter(None, (view.node, view.node.parent))
        self._shown = (self.record, {node: list(node.children) for node in near})
        super()._show(view)

    def _go_back(self) -> None:
        """To the last view, as if the change had never been tried."""
        view, (self.record, children) = self.view, self._shown
        for node, kept in children.items():
            node.children = list(kept)
        self.record.current, self._revision, self._clocks = view.node, view.revision, view.clocks
        self._paused, self._request, self._called_off = view.paused, view.request, view.called_off
        if view.clocks and view.clocks.running is not None:
            self.is_held = True
            self.set_paused(True)
