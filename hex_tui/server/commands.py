"""What can follow `ssh host`. Nothing is ever executed: a command prints, or opens a screen."""

import argparse
import json
import time
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, NoReturn

from hex_tui.club.club import Club
from hex_tui.club.errors import Banned, GuestRefused
from hex_tui.club.guests import Guest
from hex_tui.club.keys import fingerprint_of
from hex_tui.club.limits import duration
from hex_tui.club.results import Result
from hex_tui.club.tables.table import Table
from hex_tui.club.tables.terms import Terms
from hex_tui.club.tables.visit import Visit
from hex_tui.club.tournaments.standings import crosstable, legend
from hex_tui.club.tournaments.tournament import System, Tournament
from hex_tui.engine import Colour
from hex_tui.play.flags import add_game_flags, game_options, whole_number
from hex_tui.play.words import counted
from hex_tui.records.sgf_writer import write_sgf_for_others
from hex_tui.text import columns

HELP = """\
(nothing)                      the lobby, or your live game
join NAME [CODE] [FLAGS]       go to a table, and make it if need be
challenge NAME [FLAGS]         offer a game to one member
turns                          the games that wait for you
results [NAME] [--json]        finished games, newest first
ratings [--json]               the leaderboard
games [NAME]                   a member's games as SGF
sgf TABLE [all]                a table's latest game, or its last 21
keys [add | remove PRINT]      your keys; add reads a public key from standard input
tournaments                    all of them
tournament NAME                its crosstable
tournament enter|withdraw NAME
tournament new NAME [--swiss] [--rounds N] [--starts-in MINUTES] FLAGS    (organisers)
tournament start|cancel NAME                                              (organisers)

FLAGS: --size N --clock 10+5 --clock 3d --rated --variant NAME --handicap N --no-swap
       --seed N --first 1|2|3|random. Add --ascii to any command for ASCII.
"""
USAGE = (
    "the commands are: join NAME [CODE], sgf NAME [all], results, ratings, games, turns, help,"
    " or none for the lobby"
)


class Screen(NamedTuple):
    """`arrive` gives the table to open at, if any."""

    arrive: Callable[[Guest], Visit | None]
    # Whether leaving the table leads to the lobby, and not back to the shell.
    has_lobby: bool = False


class NeedsInput(NamedTuple):
    then: Callable[[str], Iterable[str]]


class _Flags(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(add_help=False, allow_abbrev=False)
        self.add_argument("words", nargs="*")
        self.add_argument("--rated", action="store_true")
        add_game_flags(self)

    def error(self, message: str) -> NoReturn:
        raise GuestRefused(message)


def _name(words: Iterable[str]) -> str:
    """A name may have spaces, and its quotes may or may not have survived the client's shell."""
    name = " ".join(words)
    return name[1:-1] if name[:1] in ("'", '"') and name[-1] == name[0] else name


def _json(**fields: object) -> str:
    return json.dumps(fields) + "\n"


def _result_as_json(result: Result) -> str:
    names = {colour.name.lower(): player.name for colour, player in zip(Colour, result.players)}
    return _json(
        id=result.id,
        **names,
        winner=result.players[result.winner].name,
        reason=result.reason.value,
        rated=result.rated,
        guests=[player.name for player in result.players if player.is_guest],
        rules=result.rules,
        ended=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(result.ended)),
    )


def _result_as_text(result: Result) -> str:
    day = time.strftime("%Y-%m-%d", time.gmtime(result.ended))
    return f"{result.id:>6}  {day}  {result}, {result.terms}\n"


