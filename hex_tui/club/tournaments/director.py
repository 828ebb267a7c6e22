"""Runs the tournaments: sign-up, rounds, results and no-shows."""

import contextlib
import logging
import math
import time
from dataclasses import replace

from hex_tui.club.errors import GuestRefused, NotSaved
from hex_tui.club.guests import Guest, News, member_claim
from hex_tui.club.names import checked_player_name, folded
from hex_tui.club.services import Services
from hex_tui.club.tables.registry import Tables
from hex_tui.club.tables.table import Table
from hex_tui.club.tables.terms import Terms
from hex_tui.club.tournaments import pairing as pairings
from hex_tui.club.tournaments.standings import standings
from hex_tui.club.tournaments.tournament import MOST_PLAYERS, Pairing, Stage, System, Tournament
from hex_tui.engine import Seat
from hex_tui.play.options import GameOptions
from hex_tui.text import clean_name

MOST_OPEN = 20
MOST_ROUNDS = 15
NO_SHOWS_TO_BE_OUT = 2

log = logging.getLogger(__name__)


class Director:
    """`keep_time` works out each step from what is stored, so a kill between two loses neither."""

    def __init__(self, club: Services, tables: Tables) -> None:
        self._club, self._tables = club, tables
        self.tournaments = {each.id: each for each in club.store.tournaments.load()}
        self._round_ended: dict[int, float] = {}

    def find(self, name: str) -> Tournament:
        """The latest of that name."""
        for tournament in reversed(self.tournaments.values()):
            if folded(tournament.name) == folded(name):
                return tournament
        raise GuestRefused(f"there is no tournament called {clean_name(name)}")

    def listed(self) -> list[Tournament]:
        return sorted(self.tournaments.values(), key=lambda each: (not each.is_open, -each.id))

    def names(self, tournament: Tournament) -> dict[int, str]:
        return {player: self._club.members.get(player).name for player in tournament.players}

    def table_of(self, tournament: Tournament, pairing: Pairing) -> Table | None:
        return self._tables.get(tournament.table_name(pairing))

    def winners(self, tournament: Tournament) -> str:
        names = self.names(tournament)
        return " and ".join(names[each.player] for each in standings(tournament) if each.place == 1)

    def _save(self, tournament: Tournament) -> Tournament:
        self._club.store.tournaments.save(tournament)
        self.tournaments[tournament.id] = tournament
        self._club.changed.send()
        return tournament

    # What organisers do

    def check_organiser(self, guest: Guest) -> None:
        if not (guest.member and guest.member.is_organiser):
            raise GuestRefused("only an organiser can do that")

    def create(
        self, guest: Guest, name: str, system: System, options: GameOptions, rated: bool,
        rounds: int = 0, starts_in: float | None = None,
    ) -> Tournament:  # fmt: skip
        self.check_organiser(guest)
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
        Terms(rated).check(options)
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

    def start(self, guest: Guest, id: int) -> None:
        self.check_organiser(guest)
        tournament = self._at_sign_up(id)
        if len(tournament.players) < 2:
            raise GuestRefused("a tournament needs two players or more")
        self._advance(self._begin(tournament))

    def cancel(self, guest: Guest, id: int) -> None:
        self.check_organiser(guest)
        tournament = self.tournaments[id]
        if not tournament.is_open:
            raise GuestRefused(f"{tournament.name} is over")
        for pairing in tournament.pairings:
            if (table := self.table_of(tournament, pairing)) and not table.match.view.is_over:
                table.match.call_off("the tournament was cancelled")
        self._save(replace(tournament, stage=Stage.CANCELLED))

    # What members do

    def _at_sign_up(self, id: int) -> Tournament:
        tournament = self.tournaments[id]
        if tournament.stage is not Stage.SIGN_UP:
            raise GuestRefused(f"sign-up for {tournament.name} has closed")
        return tournament

    def enter(self, guest: Guest, id: int) -> None:
        member, tournament = guest.as_member("enter tournaments"), self._at_sign_up(id)
        if member.id in tournament.players:
            return
        if len(tournament.players) >= (most := MOST_PLAYERS[tournament.system]):
            raise GuestRefused(f"{tournament.name} is full, with {most} players")
        roster = self._club.members
        if any(roster.share_a_key(member, roster.get(other)) for other in tournament.players):
            raise GuestRefused("your key has entered already, under another name")
        self._save(replace(tournament, players=(*tournament.players, member.id)))

    def withdraw(self, member: int | None, id: int) -> None:
        """A game in progress goes on. Later ones are forfeited, or in a Swiss not paired."""
        tournament = self.tournaments[id]
        if member is None or member not in tournament.active or not tournament.is_open:
            raise GuestRefused(f"you are not playing in {tournament.name}")
        if tournament.stage is Stage.SIGN_UP:
            others = tuple(player for player in tournament.players if player != member)
            self._save(replace(tournament, players=others))
        else:
            self._save(replace(tournament, withdrawn=(*tournament.withdrawn, member)))

    # What happens by itself

    def keep_time(self) -> None:
        for tournament in list(self.tournaments.values()):
            with contextlib.suppress(NotSaved):
                if tournament.stage is Stage.PLAYING:
                    self._advance(tournament)
                elif tournament.is_open and time.time() >= (tournament.starts_at or math.inf):
                    if len(tournament.players) < 2:
                        self._save(replace(tournament, stage=Stage.CANCELLED))
                    else:
                        self._advance(self._begin(tournament))

    def _begin(self, tournament: Tournament) -> Tournament:
        count, members = len(tournament.players), self._club.members
        rounds = pairings.round_robin_rounds(count)
        if tournament.system is System.SWISS:
            rounds = min(rounds, tournament.rounds or math.ceil(math.log2(count)) + 1)
        seeded = sorted(tournament.players, key=lambda player: -members.get(player).rating.value)
        log.info("tournament %s: started with %d players", tournament.name, count)
        return self._pair(
            replace(tournament, stage=Stage.PLAYING, players=tuple(seeded), rounds=rounds)
        )

    def _pair(self, tournament: Tournament) -> Tournament:
        if tournament.system is System.SWISS:
            new = pairings.swiss(tournament)
        else:
            # By correspondence, everyone plays all their games at once.
            last = tournament.round + 1 if tournament.is_live else tournament.rounds
            rounds = range(tournament.round + 1, last + 1)
            new = [each for n in rounds for each in pairings.round_robin(tournament.players, n)]
        for at, pairing in enumerate(new):
            is_in = [player in tournament.active for player in (pairing.first, pairing.second)]
            if pairing.second is not None and not all(is_in):
                new[at] = pairing._replace(points=(int(is_in[0]), int(is_in[1])))
        tournament = self._save(replace(tournament, pairings=(*tournament.pairings, *new)))
        for bye in (each for each in new if each.second is None and tournament.is_live):
            news = News(f"{tournament.name}: you have a bye in round {bye.round}.")
            self._club.online.tell(member_claim(bye.first), news)
        return tournament

    def _advance(self, tournament: Tournament) -> None:
        scored = tuple(self._scored(tournament, pairing) for pairing in tournament.pairings)
        if scored != tournament.pairings:
            tournament = replace(tournament, pairings=scored)
            out = [player for player in tournament.active if _stays_away(tournament, player)]
            tournament = self._save(replace(tournament, withdrawn=(*tournament.withdrawn, *out)))
        if any(pairing.points is None for pairing in scored):
            return
        is_deserted = len(tournament.active) < 2 and tournament.system is System.SWISS
        if tournament.round == tournament.rounds or is_deserted:
            self._save(replace(tournament, stage=Stage.FINISHED))
            news = News(f"{tournament.name} is over, and won by {self.winners(tournament)}.")
            log.info("tournament %s", news.text)
            for player in tournament.players:
                self._club.online.tell(member_claim(player), news)
            return
        rest = self._club.clock.now() - self._round_ended.setdefault(
            tournament.id, self._club.clock.now()
        )
        if rest >= self._club.limits.break_seconds or not tournament.is_live:
            del self._round_ended[tournament.id]
            self._advance(self._pair(tournament))

    def _scored(self, tournament: Tournament, pairing: Pairing) -> Pairing:
        """With its points, if its game has ended. Its table is made if it has none yet."""
        if pairing.points is not None or pairing.second is None:
            return pairing
        table = self.table_of(tournament, pairing) or self._seat(tournament, pairing)
        view, seats = table.match.view, (Seat.ONE, Seat.TWO)
        if view.called_off:
            first, second = (int(seat not in table.match.at_fault) for seat in seats)
        elif view.state.winner is not None:
            first, second = (int(seat is view.state.seat_of(view.state.winner)) for seat in seats)
        else:
            return pairing
        return pairing._replace(points=(first, second), game=table.game)

    def _seat(self, tournament: Tournament, pairing: Pairing) -> Table:
        assert pairing.second is not None
        players = [self._club.members.get(id) for id in (pairing.first, pairing.second)]
        options = replace(tournament.options, names=tuple(member.name for member in players))
        terms = Terms(tournament.rated, event=tournament.name)
        table = self._tables.create_paired(tournament.table_name(pairing), options, terms, players)
        words = f"{tournament.name}, round {pairing.round}: {table.title}."
        for member in players:
            self._club.online.tell(
                member_claim(member.id), News(words, table.name, tournament.is_live)
            )
        return table


def _stays_away(tournament: Tournament, player: int) -> bool:
    unplayed = (
        each
        for each in tournament.pairings_of(player)
        if each.points and each.game is None and each.second is not None
    )
    return sum(not each.points_of(player) for each in unplayed) >= NO_SHOWS_TO_BE_OUT
