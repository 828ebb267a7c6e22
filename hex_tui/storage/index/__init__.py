"""A searchable index of the saved games. docs/library.md describes it."""

from hex_tui.storage.index.game_index import GameIndex
from hex_tui.storage.index.query import Order, Query, Sort
from hex_tui.storage.index.rows import Added, NextMove, Row, Tally
from hex_tui.storage.index.search_text import parse_query

__all__ = [
    "Added",
    "GameIndex",
    "NextMove",
    "Order",
    "Query",
    "Row",
    "Sort",
    "Tally",
    "parse_query",
]
