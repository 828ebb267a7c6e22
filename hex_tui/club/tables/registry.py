"""All the tables of the club, and who may make or join one."""

import asyncio
import contextlib
import logging
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from hex_tui.ai.pool import ComputerPlayer
from hex_tui.club.chat import has_muted, room_of
from hex_tui.club.door import Door
from hex_tui.club.errors import GuestRefused, NotSaved
from hex_tui.club.fair_play import why_no_move
from hex_tui.club.guests import Guest, News, code_claim, member_claim, tidy_code
from hex_tui.club.members import Member
from hex_tui.club.names import checked_table_name
from hex_tui.club.services import Services
from hex_tui.club.tables import turns
from hex_tui.club.tables.announcer import Announcer, tell_absent_players
from hex_tui.club.tables.expiry import is_spare, kept_for
from hex_tui.club.tables.quotas import Quotas
from hex_tui.club.tables.reprieve import spend_vacation
from hex_tui.club.tables.saving import save_table
from hex_tui.club.tables.seating import Owner
from hex_tui.club.tables.snapshot import Snapshot
from hex_tui.club.tables.table import Table
from hex_tui.club.tables.terms import Terms
from hex_tui.club.tables.visit import Visit
from hex_tui.engine import GameState, Seat
from hex_tui.play.options import DEFAULT_LEVEL, GameOptions, human_seats, level_of
from hex_tui.play.session import Session
from hex_tui.play.view import View
from hex_tui.records.tree import Record

RETRY_SECONDS = 3

log = logging.getLogger(__name__)


class _SavedAlready:
    """A session's saver, for a match that stores each view before it is shown."""

    has_failed = False

    def save(self, record: Record) -> None:
        pass

    def close(self) -> None:
        pass


def _claims_on(table: Table) -> set[str]:
    invited = [] if table.terms.invited is None else [member_claim(table.terms.invited)]
    return {*invited, *(owner.claim for owner in table.seating.owners.values())}


