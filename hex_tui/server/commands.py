"""What can follow `ssh host`. Nothing is ever executed: a command prints, or opens a screen."""

import argparse
import contextlib
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from hex_tui.club.club import Club
from hex_tui.club.devices import LINK_ADVICE
from hex_tui.club.errors import GuestRefused
from hex_tui.club.flags import GameFlags, name_from, read_edit
from hex_tui.club.guests import Guest
from hex_tui.club.keys import fingerprint_of
from hex_tui.club.organising import commands as organising
from hex_tui.club.organising import tournaments as running
from hex_tui.club.organising.arguments import number
from hex_tui.club.organising.organiser import Organiser
from hex_tui.club.organising.reports import result_line
from hex_tui.club.qr import qr_text
from hex_tui.club.tables.plans import parse_line
from hex_tui.club.tables.terms import Terms
from hex_tui.club.tables.visit import Visit
from hex_tui.engine import VARIANTS
from hex_tui.play.flags import game_options
from hex_tui.play.words import counted
from hex_tui.server import listings

HELP = """\
(nothing)                      the lobby, or your live game
join NAME [CODE] [FLAGS]       go to a table, and make it if need be
challenge NAME [FLAGS]         offer a game to one member
turns                          the games and challenges that wait for you
wait                           the same, as soon as there is one
plan TABLE [LINE | clear]      your conditional moves; a LINE is like: if d5 then e4
notes                          your private boards as SGF
vacation [DAYS | end]          stop your correspondence clocks
results [NAME] [--json]        finished games, newest first
ratings [VARIANT] [--json]     the leaderboard
games [NAME]                   a member's games as SGF
sgf TABLE [all]                a table's latest game, or its last 21
keys [add | remove PRINT]      your keys and browsers; add reads a public key from standard input
link                           a link that logs a browser in as you, with its QR code
tournaments                    all of them
tournament NAME                its crosstable
tournament enter|check-in|withdraw NAME
tournament new NAME [--swiss] [--rounds N] [--starts-in MINUTES] FLAGS    (organisers)
tournament start|cancel|hold|release NAME, tournament edit NAME FLAGS     (organisers)
club COMMAND                   as hex-tui club on the host                (organisers)

FLAGS: --size N --clock 10+5|10+5x30s|3d|3d+1d --rated --variant NAME --handicap N
       --no-swap --seed N --first 1|2|3|random --members-only.
Add --ascii to any command for ASCII.
"""
USAGE = (
    "the commands are: join NAME [CODE], sgf NAME [all], results, ratings, games, turns, help,"
    " or none for the lobby"
)


class Client(NamedTuple):
    """Who has connected. The key, if there is one, has been proved."""

    name: str
    key: str | None
    network: str
    # False in a private club, if their key came in only as a member's.
    is_admitted: bool


class Screen(NamedTuple):
    """`arrive` gives the table to open at, if any."""

    arrive: Callable[[Guest], Visit | None]
    # Whether leaving the table leads to the lobby, and not back to the shell.
    has_lobby: bool = False


class NeedsInput(NamedTuple):
    then: Callable[[str], Iterable[str]]


class Waits(NamedTuple):
    """`look` is asked until it has something to print."""

    look: Callable[[], list[str]]


