"""Widgets. All draw spans of plain text, so nothing is ever parsed as markup."""
