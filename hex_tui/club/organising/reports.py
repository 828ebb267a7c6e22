"""What an organiser can read and export. None of it changes the club."""

import csv
import io
import re
import time
from collections.abc import Callable, Iterator

from hex_tui.club.chat import Line
from hex_tui.club.leaderboard import Form
from hex_tui.club.results import Result, Ruling
from hex_tui.club.services import Services
from hex_tui.club.tournaments.standings import banned_among, standings
from hex_tui.club.tournaments.tournament import Tournament, find_tournament
from hex_tui.text import columns

LATEST = 100
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"[\W\d]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ .-]*\d", re.I
)


def _lines(rows: list[tuple[str, ...]]) -> list[str]:
    return [f"{line}\n" for line in columns(rows)]


def day_of(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(moment))


def result_line(result: Result) -> str:
    return f"{result.id:>6}  {day_of(result.ended)}  {result}, {result.terms}\n"


def tournament_named(club: Services, name: str) -> Tournament:
    return find_tournament(club.store.tournaments.load(), name)


def members(club: Services) -> list[str]:
    """Each with their rating in the variant that they have played most."""
    rows: list[tuple[str, ...]] = [("Name", "Rating", "Games", "Keys", "Joined", "")]
    board = club.leaderboard
    for member in club.members.everyone():
        forms = [board.form_of(member.id, variant) for variant in board.variants] or [Form()]
        rating, games = max(forms, key=lambda form: form.games).rating, sum(f.games for f in forms)
        role = "organiser" if member.is_organiser else ""
        role = "banned" if club.members.is_shut_out(member) else role
        keys = str(len(member.keys))
        rows.append((member.name, str(rating), str(games), keys, day_of(member.joined), role))
    return _lines(rows)


def results(club: Services) -> Iterator[str]:
    return map(result_line, club.results.newest(LATEST, with_void=True))


def log(club: Services) -> Iterator[str]:
    return (f"{each.when}  {each.who}  {each.what}\n" for each in club.store.log.newest()[::-1])


def latest_chat(club: Services, plays_in: Callable[[str], bool]) -> list[tuple[str, Line]]:
    """Newest first. Like any player, an organiser does not hear the spectators of their game."""
    lines = ((room.removeprefix("table:"), line) for room, line in club.store.chat.newest(LATEST))
    return [(room, line) for room, line in lines if not (line.is_hidden and plays_in(room))]


def chat(club: Services, plays_in: Callable[[str], bool]) -> list[str]:
    lines = latest_chat(club, plays_in)[::-1]
    return _lines([(str(line.id), room, f"{line.label}: {line.text}") for room, line in lines])


def games_as_sgf(club: Services, tournament: Tournament | None) -> Iterator[str]:
    """A tournament's in the order of its rounds, or the whole club's, newest first."""
    games = club.results.all()
    if tournament:
        games = (club.results.get(each.game) for each in tournament.pairings if each.game)
    return (club.results.sgf_of(game) for game in games if game.ruling is not Ruling.VOID)


def standings_as_csv(club: Services, tournament: Tournament) -> list[str]:
    text, banned = io.StringIO(), banned_among(tournament, club.members)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["place", "name", "points", "buchholz", "sonneborn_berger", "status"])
    for place, player, *scores in standings(tournament, banned):
        name = club.members.get(player).name
        status = "banned" if player in banned else "withdrawn" * (player in tournament.withdrawn)
        writer.writerow([place, f"'{name}" if _NOT_TEXT.match(name) else name, *scores, status])
    return [text.getvalue()]
