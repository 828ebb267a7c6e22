"""A finished game as a row of a list, from one member's side."""

from hex_tui.club.organising.reports import day_of
from hex_tui.club.results import Result
from hex_tui.ui.club.rows import Column, Row

# Won or lost, against whom, the change of rating, how, the rules and the day.
RESULT_COLUMNS = (
    Column(4), Column(), Column(4, "", "right"), Column(14, "dim"), Column(16, "dim"),
    Column(10, "dim"),
)  # fmt: skip


def result_row(result: Result, member: int) -> Row:
    colour, me = next((c, p) for c, p in enumerate(result.players) if p.member == member)
    rivals = " and ".join(player.label for player in result.players if player is not me)
    change = "" if me.change is None else f"{me.change:+.0f}"
    verdict = "Won" if colour == result.winner else "Lost"
    cells = (verdict, f"v {rivals}", change, result.how, result.rules, day_of(result.ended))
    return Row(result.id, cells, "bold" if colour == result.winner else "")