class Tables:
    def __init__(self, club: Services) -> None:
        self._club = club
        self._tables: dict[str, Table] = {}
        self._sessions: dict[Table, Session] = {}
        # The tables at which each claim holds a seat, or is kept one.
        self._by_claim: defaultdict[str, dict[Table, None]] = defaultdict(dict)
        self._last_commits: dict[str, int] = {}
        self._quotas = Quotas(self._tables.values(), club.limits, club.rations)
        for saved in club.store.tables.load():
            table = Table.restored(saved, club.members, club.limits, club.clock.now)
            table.saver = self._save
            self._add(table)
            was_running = saved.running_since is not None and table.is_live
            if was_running or saved.is_paused != table.match.view.paused:
                # Or the next start would misjudge how long the mover's clock has run.
                with contextlib.suppress(NotSaved):
                    table.save()

    # Finding

    def __iter__(self) -> Iterator[Table]:
        return iter(list(self._tables.values()))

    def get(self, name: str) -> Table | None:
        return self._tables.get(name.lower())

    def find(self, name: str) -> Table:
        table = self.get(name)
        if table is None:
            raise GuestRefused(f"there is no table called {checked_table_name(name)}")
        return table

    def games_of(self, guest: Guest) -> list[Table]:
        """Unfinished ones, and offers."""
        return [
            t for t in self._unfinished(guest.own_claims) if t.seating.own_seat(guest) is not None
        ]

    def played_by(self, guest: Guest) -> list[str]:
        """The names of the tables at which they have an unfinished game, under any name."""
        return [t.name for t in self._unfinished(guest.claims) if t.seating.seats_of(guest)]

    def challenges_to(self, guest: Guest) -> list[Table]:
        return [
            table
            for table in self._unfinished(guest.own_claims)
            if table.is_offer and table.seating.own_seat(guest) is None
        ]

    def _unfinished(self, claims: list[str]) -> list[Table]:
        tables = {table: None for claim in claims for table in self._by_claim.get(claim, ())}
        return [table for table in tables if not table.match.view.is_over]

    def last_commit(self, table: Table) -> int:
        """The number of the commit that must be on the disk before this table is shown."""
        return self._last_commits.get(table.name, 0)

    def turns(self, guest: Guest) -> list[Table]:
        return turns.waiting_for(guest, self.games_of(guest))

    def next_game(self, guest: Guest, here: Table | None) -> Table | None:
        return turns.next_game(guest, self.games_of(guest), here)

    def live_game_of(self, guest: Guest) -> Table | None:
        return turns.live_game(self.games_of(guest))

    # Making

    def free_name(self, guest: Guest) -> str:
        letters = "".join(c for c in guest.name.lower() if c.isascii() and c.isalnum())
        stem = letters[:16] or "table"
        names = (stem, *(f"{stem}{number}" for number in range(2, len(self._tables) + 2)))
        return next(name for name in names if name not in self._tables)

    def create(self, guest: Guest, name: str, options: GameOptions, terms: Terms) -> Visit:
        name = checked_table_name(name)
        self._check_can_create(guest, name, options, terms)
        self._make_room()
        table = self._new(name, options, terms)
        self._take(table, table.seating.free[0], guest)
        self._add(table)
        if terms.invited is not None:
            news = News(f"{guest.label} challenges you: {table.rules_and_stakes}.", name)
            self._club.online.tell(member_claim(terms.invited), news)
        return self.visit(table, guest)

    def create_paired(
        self, name: str, options: GameOptions, terms: Terms, players: list[Member]
    ) -> Table:
        """For a tournament, whose games count against no limit."""
        table = self._new(name, options, terms)
        for seat, member in zip(Seat, players):
            table.seating.owners[seat] = Owner(member_claim(member.id), member_claim(member.id))
        table.save()
        table.show_players()
        self._add(table)
        return table

    def _check_can_create(
        self, guest: Guest, name: str, options: GameOptions, terms: Terms
    ) -> None:
        if self._club.store.tables.has(name):
            raise GuestRefused(f"the name {name} is taken")
        terms.check(options, self._club.limits)
        if terms.rated:
            guest.as_member("play rated games")
        if terms.members_only:
            guest.as_member("make offers for members only")
        if terms.invited is not None:
            self._check_can_challenge(guest, self._club.members.get(terms.invited))
        if len(human_seats(options.start())) > 1:
            self._quotas.check_offer(guest)
        self._quotas.check_game(guest)

    def _check_can_challenge(self, guest: Guest, member: Member) -> None:
        if member is guest.member:
            raise GuestRefused("you cannot challenge yourself")
        rival = Guest(member.name, member=member, settings=member.settings)
        is_muted = has_muted(rival, guest.member, guest.name, by_name=True)
        if is_muted or self._club.members.is_shut_out(member):
            raise GuestRefused(f"{member.name} is not taking challenges")

    def _new(self, name: str, options: GameOptions, terms: Terms) -> Table:
        club = self._club
        table = Table(name, options.start(), terms, club.members, club.limits, club.clock.now)
        table.saver = self._save
        return table

    def _add(self, table: Table) -> None:
        self._tables[table.name] = table
        table.match.reprieve = partial(spend_vacation, self._club, table)
        self._index(table)
        Announcer(self._club, table)
        self._club.changed.send()

    def _index(self, table: Table) -> None:
        for claim in _claims_on(table):
            self._by_claim[claim][table] = None

    def _save(self, table: Snapshot, view: View, is_new_turn: bool) -> Snapshot:
        saved = save_table(self._club, table, view, is_new_turn)
        self._last_commits[table.name] = self._club.store.database.commits
        return saved

    def _session_of(self, table: Table) -> Session:
        """It plays the computer's moves, and ends a game at the instant that a flag falls."""

        def computer(controller: str) -> ComputerPlayer:
            door = Door(self._club.pool, self._club.pool.run, partial(self._object, table))
            return ComputerPlayer(door, level_of(controller) or DEFAULT_LEVEL)

        def retry(problem: str) -> None:
            if not table.objection:
                log.warning("table %s: %s", table.name, problem)
                asyncio.get_running_loop().call_later(RETRY_SECONDS, session.retry)

        if table not in self._sessions:
            session = self._sessions[table] = Session(table.match, computer, _SavedAlready())
            session.on_failure = retry
        return self._sessions[table]

    def _object(self, table: Table, states: Sequence[GameState]) -> str:
        """To the computer's move there."""
        people = table.seating.members.values()
        claims = {member_claim(id) for member in people for id in member.aliases}
        table.objection = why_no_move(claims, states, self._tables.values())
        return table.objection

    # Joining

    def join(self, guest: Guest, name: str, options: GameOptions, terms: Terms) -> Visit:
        """The options and terms are used only if the table has to be made."""
        table = self.get(name)
        return self.visit(table, guest) if table else self.create(guest, name, options, terms)

    def visit(self, table: Table, guest: Guest, to_play: bool = True) -> Visit:
        """The guest's own seat, or else a free one, or else a place to watch."""
        if self.get(table.name) is not table:
            raise GuestRefused("that table has been cleared away")
        seat = table.seat_for(guest) if to_play else None
        if seat is not None and seat not in table.seating.owners:
            self._take(table, seat, guest)
        seats = () if seat is None else [seat]
        return Visit(self._club, table, self._session_of(table), guest, seats, self._quotas)

    def _take(self, table: Table, seat: Seat, guest: Guest) -> None:
        self._quotas.spend_game(guest)
        table.take(seat, guest)
        self._index(table)
        if not table.seating.free:
            news = News(f"{guest.label} has joined your game.", table.name, table.is_live)
            tell_absent_players(self._club, table, news, but_for=guest.own_claims[0])
        self._club.changed.send()

    def use_code(self, table: Table, guest: Guest, code: str) -> None:
        code = tidy_code(code)
        if not any(owner.claim == code_claim(code) for owner in table.seating.owners.values()):
            if not table.seating.seats_of(guest):
                raise GuestRefused("that code has no seat at this table")
        elif code not in guest.codes:
            guest.codes.append(code)

    def may_turn_down(self, table: Table, guest: Guest) -> bool:
        is_invited = guest.member is not None and table.terms.invited == guest.member.id
        return table.is_offer and (is_invited or bool(table.seating.seats_of(guest)))

    def turn_down(self, table: Table, guest: Guest) -> None:
        """Withdraw their own offer, or decline a challenge."""
        if not self.may_turn_down(table, guest):
            raise GuestRefused("that is not an offer of yours, or a challenge to you")
        is_theirs = table.seating.seats_of(guest)
        table.match.call_off(f"{guest.name} {'withdrew' if is_theirs else 'declined'}")

    def follow_members(self) -> None:
        for table in self:
            table.show_players()
            with contextlib.suppress(NotSaved):
                self._follow_members(table)

    def _follow_members(self, table: Table) -> None:
        """A tournament's tables follow their pairings instead."""
        match, people = table.match, table.seating.members.values()
        if table.terms.event or (match.view.is_over and not match.is_suspended):
            return
        gone = next((each for each in people if each.is_removed), None)
        if table.is_offer:
            if any(
                map(self._club.members.is_shut_out, filter(None, (*people, table.seating.invited)))
            ):
                match.call_off("the offer was withdrawn")
        elif gone and not match.is_suspended:
            match.call_off(f"{gone.name} is no longer a member", is_suspended=True)
        elif match.is_suspended and not gone:
            table.reinstate()

    # Clearing away

    def _make_room(self) -> None:
        if len(self._tables) >= (most := self._club.limits.tables):
            spare = [table for table in self if not table.attendance.visitors and is_spare(table)]
            if not spare:
                raise GuestRefused(f"this server is at its limit of {most} tables")
            self._remove(min(spare, key=lambda table: table.last_used))

    def _remove(self, table: Table) -> None:
        store = self._club.store
        with store.transaction():
            store.tables.delete(table.name)
            store.chat.erase(room_of(table.name))
            store.notes.shelve(table.name)
        self._close(table)
        del self._tables[table.name]
        self._last_commits.pop(table.name, None)
        for claim in _claims_on(table):
            del self._by_claim[claim][table]
            if not self._by_claim[claim]:
                del self._by_claim[claim]
        self._club.rooms.pop(room_of(table.name), None)
        self._club.changed.send()

    def _close(self, table: Table) -> None:
        table.saver = None
        if session := self._sessions.pop(table, None):
            session.close()

    def keep_time(self) -> None:
        now = time.time()
        for table in self:
            with contextlib.suppress(NotSaved):
                self._follow_members(table)
                if not table.match.view.is_over:
                    session = self._session_of(table)
                    if table.objection and not self._object(table, [table.match.view.state]):
                        session.retry()
                    if table.plans or table.premoves:
                        table.play_planned_moves()
                    table.timekeeper.keep_time()
                if not table.attendance.visitors and now - table.last_used >= kept_for(table):
                    self._remove(table)

    def close(self) -> None:
        for table in self:
            self._close(table)
