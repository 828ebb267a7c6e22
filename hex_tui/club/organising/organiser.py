"""The changes that an organiser can make. Each is logged, and returns a sentence that says so."""

import contextlib
import logging
import time

from hex_tui.club.club import Club
from hex_tui.club.errors import GuestRefused, NotSaved
from hex_tui.club.guests import Guest
from hex_tui.club.limits import duration
from hex_tui.club.members import Member
from hex_tui.club.names import folded
from hex_tui.club.results import Result
from hex_tui.club.tournaments.tournament import System, Tournament
from hex_tui.club.vacations import MOST_DAYS
from hex_tui.engine import Colour
from hex_tui.play.options import GameOptions
from hex_tui.play.words import counted
from hex_tui.text import clean_name

# In the log. No member's name holds a bracket.
THE_HOST = "(host)"

log = logging.getLogger(__name__)


class Organiser:
    """Without a `guest`, it is whoever runs `hex-tui club` on the host."""

    def __init__(self, club: Club, guest: Guest | None = None) -> None:
        if guest and not guest.is_organiser:
            raise GuestRefused("only an organiser can do that")
        self._club, self._guest = club, guest

    def note(self, what: str) -> str:
        """The change has been made by now, so a full disk costs only the line in the log."""
        who = self._guest.name if self._guest else THE_HOST
        log.info("organiser %s: %s", who, what)
        with contextlib.suppress(NotSaved):
            self._club.store.log.add(who, what)
        self._club.changed.send()
        return what

    # Members

    def _member(self, name: str) -> Member:
        """Organisers cannot turn each other out."""
        member = self._club.members.named(name)
        names = self._club.members.names_of(member)
        if self._guest and any(each.is_organiser for each in names):
            raise GuestRefused(f"{member.name} is an organiser, so that takes the host's command")
        return member

    def _follow_roster(self) -> None:
        club = self._club
        club.recheck_logins()
        for table in club.tables:
            table.show_players()
            people = (*table.seating.members.values(), table.seating.invited)
            if table.is_offer and any(map(club.members.is_shut_out, filter(None, people))):
                table.match.call_off("the offer was withdrawn")
        for tournament in list(club.director.tournaments.values()):
            for player in club.director.banned(tournament) if tournament.is_open else ():
                with contextlib.suppress(GuestRefused):
                    club.director.drop(club.members.get(player), tournament.id)
        for room in club.rooms.values():
            room.reload()

    def rename(self, name: str, new: str) -> str:
        member = self._member(name)
        before = member.name
        self._club.members.rename(member, new)
        self._follow_roster()
        return self.note(f"{before} is now {member.name}.")

    def ban(self, name: str) -> str:
        self._club.members.change(member := self._member(name), is_banned=True)
        self._follow_roster()
        return self.note(f"{member.name} is banned.")

    def unban(self, name: str) -> str:
        members = self._club.members
        for each in members.names_of(member := members.named(name)):
            members.change(each, is_banned=False)
        return self.note(f"{member.name} is not banned.")

    def remove(self, name: str) -> str:
        """Their unfinished games are called off, and their finished ones stay."""
        club, member = self._club, self._member(name)
        club.members.remove(member)
        self._follow_roster()
        for table in club.tables.games_of(Guest(member.name, member=member)):
            table.match.call_off(f"{member.name} is no longer a member")
        return self.note(f"{member.name} is no longer a member.")

    def replace_keys(self, name: str, key: str) -> str:
        others = self._club.members.replace_keys(member := self._member(name), key)
        self._follow_roster()
        also = "".join(f" {each.name} shared the old key, and has lost it too." for each in others)
        return self.note(f"{member.name}'s only key is now {key}.{also}")

    def set_organiser(self, name: str, is_organiser: bool) -> str:
        self._club.members.change(member := self._member(name), is_organiser=is_organiser)
        return self.note(f"{member.name} is {'' if is_organiser else 'not '}an organiser.")

    def invite(self) -> str:
        code = self._club.invitations.issue()
        self.note("Made an invitation.")
        return code

    def set_vacation_allowance(self, days: int) -> str:
        if not 0 <= days <= MOST_DAYS:
            raise GuestRefused(f"the allowance is 0 to {MOST_DAYS} days a year")
        self._club.store.save_vacation_allowance(days)
        return self.note(f"Each member has {counted(days, 'day')} of vacation a year.")

    # Order

    def _connections(self, name: str) -> list[Guest]:
        if self._club.members.find(name):
            return self._club.online.connections_of_person(self._member(name))
        name = name.removesuffix(" (guest)")
        found = [g for g in self._club.online if not g.member and folded(g.name) == folded(name)]
        if not found:
            raise GuestRefused(f"there is no member or guest called {clean_name(name)}")
        return found

    def kick(self, name: str) -> str:
        if not (connections := self._connections(name)):
            raise GuestRefused(f"{clean_name(name)} is not here")
        for guest in connections:
            guest.dismissed.send("an organiser has disconnected you")
        return self.note(f"{connections[0].label} was kicked.")

    def silence(self, name: str, seconds: float) -> str:
        """It also covers those without a key at the same address, as they could come back so."""
        club, until, connections = self._club, time.time() + seconds, self._connections(name)
        if member := club.members.find(name):
            for each in club.members.names_of(member):
                club.members.change(each, silenced_until=until)
        for guest in connections:
            if not member or club.limits.applies_to(guest.network):
                club.chat_rules.silenced_networks[guest.network] = until
        who = member.name if member else connections[0].label
        return self.note(
            f"{who} is silenced for {duration(seconds)}." if seconds else f"{who} may speak again."
        )

    def delete_line(self, id: int) -> str:
        chat = self._club.store.chat
        if (room := chat.room_of_line(id)) is None:
            raise GuestRefused(f"there is no line of chat with the id {id}")
        line = next(each for each in chat.lines(room) if each.id == id)
        chat.delete(id)
        self._club.room(room).reload()
        # The log must not tell an organiser who is playing what a spectator said.
        return self.note(
            f"Deleted a line by {line.label}{'.' if line.is_hidden else f': {line.text}'}"
        )

    # Results

    def void(self, id: int) -> str:
        result = self._club.results.get(id)
        self._overrule(result.overruled(None))
        return self.note(f"Game {id}, {result.who_won}, is void.")

    def set_winner(self, game: str, winner: str) -> str:
        """`game` is an id, or the table of a tournament game that was not played out."""
        if game.isdecimal():
            id: int | None = int(game[:20])
        elif (id := self._club.director.award(game, self._club.members.named(winner))) is None:
            return self.note(
                f"The point at {game} goes to {self._club.members.named(winner).name}."
            )
        assert id is not None
        result = self._club.results.get(id)
        self._overrule(result := result.overruled(_colour_of(result, winner)))
        return self.note(f"Game {id} now reads: {result}.")

    def _overrule(self, result: Result) -> None:
        club, was_stopped = self._club, self._club.clock.is_stopped
        # Rating a long history again takes seconds, in which nobody can move.
        club.clock.stop()
        try:
            with club.store.transaction():
                club.results.overrule(result)
                club.director.follow_ruling(result)
            club.leaderboard.forms = club.results.forms()
        finally:
            if not was_stopped:
                club.clock.start()

    # Tournaments

    def new_tournament(
        self, name: str, system: System, options: GameOptions, rated: bool, rounds: int = 0,
        starts_in: float | None = None,
    ) -> Tournament:  # fmt: skip
        tournament = self._club.director.create(name, system, options, rated, rounds, starts_in)
        self.note(f"{tournament.name} is open for sign-up.")
        return tournament

    def start(self, tournament: Tournament) -> str:
        self._club.director.start(tournament.id)
        return self.note(f"{tournament.name} has started.")

    def cancel(self, tournament: Tournament) -> str:
        self._club.director.cancel(tournament.id)
        return self.note(f"{tournament.name} is cancelled.")

    def open_check_in(self, tournament: Tournament) -> str:
        self._club.director.open_check_in(tournament.id)
        return self.note(f"The check-in for {tournament.name} is open.")

    def drop(self, tournament: Tournament, name: str) -> str:
        self._club.director.drop(member := self._club.members.named(name), tournament.id)
        return self.note(f"{member.name} is dropped from {tournament.name}.")

    def enter(self, tournament: Tournament, name: str) -> str:
        if self._club.members.is_shut_out(member := self._club.members.named(name)):
            raise GuestRefused(f"{member.name} is banned")
        self._club.director.admit(member, tournament.id)
        return self.note(f"{member.name} is entered in {tournament.name}.")


def _colour_of(result: Result, winner: str) -> Colour:
    """By name, or failing that by colour."""
    players = list(zip(Colour, result.players))
    for names in (
        {folded(player.label): colour for colour, player in players},
        {folded(player.name): colour for colour, player in players},
        {folded(colour.name): colour for colour, _ in players},
    ):
        if folded(winner) in names:
            return names[folded(winner)]
    who = " and ".join(player.label for player in result.players)
    raise GuestRefused(f"game {result.id} was between {who}")
