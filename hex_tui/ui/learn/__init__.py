"""Lessons, puzzles, practice on one's own mistakes, and progress."""
