"""When the club's computer would be helping with a rated or tournament game in progress."""

from collections.abc import Collection, Iterable

from hex_tui.club.guests import Guest
from hex_tui.club.tables.table import Table
from hex_tui.engine import GameState

# Earlier positions come up in many games, and refusing them to everyone would stop all study.
_LEAST_STONES = 6


def _stones(state: GameState) -> int:
    return sum(state.masks).bit_count()


def _is_like(state: GameState, game: GameState) -> bool:
    """The same position, give or take a quarter of its stones."""
    differing = sum((ours ^ theirs).bit_count() for ours, theirs in zip(state.masks, game.masks))
    return differing <= _stones(game) // 4


def _follows_from(state: GameState, game: GameState) -> bool:
    return not any(theirs & ~ours for ours, theirs in zip(state.masks, game.masks))


def _would_help(state: GameState, game: GameState, is_own: bool) -> bool:
    if state.rules.variant is not game.rules.variant or state.board != game.board:
        return False
    if _stones(game) < _LEAST_STONES:
        return is_own and _is_like(state, game)
    return _is_like(state, game) or (is_own and _follows_from(state, game))


def why_no_analysis(
    guest: Guest, states: Collection[GameState], played: Collection[GameState],
    tables: Iterable[Table],
) -> str:  # fmt: skip
    """`played` are the positions of the finished game that they have open, if any.

    Games by correspondence go on for months, so their players may still go over finished games.
    """
    for table in tables:
        view = table.match.view
        if not table.terms.is_strict or view.is_over or table.seating.free:
            continue
        is_theirs = bool(table.seating.seats_of(guest))
        if is_theirs and table.is_live:
            return "there is no analysis while you play a live rated game"
        if is_theirs and not all(state in played for state in states):
            return "while you have a rated game in progress, only finished games are analysed"
        if any(_would_help(state, view.state, is_theirs) for state in states):
            return "a rated game in progress has this position, or nearly"
    return ""
