"""The coach: a report on a game, practice on its mistakes, and progress. See docs/coach.md."""

from hex_tui.coach.cards import Card, Verdict, cards_from, judge
from hex_tui.coach.deck import DECK_FILE, Deck
from hex_tui.coach.progress import (
    Period,
    Result,
    Suggestion,
    Tally,
    even_level,
    periods,
    tallies,
)
from hex_tui.coach.reasons import Cause, Reason
from hex_tui.coach.report import GameReport, Moment, game_report

__all__ = [
    "DECK_FILE",
    "Card",
    "Cause",
    "Deck",
    "GameReport",
    "Moment",
    "Period",
    "Reason",
    "Result",
    "Suggestion",
    "Tally",
    "Verdict",
    "cards_from",
    "even_level",
    "game_report",
    "judge",
    "periods",
    "tallies",
]
