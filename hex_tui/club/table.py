"""A named match in the club: who owns its seats, who is there, and its row in the database."""

import asyncio
import contextlib
import json
import logging
import time
from collections import Counter
from functools import partial
from typing import Any, NamedTuple

from hex_tui.club.facilities import Facilities
from hex_tui.club.guests import Guest, News, member_claim
from hex_tui.club.members import Member
from hex_tui.club.names import marked
from hex_tui.club.referee import RefereedMatch, Terms
from hex_tui.club.refusal import NotSaved
from hex_tui.club.results import Result, rules_in_words
from hex_tui.engine import Seat
from hex_tui.play.options import human_seats
from hex_tui.play.session import Session
from hex_tui.play.view import Change, View
from hex_tui.records.reading import read_game
from hex_tui.records.sgf_writer import write_sgf, write_sgf_for_others
from hex_tui.records.tree import DAY, Record

# Endless takebacks could grow a record without bound; past this it keeps only the line played.
MOST_NODES = 2000
EARLIER_GAMES = 20
RETRY_SECONDS = 3

log = logging.getLogger(__name__)


class Owner(NamedTuple):
    """`claim` gets a guest the seat. Limits count it against `account` and `network`."""

    claim: str
    account: str = ""
    network: str = ""

    @property
    def member(self) -> int | None:
        kind, _, id = self.claim.partition(":")
        return int(id) if kind == "member" else None


class _StoredAlready:
    """A session's saver, for a match that stores each view before it is shown."""

    has_failed = False

    def save(self, record: Record) -> None:
        pass

    def close(self) -> None:
        pass


