"""The coach: a report on a game, practice on its mistakes, and progress. See docs/coach.md."""
