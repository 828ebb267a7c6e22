"""Lessons and puzzles as data, and the judge of answers. See docs/lessons.md."""

from hex_tui.learn.attempt import Attempt, Feedback
from hex_tui.learn.catalogue import lessons, puzzles
from hex_tui.learn.steps import Kind, Lesson, Puzzle, Step

__all__ = ["Attempt", "Feedback", "Kind", "Lesson", "Puzzle", "Step", "lessons", "puzzles"]
