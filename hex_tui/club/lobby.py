"""What the club lists and says to someone, at whichever door they came in."""

from hex_tui.club.club import Club
from hex_tui.club.guests import Guest, News
from hex_tui.club.tables.table import Table
from hex_tui.club.tables.visit import Visit
from hex_tui.club.tournaments.tournament import Stage, Tournament
from hex_tui.play.words import counted
from hex_tui.records.time_control import DAY
from hex_tui.text import sentence

YOUR_MOVE = "Your move"


def games(club: Club, guest: Guest) -> dict[str, list[Table]]:
    """By heading."""
    every = club.tables
    turns, mine = every.turns(guest), set(every.games_of(guest))
    unfinished = [t for t in every if not t.match.view.is_over]
    others = [table for table in unfinished if table not in mine]
    playing = [table for table in others if not table.is_offer]
    groups = {
        YOUR_MOVE: turns,
        "Challenges to you": every.challenges_to(guest),
        "Offers": [t for t in others if t.is_offer and t.seating.is_open_to_all],
        "Your games and offers": [t for t in unfinished if t in mine and t not in turns],
        "Live games": [table for table in playing if table.is_live and table.attendance.visitors],
        "By correspondence": sorted(
            (table for table in playing if not table.is_live), key=lambda table: -table.last_used
        ),
    }
    return {heading: tables for heading, tables in groups.items() if tables}


def title_of(club: Club, table: Table) -> str:
    if not table.is_offer:
        return table.title
    if invited := table.seating.invited:
        return f"{table.title} v {invited.name}?"
    board, members = club.leaderboard, table.seating.members.values()
    ratings = "".join(f" {board.rating_of(each.id, table.variant)}" for each in members)
    return f"{table.title}{ratings} v ({'members' if table.terms.members_only else 'open'})"


def time_to_move(table: Table) -> str:
    """By correspondence. It is coarse, because a lobby is not redrawn as time passes."""
    if table.is_live or (seconds := table.timekeeper.seconds_to_move) is None:
        return ""
    return f"{seconds / DAY:.0f}d" if seconds >= 2 * DAY else f"{seconds // 3600:.0f}h"


def people(club: Club, guest: Guest) -> list[Guest]:
    """Themselves, the members and then the guests."""

    def order(other: Guest) -> tuple[bool, bool, str]:
        return other.account != guest.account, other.member is None, other.name.casefold()

    return sorted({each.account: each for each in club.online}.values(), key=order)


def missed_game(club: Club, guest: Guest, visit: Visit | None) -> Table | None:
    """A live game of theirs that can be lost while they are elsewhere."""
    for table in club.tables.games_of(guest) if guest.member else ():
        is_on = table.is_live and table.seating.is_between_people and not table.is_offer
        is_at_stake = table.terms.is_strict or table.match.view.clocks
        is_here = visit and visit.table is table
        if is_on and is_at_stake and not (table.match.is_adjourned or is_here):
            return table
    return None


def reminder_of(table: Table) -> str:
    event = f"{table.terms.event}, round {table.terms.round}: " * bool(table.terms.event)
    return f"{event}{table.title} is on."


def is_about_own_table(news: News, visit: Visit | None) -> bool:
    return bool(visit and visit.seats and visit.table.name == news.table)


def is_playing_live(visit: Visit | None) -> bool:
    """No summons takes them from such a game. The computer will wait, if there is no clock."""
    if not (visit and visit.seats and visit.table.is_live) or visit.view.is_over:
        return False
    return visit.table.seating.is_between_people or visit.view.clocks is not None


def check_ins(club: Club, guest: Guest) -> list[Tournament]:
    """Those that they have signed up for, and will miss unless they check in."""
    entered = (
        each for each in club.director.tournaments.values() if guest.member_id in each.players
    )
    return [each for each in entered if entry_choices(each, guest)["check_in"]]


def stage_of(tournament: Tournament) -> str:
    if tournament.stage is not Stage.SIGN_UP:
        return tournament.status
    entries = counted(len(tournament.players), "player")
    return "check in now" if tournament.is_checking_in else f"open, {entries}"


def status_of(club: Club, tournament: Tournament, guest: Guest) -> str:
    if tournament.stage is Stage.FINISHED:
        return f"★ Won by {club.director.winners(tournament)}."
    if tournament.stage is not Stage.SIGN_UP:
        return sentence(tournament.status)
    if (here := tournament.checked_in) is not None:
        you = " You are in." if guest.member_id in here else ""
        count = f"{len(here)} of {len(tournament.players)}"
        return f"Check-in is open, and only those who check in will play: {count} so far.{you}"
    return f"Sign-up is open. {tournament.start_words}"


def entry_choices(tournament: Tournament, guest: Guest) -> dict[str, bool]:
    """Whether each applies to them."""
    is_in, here = guest.member_id in tournament.active, tournament.checked_in or ()
    return {
        "enter": tournament.stage is Stage.SIGN_UP and not is_in,
        "check_in": tournament.is_checking_in and guest.member_id not in here,
        "withdraw": tournament.is_open and is_in,
    }
