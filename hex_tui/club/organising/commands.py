"""The organiser's commands by name, for `hex-tui club` and for `ssh host club`."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hex_tui.club.club import Club
from hex_tui.club.errors import GuestRefused
from hex_tui.club.guests import Guest
from hex_tui.club.invitations import VALID_DAYS
from hex_tui.club.organising import reports
from hex_tui.club.organising.organiser import Organiser
from hex_tui.club.services import Services
from hex_tui.records.tree import DAY
from hex_tui.text import clean_name


class Command(NamedTuple):
    # An argument in brackets may be left out.
    arguments: str
    help: str


REPORTS = {
    "list": Command("", "list the members"),
    "results": Command("", "list the latest games with their ids, void ones too"),
    "chat": Command("", "list the latest lines of chat with their ids"),
    "log": Command("", "list what organisers have done"),
    "export": Command("[TOURNAMENT]", "write a tournament's games as SGF, or the whole club's"),
    "standings": Command("TOURNAMENT", "write a tournament's standings as CSV"),
}
CHANGES = {
    "void": Command("ID", "make a game count for nothing"),
    "result": Command("ID WINNER", "give a game to one of its players"),
    "kick": Command("NAME", "disconnect a member or a guest"),
    "silence": Command("NAME TIME", "stop their chat for 30m, 2h or 3d; 0 ends it"),
    "delete-line": Command("ID", "delete a line of chat"),
    "rename": Command("NAME NEW", "rename a member, in their past games too"),
    "ban": Command("NAME", "shut out a member, under all their names"),
    "unban": Command("NAME", "let them in again"),
    "remove": Command("NAME", "end a membership and free the name; finished games stay"),
    "invite": Command("", "make a code that lets one new member in"),
    "check-in": Command("TOURNAMENT", "open the check-in of a live tournament"),
    "start": Command("TOURNAMENT", "start a tournament"),
    "drop": Command("TOURNAMENT NAME", "take a player out; they forfeit unfinished games"),
    "enter": Command("TOURNAMENT NAME", "enter a player, even after the start"),
    "vacation": Command("DAYS", "set each member's days of vacation a year"),
}


def number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,15}", text.strip()):
        raise GuestRefused(f"{clean_name(text)!r} is not a whole number")
    return int(text)


def seconds(text: str) -> float:
    found = re.fullmatch(r"([0-9]{1,5}) ?([smhd]?)", text.strip().lower())
    if not found:
        raise GuestRefused("a time is a number of minutes, or like 30m, 2h or 3d")
    return int(found[1]) * {"s": 1, "h": 3600, "d": DAY}.get(found[2], 60)


def invitation_words(code: str) -> str:
    return (
        f"The code is {code}. It works once, within {VALID_DAYS} days.\n"
        f"The new member logs in with their SSH key as NAME+{code}, and after that as NAME."
    )


def change(club: Club, words: Sequence[str], guest: Guest | None = None) -> str:
    """Returns what to tell the organiser. Without a `guest`, they are on the host."""
    organiser, find = Organiser(club, guest), club.director.find
    match words:
        case ["void", id]:
            return organiser.void(number(id))
        case ["result", game, winner]:
            return organiser.set_winner(game, winner)
        case ["kick", name]:
            return organiser.kick(name)
        case ["silence", name, time]:
            return organiser.silence(name, seconds(time))
        case ["delete-line", id]:
            return organiser.delete_line(number(id))
        case ["rename", name, new]:
            return organiser.rename(name, new)
        case ["ban", name]:
            return organiser.ban(name)
        case ["unban", name]:
            return organiser.unban(name)
        case ["remove", name]:
            return organiser.remove(name)
        case ["invite"]:
            return invitation_words(organiser.invite())
        case ["check-in", tournament]:
            return organiser.open_check_in(find(tournament))
        case ["start", tournament]:
            return organiser.start(find(tournament))
        case ["drop", tournament, name]:
            return organiser.drop(find(tournament), name)
        case ["enter", tournament, name]:
            return organiser.enter(find(tournament), name)
        case ["vacation", days]:
            return organiser.set_vacation_allowance(number(days))
        case ["key", name, fingerprint] if guest is None:
            return organiser.replace_keys(name, fingerprint)
        case ["organiser", name, *flags] if guest is None:
            return organiser.set_organiser(name, not flags)
        case ["note", what] if guest is None:
            return organiser.note(what)
    raise _misuse(words)


def report(club: Services, words: Sequence[str], own_tables: Sequence[str] = ()) -> Iterable[str]:
    """`own_tables` are those at which the organiser is playing."""
    match words:
        case ["list"]:
            return reports.members(club)
        case ["results"]:
            return reports.results(club)
        case ["chat"]:
            return reports.chat(club, own_tables.__contains__)
        case ["log"]:
            return reports.log(club)
        case ["export"]:
            return reports.games_as_sgf(club, None)
        case ["export", name]:
            return reports.games_as_sgf(club, reports.tournament_named(club, name))
        case ["standings", name]:
            return reports.standings_as_csv(club, reports.tournament_named(club, name))
    raise _misuse(words)


def export_note(words: Sequence[str]) -> str:
    """What the log says of a report, if it is an export."""
    subject = clean_name(words[1]) if words[1:] else "the whole club"
    what = {"export": "games", "standings": "standings"}.get(words[0])
    return f"Exported the {what} of {subject}." if what else ""


def _misuse(words: Sequence[str]) -> GuestRefused:
    commands = REPORTS | CHANGES
    if words and words[0] in commands:
        form = f"club {words[0]} {commands[words[0]].arguments}".strip()
        return GuestRefused(f"the form is: {form}. Put quotes around a name with spaces")
    return GuestRefused(f"the organiser's commands are: {', '.join(commands)}")
