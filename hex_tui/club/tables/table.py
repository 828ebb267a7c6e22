"""A named match in the club, with its seats, its attendance and its timekeeper."""

import contextlib
import time
from collections.abc import Callable

from hex_tui.club.errors import NotSaved
from hex_tui.club.guests import Guest
from hex_tui.club.limits import Limits
from hex_tui.club.members import Roster
from hex_tui.club.names import marked
from hex_tui.club.results import rules_in_words
from hex_tui.club.tables import plans
from hex_tui.club.tables.attendance import Attendance
from hex_tui.club.tables.match import ClubMatch
from hex_tui.club.tables.plans import Plan
from hex_tui.club.tables.seating import Owner, Seating
from hex_tui.club.tables.snapshot import Snapshot
from hex_tui.club.tables.terms import Terms
from hex_tui.club.tables.timekeeper import Timekeeper
from hex_tui.engine import Cell, GameOver, Move, Seat
from hex_tui.play.match import Seats
from hex_tui.play.options import human_seats
from hex_tui.play.view import Change, View
from hex_tui.records.tree import Record

# Stores a table as it stands in a view, and returns what it stored. Raises `NotSaved`.
Saver = Callable[[Snapshot, View, bool], Snapshot]


class Table:
    """Needs no database and no event loop. Without a `saver`, nothing is stored."""

    def __init__(
        self, name: str, record: Record, terms: Terms, roster: Roster, limits: Limits,
        now: Callable[[], float],
    ) -> None:  # fmt: skip
        self.name, self.terms, self.rules = name, terms, rules_in_words(record)
        self.variant = record.root.state.rules.variant.name
        self.match = ClubMatch(record, now, terms)
        self.is_live = self.match.is_live
        self.seating = Seating(human_seats(record), terms, roster)
        self.attendance = Attendance(now)
        self.timekeeper = Timekeeper(self.match, self.seating, self.attendance, terms, limits)
        # Ids among the results: of this game once it has ended, and of those before it.
        self.game: int | None = None
        self.earlier: tuple[int, ...] = ()
        self.last_used = time.time()
        self.plans: tuple[Plan, ...] = ()
        self.premoves: dict[Seat, Cell] = {}
        # Why the computer does not move just now.
        self.objection = ""
        self.saver: Saver | None = None
        self.match.save = self._save

    @classmethod
    def restored(
        cls, saved: Snapshot, roster: Roster, limits: Limits, now: Callable[[], float]
    ) -> "Table":
        record, state = saved.record, saved.record.current.state
        if saved.running_since is not None and record.times and state.seat_to_move is not None:
            left = list(record.times)
            left[state.seat_to_move] = max(
                0, left[state.seat_to_move] - (now() - saved.running_since)
            )
            record.times = tuple(left)
        table = cls(saved.name, record, saved.terms, roster, limits, now)
        table.seating.owners, table.attendance.attended = saved.owners, saved.attended
        if saved.called_off:
            table.match.call_off(saved.called_off, saved.at_fault, saved.is_suspended)
        table.game, table.earlier, table.last_used = saved.game, saved.earlier, saved.last_used
        table.plans = saved.plans
        if table.is_live:
            table.timekeeper.awaited = set(saved.owners)
            if saved.is_adjourned:
                table.match.is_adjourned = True
                table.match.set_paused(True)
        else:
            table.timekeeper.turn_began = now() if saved.is_paused else saved.turn_began
            table.timekeeper.resume()
            table.match.set_request(saved.request)
        table.show_players()
        return table

    def save(self) -> None:
        self._save(self.match.view)

    def _save(self, view: View) -> None:
        match, now = self.match, self.match.now()
        is_new_turn = view.revision != match.view.revision
        # A plan made for one line of play must not fire in another.
        goes_on = not is_new_turn or (view.change is Change.MOVED and not view.is_over)
        match.bank_time()
        saved = Snapshot(
            self.name, match.record, self.terms, self.seating.owners,
            last_used=time.time() if is_new_turn else self.last_used,
            turn_began=now if is_new_turn else self.timekeeper.turn_began,
            game=self.game, earlier=self.earlier,
            called_off=view.called_off, at_fault=match.at_fault,
            running_since=now if view.clocks and view.clocks.running is not None else None,
            attended=self.attendance.attended, is_paused=view.paused,
            is_adjourned=match.is_adjourned, is_suspended=match.is_suspended,
            request=None if self.is_live else view.request,
            plans=plans.still_open(self.plans, view.node) if goes_on else (),
        )  # fmt: skip
        if self.saver:
            saved = self.saver(saved, view, is_new_turn)
        self.game, self.earlier, self.last_used = saved.game, saved.earlier, saved.last_used
        match.is_unsaved = False
        self.timekeeper.turn_began, self.plans = saved.turn_began, saved.plans
        if not goes_on:
            self.premoves.clear()

    # Moves chosen in advance

    def set_plans(self, new: tuple[Plan, ...]) -> None:
        before, self.plans = self.plans, new
        try:
            self.save()
        except NotSaved:
            self.plans = before
            raise
        self.match.set_presence(self.timekeeper.away)

    @property
    def planned_move(self) -> Move | None:
        """What the player to move has chosen already, if it can still be played."""
        view, seat = self.match.view, self.match.view.state.seat_to_move
        if seat is None or view.is_over or self.match.is_adjourned:
            return None
        if seat in self.premoves:
            return self.premoves[seat] if self.premoves[seat] in view.state.legal_moves() else None
        return plans.reply_due(self.plans, view.node)

    def play_planned_moves(self) -> None:
        """One that cannot be saved stays planned."""
        with contextlib.suppress(NotSaved, GameOver):
            while (seat := self.match.view.state.seat_to_move) is not None:
                if (move := self.planned_move) is None:
                    self.premoves.pop(seat, None)
                    break
                self.match.play(frozenset([seat]), move)
                self.premoves.pop(seat, None)

    # Sitting down

    @property
    def is_offer(self) -> bool:
        return bool(self.seating.free) and not self.match.view.is_over

    def waits_for(self, guest: Guest) -> bool:
        view, seat = self.match.view, self.seating.own_seat(guest)
        if seat is None or view.is_over or self.seating.free:
            return False
        is_asked = bool(view.request and seat in view.request.waiting_for)
        return seat is view.state.seat_to_move or is_asked or self.timekeeper.expects(seat)

    def seat_for(self, guest: Guest) -> Seat | None:
        """Their own seat, or else a free one."""
        seating, is_present = self.seating, self.attendance.is_present
        if (seat := seating.own_seat(guest)) is not None:
            return seat
        # Two people who log in from one account share a key, and differ only by name.
        own, names = seating.seats_of(guest), self.match.record.names
        unattended = [seat for seat in own if not is_present(seat)]
        # Probably someone who has yet to type their code, so leave the free seat to their friend.
        coded = (seat for seat, owner in seating.owners.items() if owner.claim.startswith("code:"))
        if not (own or guest.key) and any(
            names[seat] == guest.name and not is_present(seat) for seat in coded
        ):
            return None
        free = seating.free if self.is_offer and not seating.why_not_sit(guest) else []
        return next(iter([*free, *unattended, *own]), None)

    def take(self, seat: Seat, guest: Guest) -> None:
        """Raises `NotSaved`, and then the seat stays free."""
        record, names = self.match.record, self.match.record.names
        name = guest.name if guest.member or guest.name not in names else f"{guest.name} {seat + 1}"
        self.seating.owners[seat] = Owner(guest.own_claims[0], guest.account, guest.network)
        record.names = (*names[:seat], name, *names[seat + 1 :])
        self.timekeeper.turn_began = self.match.now()
        self.attendance.attended = self.attendance.present | {seat}
        try:
            self.save()
        except NotSaved:
            del self.seating.owners[seat]
            record.names = names
            raise
        self.timekeeper.resume()

    def arrive(self, seats: Seats) -> None:
        self.attendance.arrive(seats)
        self.last_used = time.time()
        self.show_players()
        self.timekeeper.welcome(seats)
        if not seats <= self.attendance.attended:
            self.attendance.attended |= seats
            with contextlib.suppress(NotSaved):
                self.save()

    def depart(self, seats: Seats) -> None:
        self.attendance.depart(seats)
        for seat in seats - self.attendance.present:
            self.premoves.pop(seat, None)
        self.last_used = time.time()
        self.show_players()

    def show_players(self) -> None:
        """Publish who is away, and the names that members have now."""
        members, away, view = self.seating.members, self.timekeeper.away, self.match.view
        stored = zip(Seat, self.match.record.names)
        names = tuple(members[seat].name if seat in members else name for seat, name in stored)
        shown = tuple(name or seat.label for seat, name in zip(Seat, names))
        if shown != view.names or away != view.away:
            self.match.set_presence(away, names)

    def reinstate(self) -> None:
        """Its clocks wait for those who have left since it was called off."""
        self.timekeeper.awaited |= self.timekeeper.away
        self.match.reinstate()

    # In words

    def label_of(self, seat: Seat) -> str:
        owner = self.seating.owners.get(seat)
        return marked(self.match.view.names[seat], owner is not None and owner.member is None)

    @property
    def title(self) -> str:
        seats, free = sorted(self.match.view.state.seating), self.seating.free
        return " v ".join(self.label_of(seat) for seat in seats if seat not in free)

    @property
    def rules_and_stakes(self) -> str:
        return f"{self.rules} rated" if self.terms.rated else self.rules

    @property
    def summary(self) -> str:
        stakes = self.terms.event or ("rated" if self.terms.rated else "unrated")
        if self.terms.members_only and self.is_offer:
            stakes += ", members only"
        return f"{self.name}: {self.rules}, {stakes}"
