"""Runs the tournaments: sign-up, rounds, results and no-shows."""

import contextlib
import logging
import math
import time
from collections.abc import Iterable
from dataclasses import replace

from hex_tui.club.errors import GuestRefused, NotSaved
from hex_tui.club.guests import Guest, News, member_claim
from hex_tui.club.members import Member
from hex_tui.club.names import checked_player_name, folded
from hex_tui.club.results import Result, Ruling
from hex_tui.club.services import Services
from hex_tui.club.tables.registry import Tables
from hex_tui.club.tables.table import Table
from hex_tui.club.tables.terms import Terms
from hex_tui.club.tournaments import entries
from hex_tui.club.tournaments.pairing import is_fully_paired, with_next_round
from hex_tui.club.tournaments.standings import banned_among, winners
from hex_tui.club.tournaments.tournament import Pairing, Stage, System, Tournament, find_tournament
from hex_tui.engine import Seat
from hex_tui.play.options import GameOptions
from hex_tui.text import clean_name

MOST_OPEN = 20
MOST_ROUNDS = 15

log = logging.getLogger(__name__)


class Director:
    """`keep_time` works out each step from what is stored, so a kill between two loses neither."""

    def __init__(self, club: Services, tables: Tables) -> None:
        self._club, self._tables = club, tables
        self.tournaments = {each.id: each for each in club.store.tournaments.load()}
        self._round_ended: dict[int, float] = {}
        # Players who may not know yet that the server is back. Their new games wait for them.
        soon = time.time() + club.limits.first_move_seconds
        self._not_back = {
            player
            for each in self.tournaments.values()
            if each.is_open and (each.stage is Stage.PLAYING or (each.starts_at or soon) < soon)
            for player in each.players
        }

    def find(self, name: str) -> Tournament:
        return find_tournament(self.tournaments.values(), name)

    def listed(self) -> list[Tournament]:
        return sorted(self.tournaments.values(), key=lambda each: (not each.is_open, -each.id))

    def names(self, tournament: Tournament) -> dict[int, str]:
        return {player: self._club.members.get(player).name for player in tournament.players}

    def table_of(self, tournament: Tournament, pairing: Pairing) -> Table | None:
        return self._tables.get(tournament.table_name(pairing))

    def banned(self, tournament: Tournament) -> set[int]:
        return banned_among(tournament, self._club.members)

    def winners(self, tournament: Tournament) -> str:
        ids = winners(tournament, frozenset(self.banned(tournament)))
        return " and ".join(self._club.members.get(id).name for id in ids) or "nobody"

    def _save(self, tournament: Tournament) -> Tournament:
        def take_up() -> None:
            self.tournaments[tournament.id] = tournament
            self._club.changed.send()

        with self._club.store.transaction():
            self._club.store.tournaments.save(tournament)
            self._club.store.once_committed(take_up)
        return tournament

    def _tell(self, players: Iterable[int], news: News) -> None:
        for player in players:
            self._club.online.tell(member_claim(player), news)

    # What organisers do, through an `Organiser`

    def create(
        self, name: str, system: System, options: GameOptions, rated: bool, rounds: int = 0,
        starts_in: float | None = None,
    ) -> Tournament:  # fmt: skip
        try:
            name = checked_player_name(name)
        except GuestRefused:
            raise GuestRefused(
                "a tournament's name is 1 to 24 letters, digits and spaces"
            ) from None
        running = [each for each in self.tournaments.values() if each.is_open]
        if any(folded(each.name) == folded(name) for each in running):
            raise GuestRefused(f"there is already a tournament called {name}")
        if len(running) >= MOST_OPEN:
            raise GuestRefused(f"the club is at its limit of {MOST_OPEN} tournaments at once")
        Terms(rated).check(options, self._club.limits)
        state = options.start().root.state
        if len(state.seating) != 2 or options.handicap:
            raise GuestRefused("a tournament's games are for two players, with no handicap")
        if options.control is None:
            raise GuestRefused("a tournament needs a clock, so that every round ends")
        if not 0 <= rounds <= MOST_ROUNDS or (rounds and system is System.ROUND_ROBIN):
            raise GuestRefused(
                f"only a Swiss tournament takes a number of rounds, 1 to {MOST_ROUNDS}"
            )
        options = replace(
            options, size=options.size or state.rules.variant.default_size, first=Seat.ONE
        )
        starts_at = None if starts_in is None else time.time() + starts_in
        id = 1 + max(self.tournaments, default=0)
        return self._save(Tournament(id, name, system, options, rated, rounds, starts_at))

    def start(self, id: int) -> None:
        tournament = self.tournaments[id]
        variant, board = tournament.options.variant, self._club.leaderboard
        begun = entries.begun(tournament, lambda player: board.rating_of(player, variant).value)
        self._advance(self._pair(begun))
        log.info("tournament %s: started with %d players", begun.name, len(begun.players))
        left_out = set(tournament.players).difference(begun.players)
        self._tell(left_out, News(f"{begun.name} has begun without you: you did not check in."))

    def cancel(self, id: int) -> None:
        entries.check_open(tournament := self.tournaments[id])
        self._save(replace(tournament, stage=Stage.CANCELLED))
        for table in self._unfinished(tournament, tournament.pairings):
            table.match.call_off("the tournament was cancelled")

    def open_check_in(self, id: int) -> None:
        tournament = self._save(entries.with_check_in(self.tournaments[id]))
        self._tell(tournament.players, News(f"Check in for {tournament.name}: e on its page."))

    def admit(self, member: Member, id: int) -> None:
        """At any stage. In a round robin by correspondence, their games begin at once."""
        tournament = entries.entered(self.tournaments[id], member)
        if tournament.has_late_entries and not tournament.is_live:
            self._advance(self._pair(tournament))
        else:
            self._save(tournament)

    def drop(self, member: Member, id: int) -> None:
        """They forfeit the games in progress too, to each rival who has come."""
        tournament = self.tournaments[id]
        games = self._unfinished(tournament, tournament.pairings_of(member.id))
        if member.id in tournament.active or not games:
            self.withdraw(member, id)
        for table in games:
            came, players = table.attendance.attended, table.seating.members
            at_fault = [seat for seat in players if players[seat] is member or seat not in came]
            table.match.call_off(f"{member.name} was dropped", frozenset(at_fault))

    def follow_ruling(self, result: Result) -> None:
        for tournament in list(self.tournaments.values()):
            for pairing in (each for each in tournament.pairings if each.game == result.id):
                self._rescore(tournament, pairing, _points(pairing, result))

    def award(self, table_name: str, winner: Member) -> int | None:
        """Decide a pairing that was forfeited or is unfinished. If it was played, give its id."""
        for tournament in list(self.tournaments.values()):
            for pairing in tournament.pairings:
                if pairing.second is None or tournament.table_name(pairing) != table_name:
                    continue
                if winner.id not in (pairing.first, pairing.second):
                    raise GuestRefused(f"{winner.name} did not play at {table_name}")
                table = self.table_of(tournament, pairing)
                if game := pairing.game or (table.game if table else None):
                    return game
                is_first = winner.id == pairing.first
                self._rescore(tournament, pairing, (int(is_first), int(not is_first)))
                for unfinished in self._unfinished(tournament, [pairing]):
                    unfinished.match.call_off(f"an organiser gave the point to {winner.name}")
                return None
        raise GuestRefused(f"{clean_name(table_name)} is neither an id nor a tournament's table")

    def _rescore(self, tournament: Tournament, pairing: Pairing, points: tuple[int, int]) -> None:
        new = pairing._replace(points=points)
        pairings = tuple(new if each is pairing else each for each in tournament.pairings)
        self._save(replace(tournament, pairings=pairings))

    def _unfinished(self, tournament: Tournament, pairings: Iterable[Pairing]) -> list[Table]:
        tables = (self.table_of(tournament, pairing) for pairing in pairings)
        return [table for table in tables if table and not table.match.view.is_over]

    # What members do

    def enter(self, guest: Guest, id: int) -> None:
        """Sign up, and check in if that is open."""
        member = guest.as_member("enter tournaments")
        entries.check_sign_up(self.tournaments[id])
        self.admit(member, id)

    def withdraw(self, member: Member, id: int) -> None:
        """A game in progress goes on."""
        self._save(entries.withdrawn(self.tournaments[id], member))

    # What happens by itself

    def welcome(self, guest: Guest) -> None:
        """By correspondence, coming to the club counts as coming to a game."""
        self._not_back -= guest.aliases
        for table in self._tables.games_of(guest):
            if table.terms.event and not table.is_live:
                table.note_attendance(frozenset(table.seating.seats_of(guest)))

    def keep_time(self) -> None:
        for tournament in list(self.tournaments.values()):
            with contextlib.suppress(NotSaved):
                if tournament.stage is Stage.PLAYING:
                    self._advance(tournament)
                elif tournament.is_open and time.time() >= (tournament.starts_at or math.inf):
                    self._start_on_time(tournament)

    def _start_on_time(self, tournament: Tournament) -> None:
        try:
            self.start(tournament.id)
        except GuestRefused:
            self.cancel(tournament.id)

    def _pair(self, tournament: Tournament) -> Tournament:
        """By correspondence, a round robin's games are all played at once."""
        is_all_at_once = tournament.system is System.ROUND_ROBIN and not tournament.is_live
        while not is_fully_paired(tournament):
            tournament = with_next_round(tournament)
            if not is_all_at_once:
                break
        self._save(tournament)
        if tournament.is_live:
            latest = (each for each in tournament.pairings if each.round == tournament.round)
            news = News(f"{tournament.name}: you have a bye in round {tournament.round}.")
            self._tell((each.first for each in latest if each.second is None), news)
        return tournament

    def _advance(self, tournament: Tournament) -> None:
        scored = tuple(self._scored(tournament, pairing) for pairing in tournament.pairings)
        if scored != tournament.pairings:
            new = replace(tournament, pairings=scored)
            tournament = self._save(entries.without_no_shows(tournament, new))
        if any(pairing.points is None for pairing in scored):
            return
        if is_fully_paired(tournament):
            self._save(replace(tournament, stage=Stage.FINISHED))
            news = News(f"{tournament.name} is over, and won by {self.winners(tournament)}.")
            log.info("tournament %s", news.text)
            self._tell(tournament.players, news)
            return
        now = self._club.clock.now()
        rest = now - self._round_ended.setdefault(tournament.id, now)
        if rest >= self._club.limits.break_seconds or not tournament.is_live:
            del self._round_ended[tournament.id]
            self._advance(self._pair(tournament))

    def _scored(self, tournament: Tournament, pairing: Pairing) -> Pairing:
        """With its points, if its game has ended. Its table is made if it has none yet."""
        if pairing.points is not None or pairing.second is None:
            return pairing
        table = self.table_of(tournament, pairing) or self._seat(tournament, pairing)
        if table.game is not None:
            points = _points(pairing, self._club.results.get(table.game))
            return pairing._replace(points=points, game=table.game)
        if table.match.view.called_off:
            first, second = (int(seat not in table.match.at_fault) for seat in (Seat.ONE, Seat.TWO))
            return pairing._replace(points=(first, second))
        return pairing

    def _seat(self, tournament: Tournament, pairing: Pairing) -> Table:
        assert pairing.second is not None
        ids = (pairing.first, pairing.second)
        players = [self._club.members.get(id) for id in ids]
        options = replace(tournament.options, names=tuple(member.name for member in players))
        terms = Terms(tournament.rated, event=tournament.name, round=pairing.round)
        table = self._tables.create_paired(tournament.table_name(pairing), options, terms, players)
        for seat, id in zip(Seat, ids):
            if table.is_live and id in self._not_back:
                table.timekeeper.awaited.add(seat)
        words = f"{tournament.name}, round {pairing.round}: {table.title}."
        self._tell(ids, News(words, table.name, tournament.is_live))
        return table


def _points(pairing: Pairing, result: Result) -> tuple[int, int]:
    winner = None if result.ruling is Ruling.VOID else result.players[result.winner].member
    return int(winner == pairing.first), int(winner == pairing.second)
