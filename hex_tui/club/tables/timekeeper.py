"""When a table's clocks wait, when a first move is due, and when a game can be claimed."""

from hex_tui.club.limits import Limits
from hex_tui.club.tables.attendance import Attendance
from hex_tui.club.tables.match import ClubMatch
from hex_tui.club.tables.seating import Seating
from hex_tui.club.tables.terms import Terms
from hex_tui.engine import Seat
from hex_tui.play.match import Seats
from hex_tui.play.view import View
from hex_tui.records.tree import DAY


class Timekeeper:
    def __init__(
        self, match: ClubMatch, seating: Seating, attendance: Attendance, terms: Terms,
        limits: Limits,
    ) -> None:  # fmt: skip
        self._match, self._seating, self._attendance = match, seating, attendance
        self._terms, self.limits = terms, limits
        self.turn_began = match.now()
        # Seats that were away during a pause. The clocks cannot restart until they are back.
        self.awaited: set[Seat] = set()
        self._claimable: list[Seat] = []
        match.must_wait = lambda: bool(seating.free or self.awaited)
        match.subscribe(self._follow)

    def _follow(self, view: View) -> None:
        if view.paused and not self._match.is_held:
            self.awaited |= view.away

    def welcome(self, seats: Seats) -> None:
        """Nobody has to ask for a tournament game to go on."""
        self.awaited -= seats
        if self._terms.event:
            self.resume()

    def resume(self) -> None:
        if self._match.view.paused and not self._match.must_wait():
            self._match.set_paused(False)

    # Absence

    @property
    def away(self) -> Seats:
        """Nobody is missed at a game by correspondence."""
        owners = self._seating.owners if self._match.is_live else ()
        return frozenset(seat for seat in owners if not self._attendance.is_present(seat))

    @property
    def absentees(self) -> list[Seat]:
        """Those who have left a live game that they are still in."""
        view = self._match.view
        if view.is_over or self._seating.free:
            return []
        return [s for s in sorted(view.away) if view.state.colour_of(s) not in view.state.out]

    def claimable_by(self, seat: Seat) -> list[Seat]:
        """The wait counts only while the claimant is there to do the waiting."""
        wait, state = self.limits.claim_seconds, self._match.view.state
        waited = self._attendance.seconds_since_change
        is_in = self._attendance.is_present(seat) and state.colour_of(seat) not in state.out
        if not is_in or waited(seat) < wait:
            return []
        return [other for other in self.absentees if waited(other) >= wait]

    # Deadlines

    @property
    def first_move_seconds(self) -> float:
        control = self._match.record.control
        if control and control.per_move:
            return control.base
        return self.limits.first_move_seconds if control or self._terms.is_strict else DAY

    @property
    def awaits_first_move(self) -> bool:
        view = self._match.view
        return (
            view.state.moves_played < len(view.names)
            and view.state.seat_to_move in self._match.yet_to_move
            and self._seating.is_between_people
            and not (view.is_over or self._seating.free)
        )

    @property
    def seconds_to_move(self) -> float | None:
        """What the player to move has left, if anything limits it."""
        view, now, limits = self._match.view, self._match.now(), []
        if view.clocks and view.clocks.running is not None:
            limits.append(view.clocks.left(now)[view.clocks.running])
        if self.awaits_first_move:
            limits.append(max(0, self.turn_began + self.first_move_seconds - now))
        return min(limits, default=None)

    def keep_time(self) -> None:
        """Apply whatever has fallen due. Raises `NotSaved`."""
        match, seat = self._match, self._match.view.state.seat_to_move
        if seat is None or match.view.is_over:
            return
        match.check_clock()
        if self.awaits_first_move and self.seconds_to_move == 0:
            at_fault = frozenset([seat]) | (match.view.away & match.yet_to_move)
            names = " and ".join(match.view.names[each] for each in sorted(at_fault))
            match.call_off(f"{names} never moved", at_fault)
        if not match.view.away and not self._claimable:
            return
        # A round cannot wait for ever on clocks that a restart has paused.
        longest = max(map(self._attendance.seconds_since_change, self.awaited), default=0)
        if self._terms.event and longest > self.limits.first_move_seconds:
            self.awaited.clear()
            match.set_paused(False)
        claimable = [other for each in self._seating.owners for other in self.claimable_by(each)]
        if claimable != self._claimable:
            self._claimable = claimable
            match.set_presence(self.away)