class Commands:
    """Only a screen, `keys add`, `link` and `tournament enter` make a new key a member."""

    def __init__(self, club: Club, client: Client, is_ascii: bool = False) -> None:
        self._club, self._client, self._is_ascii = club, client, is_ascii

    def run(self, words: list[str]) -> Screen | NeedsInput | Waits | Iterable[str]:
        """Long listings are made as they are read."""
        club = self._club
        club.logins.check_not_banned(self._client.key)
        match words:
            case []:
                return Screen(self._live_game, has_lobby=True)
            case ["join", *rest]:
                return self._join(GameFlags().parse_intermixed_args(rest))
            case ["challenge", *rest]:
                return self._challenge(GameFlags().parse_intermixed_args(rest))
            case ["results" | "ratings" as what, *rest]:
                plain = [word for word in rest if word not in ("--json", "--variant")]
                if not any(word.startswith("--") for word in plain):
                    show = self._results if what == "results" else self._ratings
                    return show(name_from(plain), "--json" in rest)
            case ["sgf", table] | ["sgf", table, "all"]:
                return listings.games_at(club, club.tables.find(table), len(words) == 3)
            case ["games", *name]:
                return self._games(name_from(name))
            case ["turns"]:
                return self._turns()
            case ["wait"]:
                return Waits(self._wait)
            case ["plan", table, *line]:
                return self._plan(table, " ".join(line))
            case ["notes"]:
                return club.store.notes.all_of(self._identify().as_member("keep notes").id)
            case ["vacation", *days] if len(days) < 2:
                return self._vacation(*days)
            case ["keys", *rest]:
                return self._keys(rest)
            case ["link"]:
                return self._link()
            case ["tournaments"]:
                return listings.tournaments(club)
            case ["tournament", *rest] if rest:
                return self._tournament(rest)
            case ["club", *rest]:
                return self._organise(rest)
            case ["help" | "--help" | "-h"]:
                return [HELP]
        raise GuestRefused(USAGE)

    def _identify(self) -> Guest:
        guest = self._club.logins.identify(*self._client[:3])
        self._club.logins.check_name_is_meant(guest)
        return guest

    # Screens

    def _live_game(self, guest: Guest) -> Visit | None:
        table = self._club.tables.live_game_of(guest)
        return self._club.tables.visit(table, guest) if table else None

    def _join(self, flags: argparse.Namespace) -> Screen:
        tables, options = self._club.tables, game_options(flags, self._club.default_options)
        if len(flags.words) not in (1, 2):
            raise GuestRefused(USAGE)
        (name, *codes), terms = (
            flags.words,
            Terms(bool(flags.rated), members_only=flags.members_only),
        )

        def arrive(guest: Guest) -> Visit:
            for code in codes:
                tables.use_code(tables.find(name), guest, code)
            return tables.join(guest, name, options, terms)

        return Screen(arrive)

    def _challenge(self, flags: argparse.Namespace) -> Screen:
        tables, options = self._club.tables, game_options(flags, self._club.default_options)
        if not flags.words:
            raise GuestRefused("challenge needs a member's name")
        rival = self._club.members.named(name_from(flags.words))
        terms = Terms(bool(flags.rated), rival.id, members_only=flags.members_only)
        return Screen(lambda guest: tables.create(guest, tables.free_name(guest), options, terms))

    # Games

    def _results(self, name: str, as_json: bool) -> Iterator[str]:
        results = self._club.results.all(self._club.members.named(name) if name else None)
        return map(listings.result_as_json if as_json else result_line, results)

    def _ratings(self, variant: str, as_json: bool) -> Iterator[str]:
        if variant and variant not in VARIANTS:
            raise GuestRefused(f"the variants are {', '.join(VARIANTS)}")
        return listings.ratings(self._club, variant or self._club.variant, as_json)

    def _games(self, name: str) -> Iterator[str]:
        club = self._club
        member = club.members.named(name) if name else self._identify().as_member("keep games")
        return map(club.results.sgf_of, club.results.all(member))

    def _turns(self) -> list[str]:
        guest = self._identify()
        if not guest.key:
            guest.as_member("list their turns")
        return list(listings.turns(self._club, guest))

    def _wait(self) -> list[str]:
        self._identify().as_member("wait for their turns")
        return self._turns()

    def _plan(self, name: str, line: str) -> list[str]:
        guest, table = self._identify(), self._club.tables.find(name)
        if table.is_live or table.seating.own_seat(guest) is None:
            raise GuestRefused("conditional moves are for your own correspondence games")
        visit = self._club.tables.visit(table, guest)
        try:
            if line == "clear":
                visit.drop_plans(visit.plans)
            elif line:
                visit.plan(parse_line(line))
            return [f"{plan}\n" for plan in visit.plans]
        finally:
            visit.leave()

    # Members

    def _vacation(self, days: str = "") -> list[str]:
        member = (guest := self._identify()).as_member("take vacation")
        if days:
            self._club.set_vacation(guest, 0 if days == "end" else number(days))
        return [f"{self._club.vacation_of(member)}\n"]

    def _keys(self, words: list[str]) -> NeedsInput | Iterable[str]:
        def add(text: str) -> list[str]:
            key = fingerprint_of(text)
            member = self._club.logins.log_in(*self._client).as_member("have keys")
            self._club.add_key(member, key)
            return [f"Added {key} for {member.name}.\n"]

        guest = self._identify()
        match words:
            case []:
                return listings.keys(self._club, guest)
            case ["add"] | ["add", "-"]:
                return NeedsInput(add)
            case ["add", *line]:
                return add(name_from(line))
            case ["remove", key]:
                self._club.remove_key(guest, key)
                return [f"Removed {key}.\n"]
        raise GuestRefused("the forms are: keys, keys add < FILE.pub, keys remove FINGERPRINT")

    def _link(self) -> list[str]:
        # Refused before it makes a member.
        self._club.devices.check_has_pages()
        url = self._club.devices.new_link(self._club.logins.log_in(*self._client))
        return [f"{url}\n", qr_text(url, self._is_ascii), f"{LINK_ADVICE}\n"]

    # Tournaments

    def _tournament(self, words: list[str]) -> NeedsInput | Iterable[str]:
        club, (verb, *rest) = self._club, words
        if verb == "new" and rest:
            return [f"{Organiser(club, self._identify()).run(running.new, read_edit(rest))}\n"]
        if verb in ("edit", "hold", "release", "pair", "forbid", "allow") and rest:
            return self._organise(words)
        if not rest or verb not in ("enter", "check-in", "withdraw", "start", "cancel"):
            return listings.tournament(club, club.director.find(name_from(words)))
        tournament = club.director.find(name_from(rest))
        if verb == "check-in" and not tournament.is_checking_in:
            raise GuestRefused(f"the check-in for {tournament.name} is not open")
        if verb in ("enter", "check-in"):
            club.director.enter(club.logins.log_in(*self._client), tournament.id)
        elif verb == "withdraw":
            club.director.withdraw(self._identify().as_member("enter tournaments"), tournament.id)
        else:
            command = running.start if verb == "start" else running.cancel
            Organiser(club, self._identify()).run(command, tournament.id)
        now = club.director.tournaments[tournament.id]
        return [f"{now.name}: {now.status}, {counted(len(now.active), 'player')}.\n"]

    def _organise(self, words: list[str]) -> NeedsInput | Iterable[str]:
        club, guest = self._club, self._identify()
        organiser = Organiser(club, guest)
        # An apostrophe within a word is no quote.
        with contextlib.suppress(ValueError):
            words = shlex.split(re.sub(r"(?<=\w)'(?=\w)", "\0", " ".join(words)))
            words = [word.replace("\0", "'") for word in words]
        command = organising.CHANGES.get(words[0]) if words else None
        if command and command.takes_a_file and not command.is_for_the_host:
            named = words[: len(command.parameters)]
            return NeedsInput(lambda text: [f"{organising.change(club, [*named, text], guest)}\n"])
        if not words or words[0] not in organising.REPORTS:
            return [f"{organising.change(club, words, guest)}\n"]
        lines = organising.report(club, words, club.tables.played_by(guest))
        if note := organising.export_note(*words):
            organiser.note(note)
        return lines
