"""A match under the club's rules, in which nothing is shown that has not been stored."""

import contextlib
from collections.abc import Callable

from hex_tui.club.errors import NotSaved
from hex_tui.club.tables.consent import Consent
from hex_tui.club.tables.terms import Terms
from hex_tui.engine import Concede, Ending, Move, Seat
from hex_tui.play.match import Match, Seats
from hex_tui.play.options import human_seats
from hex_tui.play.view import Change, Proposal, View
from hex_tui.records.tree import Record

# Endless takebacks could grow a record without bound; past this it keeps only the line played.
MOST_NODES = 2000


class ClubMatch(Match):
    def __init__(self, record: Record, now: Callable[[], float], terms: Terms) -> None:
        self.is_live = not (record.control and record.control.per_move)
        self.consent = Consent(terms, self.is_live)
        # Stores a view before anyone sees it, or raises `NotSaved`.
        self.save: Callable[[View], None] = lambda view: None
        # Whether the clocks must wait for someone.
        self.must_wait: Callable[[], bool] = lambda: False
        # Whoever caused the game to be called off.
        self.at_fault: Seats = frozenset()
        # Paused by agreement, and the clocks have not run since.
        self.is_adjourned = False
        super().__init__(record, now)

    @property
    def yet_to_move(self) -> Seats:
        seats = set(human_seats(self.record))
        for node in self.record.current.path()[1:8]:
            if node.parent and node.colour is not None and not isinstance(node.action, Concede):
                seats.discard(node.parent.state.seat_of(node.colour))
        return frozenset(seats)

    def play(self, seats: Seats, move: Move, revision: int | None = None) -> None:
        super().play(seats, move, revision)
        if self._revision % 100 == 0 and sum(1 for _ in self.record.root.walk()) > MOST_NODES:
            for node in self.record.current.end().path()[1:]:
                assert node.parent
                node.parent.children = [node]

    def ask(self, seats: Seats, proposal: Proposal) -> None:
        self.consent.check(self.view, seats, proposal)
        super().ask(seats, proposal)

    def answer(self, seats: Seats, agreed: bool) -> None:
        request = self.view.request
        super().answer(seats, agreed)
        if request and not agreed:
            self.consent.decline(self._revision, request)

    def call_off(self, why: str, at_fault: Seats = frozenset()) -> None:
        self.at_fault = at_fault
        super().call_off(why)

    def forfeit(self, seat: Seat) -> None:
        self._advance(Concede(self.view.state.colour_of(seat), Ending.FORFEIT))

    def _plan(self, seats: Seats, proposal: Proposal) -> Callable[[], None]:
        action = super()._plan(seats, proposal)

        def adjourn() -> None:
            self.is_adjourned = True
            action()

        return adjourn if proposal is Proposal.PAUSE else action

    def _advance(self, move: Move) -> None:
        if isinstance(move, Concede) and self.yet_to_move and len(human_seats(self.record)) > 1:
            seat = self.view.state.seat_of(move.colour)
            what = {Ending.RESIGNED: "withdrew", Ending.FORFEIT: "left"}.get(move.reason)
            self.call_off(f"{self.view.names[seat]} {what or 'never moved'}", frozenset([seat]))
        else:
            super()._advance(move)

    def _run_clocks(self) -> None:
        super()._run_clocks()
        if self._clocks and self._clocks.running is not None and self.must_wait():
            self._paused = True
            super()._run_clocks()
        if not self._paused:
            self.is_adjourned = False

    def _show(self, view: View) -> None:
        if view.change in (Change.PAUSED, Change.RESUMED):
            with contextlib.suppress(NotSaved):
                self.save(view)
        elif view.change not in (Change.ASKED, Change.REFUSED, Change.PRESENCE):
            try:
                self.save(view)
            except NotSaved:
                self._go_back()
                raise
        near = filter(None, (view.node, view.node.parent))
        self._shown = (self.record, {node: list(node.children) for node in near}, self.is_adjourned)
        super()._show(view)

    def _go_back(self) -> None:
        """To the last view, as if the change had never been tried."""
        view, (self.record, children, self.is_adjourned) = self.view, self._shown
        for node, kept in children.items():
            node.children = list(kept)
        self.record.current, self._revision, self._clocks = view.node, view.revision, view.clocks
        self._paused, self._request, self._called_off = view.paused, view.request, view.called_off