class Table:
    """Nothing is stored, and no clock runs, until `open` is called."""

    def __init__(self, club: Facilities, name: str, record: Record, terms: Terms) -> None:
        self.club, self.name, self.terms = club, name, terms
        self.match = RefereedMatch(record, club.now, terms)
        self.rules = rules_in_words(record)
        self._people = sorted(human_seats(record))
        self.chat = club.room(f"table:{name}")
        self.owners: dict[Seat, Owner] = {}
        self.members: dict[Seat, Member] = {}
        # Ids among the results: of this game once it has ended, and of those before it.
        self.game: int | None = None
        self.earlier: list[int] = []
        self.last_used = time.time()
        self.visitors = 0
        self.is_closed = False
        # By the club's clock: when the turn began, and when each seat last came or went.
        self.turn_began = club.now()
        self._came_or_went: dict[Seat, float] = {}
        self._claimable: list[Seat] = []
        self._present: Counter[Seat] = Counter()
        # Seats that were away during a pause. The clocks cannot restart until they are back.
        self._awaited: set[Seat] = set()
        self._seen = self.match.view

    def open(self) -> None:
        self.match.store, self._seen = self._store, self.match.view
        self._unsubscribe = self.match.subscribe(self._follow)
        self.session = Session(self.match, self.club.computer, _StoredAlready())
        self.session.on_failure = self._computer_failed
        self.read_members()

    def close(self) -> None:
        self.is_closed, self.match.store = True, lambda view: None
        self._unsubscribe()
        self.session.close()

    # Seats

    @property
    def free_seats(self) -> list[Seat]:
        return [seat for seat in self._people if seat not in self.owners]

    @property
    def is_offer(self) -> bool:
        return bool(self.free_seats) and not self.match.view.is_over

    @property
    def is_open_to_all(self) -> bool:
        """Whether it has a free seat that is not kept for someone."""
        seated = (member.id for member in self.members.values())
        return len(self.free_seats) > (self.terms.invited not in (None, *seated))

    @property
    def is_between_people(self) -> bool:
        return len(self._people) > 1

    def label_of(self, seat: Seat) -> str:
        return marked(self.match.view.names[seat], seat in self.owners and seat not in self.members)

    def seats_of(self, guest: Guest) -> list[Seat]:
        claims = guest.claims
        return [seat for seat, owner in sorted(self.owners.items()) if owner.claim in claims]

    def own_seat(self, guest: Guest) -> Seat | None:
        return next((s for s, owner in self.owners.items() if guest.holds(owner.claim)), None)

    def waits_for(self, guest: Guest) -> bool:
        view, seat = self.match.view, self.own_seat(guest)
        if seat is None or view.is_over or self.free_seats:
            return False
        return seat is view.state.seat_to_move or bool(
            view.request and seat in view.request.waiting_for
        )

    def why_not_sit(self, guest: Guest) -> str:
        """What keeps them from a free seat."""
        members = [member.id for member in self.members.values()]
        if not self.is_open_to_all and self.terms.invited != guest.member_id:
            return "the free seat is kept for the member who was challenged"
        if self.terms.rated and guest.member is None:
            return "rated games are for members"
        shares_a_key = partial(self.club.members.share_a_key, guest.member_id or 0)
        if self.terms.rated and any(map(shares_a_key, members)):
            return "members who share a key cannot play a rated game"
        return ""

    def seat_for(self, guest: Guest) -> Seat | None:
        """Their own seat, or else a free one."""
        if (seat := self.own_seat(guest)) is not None:
            return seat
        # Two people who log in from one account share a key, and differ only by name.
        own, names = self.seats_of(guest), self.match.record.names
        unattended = [seat for seat in own if not self._present[seat]]
        # Probably someone who has yet to type their code, so leave the free seat to their friend.
        coded = (seat for seat, owner in self.owners.items() if owner.claim.startswith("code:"))
        if not (own or guest.key) and any(
            names[s] == guest.name and not self._present[s] for s in coded
        ):
            return None
        free = self.free_seats if self.is_offer and not self.why_not_sit(guest) else []
        return next(iter([*free, *unattended, *own]), None)

    def take(self, seat: Seat, guest: Guest) -> None:
        """Raises `NotSaved`, and then the seat stays free."""
        record, names = self.match.record, self.match.record.names
        name = guest.name if guest.member or guest.name not in names else f"{guest.name} {seat + 1}"
        self.owners[seat] = Owner(guest.own_claims[0], guest.account, guest.network)
        record.names = (*names[:seat], name, *names[seat + 1 :])
        self.turn_began = self.club.now()
        try:
            self.save()
        except NotSaved:
            del self.owners[seat]
            record.names = names
            raise
        if guest.member:
            self.members[seat] = self.club.members.get(guest.member.id)
        if self.match.view.paused and not (self.free_seats or self._awaited):
            self.match.set_paused(False)
        if not self.free_seats:
            news = News(f"{guest.label} has joined your game.", self.name, self.is_live)
            for other, owner in self.owners.items():
                if other is not seat and not self._present[other]:
                    self.club.tell(owner.claim, news)
        self.club.changed.send()

    def read_members(self) -> None:
        """Take up their names and ratings as they are now."""
        self.members = {
            seat: self.club.members.get(owner.member)
            for seat, owner in self.owners.items()
            if owner.member is not None
        }
        names = zip(Seat, self.match.record.names)
        now = tuple(self.members[s].name if s in self.members else name for s, name in names)
        if now != self.match.view.names or self._away != self.match.view.away:
            self.match.set_presence(self._away, now)

    # Who is here

    @property
    def is_live(self) -> bool:
        return not self.match.is_correspondence

    @property
    def _away(self) -> frozenset[Seat]:
        """Nobody is missed at a game by correspondence."""
        return frozenset(seat for seat in self.owners if self.is_live and not self._present[seat])

    def arrive(self, seats: frozenset[Seat]) -> None:
        self.visitors += 1
        self._awaited -= seats
        self._count(seats, 1)
        if self.terms.event and self.match.view.paused and not self._awaited:
            self.match.set_paused(False)

    def depart(self, seats: frozenset[Seat]) -> None:
        self.visitors -= 1
        self._count(seats, -1)

    def _count(self, seats: frozenset[Seat], change: int) -> None:
        self.last_used = time.time()
        for seat in seats:
            self._present[seat] += change
            if self._present[seat] == max(change, 0):
                self._came_or_went[seat] = self.club.now()
        if seats and not self.is_closed:
            self.match.set_presence(self._away)

    def _absence(self, seat: Seat) -> float:
        return self.club.now() - self._came_or_went.setdefault(seat, self.club.now())

    @property
    def absentees(self) -> list[Seat]:
        """Those who have left a live game that they are still in."""
        view = self.match.view
        if view.is_over or self.free_seats:
            return []
        return [s for s in sorted(view.away) if view.state.colour_of(s) not in view.state.out]

    def claimable_by(self, seat: Seat) -> list[Seat]:
        """The wait counts only while the claimant is there to do the waiting."""
        wait, state = self.club.limits.claim_seconds, self.match.view.state
        if (
            not self._present[seat]
            or self._absence(seat) < wait
            or state.colour_of(seat) in state.out
        ):
            return []
        return [other for other in self.absentees if self._absence(other) >= wait]

    # Time

    @property
    def first_move_seconds(self) -> float:
        control = self.match.record.control
        if control and control.per_move:
            return control.base
        return self.club.limits.first_move_seconds if control or self.terms.is_strict else DAY

    @property
    def awaits_first_move(self) -> bool:
        view = self.match.view
        return (
            view.state.moves_played < len(view.names)
            and view.state.seat_to_move in self.match.yet_to_move
            and self.is_between_people
            and not (view.is_over or self.free_seats)
        )

    @property
    def seconds_to_move(self) -> float | None:
        """What the player to move has left, if anything limits it."""
        view, now, limits = self.match.view, self.club.now(), []
        if view.clocks and view.clocks.running is not None:
            limits.append(view.clocks.left(now)[view.clocks.running])
        if self.awaits_first_move:
            limits.append(max(0, self.turn_began + self.first_move_seconds - now))
        return min(limits, default=None)

    def keep_time(self) -> None:
        """Apply whatever has fallen due. Raises `NotSaved`."""
        match, seat = self.match, self.match.view.state.seat_to_move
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
        longest = max(map(self._absence, self._awaited), default=0)
        if self.terms.event and longest > self.club.limits.first_move_seconds:
            self._awaited.clear()
            match.set_paused(False)
        claimable = [other for each in self.owners for other in self.claimable_by(each)]
        if claimable != self._claimable:
            self._claimable = claimable
            match.set_presence(self._away)

    def _follow(self, view: View) -> None:
        before, self._seen = self._seen, view
        if view.paused and not self.match.is_held:
            self._awaited |= view.away
        elif view.clocks and view.clocks.running is not None and (self.free_seats or self._awaited):
            asyncio.get_running_loop().call_soon(self._wait_for_players)
        if view.revision == before.revision:
            return
        if view.is_over != before.is_over:
            self._announce_end_or_start(view)
        for seat, owner in self.owners.items():
            if seat is view.state.seat_to_move and not (view.is_over or self._present[seat]):
                self.club.tell(owner.claim, News(f"Your move: {self.title}.", self.name))
        if view.revision % 100 == 0 and sum(1 for _ in self.match.record.root.walk()) > MOST_NODES:
            for node in view.node.end().path()[1:]:
                assert node.parent
                node.parent.children = [node]

    def _announce_end_or_start(self, view: View) -> None:
        if view.is_over:
            result = self.result
            words = str(result) if result else f"Called off: {view.called_off}"
            kind = "rated" if result and result.rated else "unrated"
            log.info("table %s: %s (%s)", self.name, words, kind)
            for seat, owner in self.owners.items():
                if not self._present[seat]:
                    self.club.tell(owner.claim, News(f"{words}.", self.name))
                if seat in self.members and self.terms.rated:
                    self.members[seat] = self.club.members.get(self.members[seat].id)
                    for guest in self.club.connections_of(owner.member):
                        guest.member = self.members[seat]
        self.chat.reload()
        self.club.changed.send()

    def _wait_for_players(self) -> None:
        if (self.free_seats or self._awaited) and not self.match.view.paused:
            self.match.set_paused(True)

    def _computer_failed(self, problem: str) -> None:
        log.warning("table %s: %s", self.name, problem)
        asyncio.get_running_loop().call_later(RETRY_SECONDS, self.session.retry)

    # Games

    @property
    def title(self) -> str:
        seats = sorted(self.match.view.state.seating)
        return " v ".join(self.label_of(seat) for seat in seats if seat not in self.free_seats)

    @property
    def summary(self) -> str:
        stakes = self.terms.event or ("rated" if self.terms.rated else "unrated")
        return f"{self.name}: {self.rules}, {stakes}"

    @property
    def result(self) -> Result | None:
        return None if self.game is None else self.club.results.get(self.game)

    def _earlier_record(self, id: int) -> Record:
        return self.club.results.record_of(self.club.results.get(id))

    def latest_game(self) -> str:
        """As SGF. Until a rematch has a move, that is the game just finished."""
        record = self.match.record
        if self.earlier and not record.root.children:
            record = self._earlier_record(self.earlier[-1])
        return write_sgf_for_others(record)

    def all_games(self) -> str:
        records = [*map(self._earlier_record, self.earlier), self.match.record]
        return "".join(map(write_sgf_for_others, records))

    # In the database

    def save(self) -> None:
        self._store(self.match.view._replace(change=Change.PAUSED))

    def _store(self, view: View) -> None:
        """The position, the result and the ratings go in together or not at all."""
        if view.change is Change.PRESENCE:
            return
        club, match, game, earlier = self.club, self.match, self.game, self.earlier
        is_new_turn = view.revision != match.view.revision
        turn_began = club.now() if is_new_turn else self.turn_began
        last_used = time.time() if is_new_turn else self.last_used
        match.bank_time()
        with club.database.transaction():
            if view.change is Change.STARTED and game is not None:
                earlier = [*earlier, game][-EARLIER_GAMES:]
                game = None
            elif is_new_turn and game is not None:
                club.results.take_back(game)
                game = None
            if is_new_turn and view.state.outcome:
                members = {seat: member.id for seat, member in self.members.items()}
                game = club.results.add(match.record, members, self.terms.rated)
            if view.is_over:
                self.chat.reveal()
            is_running = view.clocks and view.clocks.running is not None
            state = {
                "owners": {seat + 1: owner for seat, owner in self.owners.items()},
                "terms": self.terms._asdict(),
                "game": game,
                "earlier": earlier,
                "called_off": view.called_off,
                "at_fault": [seat + 1 for seat in match.at_fault],
                "last_used": last_used,
                "turn_began": turn_began,
                "running_since": club.now() if is_running else None,
            }
            club.database.write(
                "REPLACE INTO tables VALUES (?, ?, ?)",
                self.name, write_sgf(match.record), json.dumps(state),
            )  # fmt: skip
            club.database.save_uptime()
        self.game, self.earlier = game, earlier
        self.turn_began, self.last_used = turn_began, last_used

    @classmethod
    def restored(cls, club: Facilities, name: str, sgf: str, state: dict[str, Any]) -> "Table":
        record = read_game(sgf)
        mover = record.current.state.seat_to_move
        if state["running_since"] is not None and record.times and mover is not None:
            spent, left = club.now() - state["running_since"], list(record.times)
            left[mover] = max(0, left[mover] - spent)
            record.times = tuple(left)
        table = cls(club, name, record, Terms(**state["terms"]))
        table.owners = {Seat(int(seat) - 1): Owner(*each) for seat, each in state["owners"].items()}
        table.game, table.earlier = state["game"], state["earlier"]
        table.last_used = state["last_used"]
        if state["called_off"]:
            at_fault = frozenset(Seat(seat - 1) for seat in state["at_fault"])
            table.match.call_off(state["called_off"], at_fault)
        if table.is_live:
            table._awaited = set(table.owners) if record.current.state.moves_played else set()
        else:
            table.turn_began = state["turn_began"]
            table.match.set_paused(bool(table.free_seats) and table.match.view.paused)
        table.open()
        if state["running_since"] is not None and table.is_live:
            with contextlib.suppress(NotSaved):
                table.save()
        return table

    def seat_member(self, seat: Seat, member: Member) -> None:
        """Before the table is opened."""
        self.owners[seat] = Owner(member_claim(member.id), member_claim(member.id))