class Commands:
    """`log_in` says who the guest is, or raises."""

    def __init__(self, club: Club, log_in: Callable[[], Guest]) -> None:
        self._club, self._log_in = club, log_in

    def run(self, words: list[str]) -> Screen | NeedsInput | Iterable[str]:
        """Long listings are made as they are read."""
        tables = self._club.tables
        as_json, plain = "--json" in words, [word for word in words if word != "--json"]
        if words[:1] and words[0] in ("results", "ratings", "games", "sgf", "tournaments"):
            self._check_not_banned()
            if any(word.startswith("--") for word in plain):
                raise GuestRefused(USAGE)
        match plain:
            case ["results", *name]:
                member = self._club.members.named(_name(name)) if name else None
                return map(
                    _result_as_json if as_json else _result_as_text, self._club.results.all(member)
                )
            case ["ratings"]:
                return self._ratings(as_json)
        match words:
            case []:
                return Screen(self._live_game, has_lobby=True)
            case ["join", *rest]:
                return self._join(_Flags().parse_intermixed_args(rest))
            case ["challenge", *rest]:
                return self._challenge(_Flags().parse_intermixed_args(rest))
            case ["sgf", table]:
                return self._sgf(tables.find(table), with_earlier=False)
            case ["sgf", table, "all"]:
                return self._sgf(tables.find(table), with_earlier=True)
            case ["games", *name]:
                return self._games(_name(name))
            case ["turns"]:
                return self._turns(self._log_in())
            case ["keys", *rest]:
                return self._keys(rest)
            case ["tournaments"]:
                return self._tournaments()
            case ["tournament", *rest] if rest:
                return self._tournament(rest)
            case ["help" | "--help" | "-h"]:
                return [HELP]
        raise GuestRefused(USAGE)

    def _check_not_banned(self) -> None:
        """What is public needs no name, so only a ban stands in the way."""
        try:
            self._log_in()
        except Banned:
            raise
        except GuestRefused:
            return

    def _live_game(self, guest: Guest) -> Visit | None:
        table = self._club.tables.live_game_of(guest)
        return self._club.tables.visit(table, guest) if table else None

    def _join(self, flags: argparse.Namespace) -> Screen:
        tables, options = self._club.tables, game_options(flags, self._club.default_options)
        if len(flags.words) not in (1, 2):
            raise GuestRefused(USAGE)
        name, *codes = flags.words

        def arrive(guest: Guest) -> Visit:
            for code in codes:
                tables.use_code(tables.find(name), guest, code)
            return tables.join(guest, name, options, Terms(flags.rated))

        return Screen(arrive)

    def _challenge(self, flags: argparse.Namespace) -> Screen:
        club, options = self._club, game_options(flags, self._club.default_options)
        if not flags.words:
            raise GuestRefused("challenge needs a member's name")
        terms = Terms(flags.rated, club.members.named(_name(flags.words)).id)
        return Screen(
            lambda guest: club.tables.create(guest, club.tables.free_name(guest), options, terms)
        )

    def _sgf(self, table: Table, with_earlier: bool) -> Iterator[str]:
        """Until a rematch has a move, the latest game is the one just finished."""
        record, record_of = table.match.record, self._club.results.record_of
        if with_earlier:
            return map(write_sgf_for_others, [*map(record_of, table.earlier), record])
        if table.earlier and not record.root.children:
            record = record_of(table.earlier[-1])
        return map(write_sgf_for_others, [record])

    def _ratings(self, as_json: bool) -> Iterator[str]:
        for rank, member in enumerate(self._club.members.leaders(), 1):
            rating, deviation = map(round, member.rating)
            if as_json:
                yield _json(
                    name=member.name, rating=rating, games=member.games, deviation=deviation
                )
            else:
                games = counted(member.games, "game")
                yield f"{rank:>4}  {rating:>4} +/- {deviation:<3}  {games:>11}  {member.name}\n"

    def _games(self, name: str) -> Iterator[str]:
        results = self._club.results
        member = self._club.members.named(name) if name else self._log_in().as_member("keep games")
        return (
            write_sgf_for_others(results.record_of(each.id))
            for each in self._club.results.all(member)
        )

    def _turns(self, guest: Guest) -> Iterator[str]:
        guest.as_member("list their turns")
        for table in self._club.tables.turns(guest):
            left = table.timekeeper.seconds_to_move
            time_left = "" if left is None else f", {duration(left)} left"
            move = table.match.view.state.moves_played + 1
            yield f"{table.name}  {table.title}, {table.rules}, move {move}{time_left}\n"

    def _keys(self, words: list[str]) -> NeedsInput | Iterable[str]:
        guest, members = self._log_in(), self._club.members
        member = guest.as_member("have keys")

        def add(text: str) -> list[str]:
            members.add_key(member, key := fingerprint_of(text))
            return [f"Added {key} for {member.name}.\n"]

        match words:
            case []:
                keys = member.keys
                return [f"{key} (this one)\n" if key == guest.key else f"{key}\n" for key in keys]
            case ["add"] | ["add", "-"]:
                return NeedsInput(add)
            case ["add", *line]:
                return add(_name(line))
            case ["remove", key]:
                self._club.remove_key(guest, key)
                return [f"Removed {key}.\n"]
        raise GuestRefused("the forms are: keys, keys add < FILE.pub, keys remove FINGERPRINT")

    def _tournaments(self) -> Iterator[str]:
        rows = [
            (each.name, each.status, counted(len(each.players), "player"), each.description)
            for each in self._club.director.listed()
        ]
        return (f"{line}\n" for line in columns(rows))

    def _tournament(self, words: list[str]) -> Iterable[str]:
        director, (verb, *rest) = self._club.director, words
        if verb == "new" and rest:
            return [f"{self._new_tournament(rest).name} is open for sign-up.\n"]
        actions: dict[str, Callable[[Guest, int], None]] = {
            "enter": director.enter,
            "withdraw": lambda guest, id: director.withdraw(guest.member_id, id),
            "start": director.start,
            "cancel": director.cancel,
        }
        if verb in actions and rest:
            id = director.find(_name(rest)).id
            actions[verb](self._log_in(), id)
            now = director.tournaments[id]
            return [f"{now.name}: {now.status}, {counted(len(now.active), 'player')}.\n"]
        self._check_not_banned()
        tournament = director.find(_name(words))
        heading = f"{tournament.name}: {tournament.description}, {tournament.status}"
        table = columns(crosstable(tournament, director.names(tournament)))
        return [f"{line}\n" for line in (heading, *table, legend(tournament))]

    def _new_tournament(self, words: list[str]) -> Tournament:
        parser = _Flags()
        parser.add_argument("--swiss", action="store_true")
        parser.add_argument("--rounds", type=whole_number, default=0)
        parser.add_argument("--starts-in", type=whole_number)
        flags = parser.parse_intermixed_args(words)
        if flags.starts_in is not None and not 0 < flags.starts_in <= 525_600:
            raise GuestRefused("--starts-in is a number of minutes, up to a year")
        return self._club.director.create(
            self._log_in(),
            _name(flags.words),
            System.SWISS if flags.swiss else System.ROUND_ROBIN,
            game_options(flags, self._club.default_options),
            flags.rated,
            flags.rounds,
            flags.starts_in and 60 * flags.starts_in,
        )
