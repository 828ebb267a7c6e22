"""All the tables of the club, and who may make or join one."""

import contextlib
import json
import logging
import math
import time
from functools import partial

from hex_tui.club.chat import has_muted
from hex_tui.club.facilities import Facilities
from hex_tui.club.guests import Guest, News, code_claim, member_claim, tidy_code
from hex_tui.club.limits import Quota
from hex_tui.club.members import Member
from hex_tui.club.names import checked_table_name
from hex_tui.club.referee import Terms
from hex_tui.club.refusal import GuestRefused, NotSaved
from hex_tui.club.table import Table
from hex_tui.club.visit import Visit
from hex_tui.engine import HexError, Seat
from hex_tui.play.options import GameOptions, human_seats
from hex_tui.records.tree import DAY

HOUR = 3600

log = logging.getLogger(__name__)


def _is_spare(table: Table) -> bool:
    """Whether it can go without costing anyone a game in progress or a standing offer."""
    view = table.match.view
    if view.is_over:
        return not table.terms.event
    is_agreed = table.terms.is_strict and not table.free_seats
    return table.is_live and not (is_agreed or view.state.moves_played or any(view.score))


def _kept_for(table: Table) -> float:
    """How long a table that nobody is at stays."""
    if table.match.view.is_over:
        return 0 if table.free_seats else HOUR if table.terms.event else 7 * DAY
    if not table.is_live:
        return 7 * DAY if table.free_seats else math.inf
    return HOUR if _is_spare(table) else 90 * DAY


def check_terms(options: GameOptions, terms: Terms) -> None:
    record = options.start()
    people = len(human_seats(record))
    if terms.rated and people < len(record.names):
        raise GuestRefused("a game with a computer cannot be rated")
    if terms.rated and options.handicap:
        raise GuestRefused("a game with a handicap cannot be rated")
    if terms.invited is not None and people < 2:
        raise GuestRefused("a challenge needs a seat for the other member")


class TableDirectory:
    def __init__(self, club: Facilities) -> None:
        self._club = club
        self.tables: dict[str, Table] = {}
        self._unreadable: set[str] = set()
        for name, sgf, state in club.database.rows("SELECT name, sgf, state FROM tables"):
            try:
                self.tables[name] = Table.restored(club, name, sgf, json.loads(state))
            except (HexError, ValueError, LookupError, TypeError) as error:
                log.warning("left table %s untouched: %s", name, error)
                self._unreadable.add(name)

    # Finding

    def find(self, name: str) -> Table:
        table = self.tables.get(name.lower())
        if table is None:
            raise GuestRefused(f"there is no table called {checked_table_name(name)}")
        return table

    def games_of(self, guest: Guest) -> list[Table]:
        """Unfinished ones, and offers."""
        claims = set(guest.own_claims)
        return [
            table
            for table in self.tables.values()
            if any(owner.claim in claims for owner in table.owners.values())
            and not table.match.view.is_over
        ]

    def turns(self, guest: Guest) -> list[Table]:
        """The games that wait for them, the most pressing first."""

        def urgency(table: Table) -> float:
            return math.inf if table.seconds_to_move is None else table.seconds_to_move

        return sorted((t for t in self.games_of(guest) if t.waits_for(guest)), key=urgency)

    def next_game(self, guest: Guest, here: Table | None) -> Table | None:
        """A live game that they are missing, or else the next in the round of their turns."""
        live, turns = self.live_game_of(guest), self.turns(guest)
        if live and live is not here and live.is_between_people and live.match.view.clocks:
            return live
        if here in turns:
            at = turns.index(here)
            turns = turns[at + 1 :] + turns[:at]
        return next(iter(turns), None if live is here else live)

    def live_game_of(self, guest: Guest) -> Table | None:
        """The game that a dropped connection interrupted."""
        live = (
            table
            for table in self.games_of(guest)
            if table.is_live
            and not table.free_seats
            and (table.is_between_people or table.match.view.clocks)
            and (table.match.view.clocks or time.time() - table.last_used < HOUR)
        )
        return max(live, key=lambda t: (t.is_between_people, t.last_used), default=None)

    # Making and joining

    def free_name(self, guest: Guest) -> str:
        letters = "".join(c for c in guest.name.lower() if c.isascii() and c.isalnum())
        stem = letters[:16] or "table"
        names = (stem, *(f"{stem}{number}" for number in range(2, len(self.tables) + 2)))
        return next(name for name in names if name not in self.tables)

    def check_can_create(self, guest: Guest, name: str, options: GameOptions, terms: Terms) -> None:
        limits, name = self._club.limits, checked_table_name(name)
        if name in self.tables or name in self._unreadable:
            raise GuestRefused(f"the name {name} is taken")
        check_terms(options, terms)
        if terms.rated:
            guest.as_member("play rated games")
        if terms.invited is not None:
            self._check_can_challenge(guest, self._club.members.get(terms.invited))
        if len(human_seats(options.start())) > 1:
            offers = [table for table in self.tables.values() if table.is_offer]
            self._check_quota(guest, limits.offers, offers, "open offers")
        self._check_new_game(guest)
        if len(self.tables) >= limits.tables and not self._spare_tables():
            raise GuestRefused(f"this server is at its limit of {limits.tables} tables")

    def _check_can_challenge(self, guest: Guest, member: Member) -> None:
        if member.id == guest.member_id:
            raise GuestRefused("you cannot challenge yourself")
        rival = Guest(member.name, member=member, settings=self._club.members.settings_of(member))
        if member.is_banned or has_muted(rival, guest.member_id, guest.name, by_name=True):
            raise GuestRefused(f"{member.name} is not taking challenges")

    def _check_new_game(self, guest: Guest) -> None:
        limits = self._club.limits
        games = [t for t in self.tables.values() if not (t.match.view.is_over or t.terms.event)]
        self._check_quota(guest, limits.games, games, "unfinished games")
        self._club.rations.check(limits.new_games, guest.account, guest.network)

    def _spend_new_game(self, guest: Guest) -> None:
        self._check_new_game(guest)
        self._club.rations.charge(self._club.limits.new_games, guest.account, guest.network)

    def _check_quota(self, guest: Guest, quota: Quota, tables: list[Table], what: str) -> None:
        owners = [owner for table in tables for owner in table.owners.values()]
        account, most = guest.account, quota.member if guest.member else quota.guest
        if sum(owner.account == account for owner in owners) >= most:
            raise GuestRefused(f"you are at your limit of {most} {what}")
        # However few tables the organiser allows, one address cannot have them all.
        most = max(1, min(quota.address, self._club.limits.tables // 2))
        from_there = sum(owner.network == guest.network for owner in owners)
        if self._club.limits.applies_to(guest.network) and from_there >= most:
            raise GuestRefused(f"your address is at its limit of {most} {what}")

    def create(self, guest: Guest, name: str, options: GameOptions, terms: Terms) -> Visit:
        self.check_can_create(guest, name, options, terms)
        if len(self.tables) >= self._club.limits.tables:
            self._remove(min(self._spare_tables(), key=lambda table: table.last_used))
        table = Table(self._club, name.lower(), options.start(), terms)
        table.open()
        try:
            visit = self.visit(table, guest)
        except NotSaved:
            table.close()
            raise
        self.tables[table.name] = table
        if terms.invited is not None:
            news = News(f"{guest.label} challenges you: {table.rules}.", table.name)
            self._club.tell(member_claim(terms.invited), news)
        return visit

    def create_paired(
        self, name: str, options: GameOptions, terms: Terms, players: list[Member]
    ) -> Table:
        """For a tournament, whose games count against no limit."""
        table = Table(self._club, name, options.start(), terms)
        for seat, member in zip(Seat, players):
            table.seat_member(seat, member)
        table.save()
        table.open()
        self.tables[name] = table
        self._club.changed.send()
        return table

    def join(self, guest: Guest, name: str, options: GameOptions, terms: Terms) -> Visit:
        """The options and terms are used only if the table has to be made."""
        table = self.tables.get(name.lower())
        return self.visit(table, guest) if table else self.create(guest, name, options, terms)

    def visit(self, table: Table, guest: Guest, to_play: bool = True) -> Visit:
        """The guest's own seat, or else a free one, or else a place to watch."""
        if table.is_closed:
            raise GuestRefused("that table has been cleared away")
        seat = table.seat_for(guest) if to_play else None
        if seat is not None and seat not in table.owners:
            self._spend_new_game(guest)
            table.take(seat, guest)
        seats = () if seat is None else [seat]
        return Visit(table, guest, seats, partial(self._spend_new_game, guest))

    def use_code(self, table: Table, guest: Guest, code: str) -> None:
        code = tidy_code(code)
        if not any(owner.claim == code_claim(code) for owner in table.owners.values()):
            if not table.seats_of(guest):
                raise GuestRefused("that code has no seat at this table")
        elif code not in guest.codes:
            guest.codes.append(code)

    def may_turn_down(self, table: Table, guest: Guest) -> bool:
        is_invited = guest.member is not None and table.terms.invited == guest.member.id
        return table.is_offer and (is_invited or bool(table.seats_of(guest)))

    def turn_down(self, table: Table, guest: Guest) -> None:
        """Withdraw their own offer, or decline a challenge."""
        if not self.may_turn_down(table, guest):
            raise GuestRefused("that is not an offer of yours, or a challenge to you")
        table.match.call_off(f"{guest.name} {'withdrew' if table.seats_of(guest) else 'declined'}")

    # Clearing away

    def _spare_tables(self) -> list[Table]:
        return [table for table in self.tables.values() if not table.visitors and _is_spare(table)]

    def _remove(self, table: Table) -> None:
        with self._club.database.transaction():
            self._club.database.write("DELETE FROM tables WHERE name = ?", table.name)
            table.chat.erase()
        table.close()
        del self.tables[table.name]
        self._club.changed.send()

    def keep_time(self) -> None:
        now = time.time()
        for table in list(self.tables.values()):
            with contextlib.suppress(NotSaved):
                table.keep_time()
                if not table.visitors and now - table.last_used >= _kept_for(table):
                    self._remove(table)

    def close(self) -> None:
        for table in self.tables.values():
            table.close()
