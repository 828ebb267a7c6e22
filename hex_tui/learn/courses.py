"""Lessons and puzzles in one shape, for the screen that shows both."""

from collections import Counter
from dataclasses import dataclass

from hex_tui.learn.catalogue import lessons, puzzle_lines, puzzles, read_data
from hex_tui.learn.steps import Lesson
from hex_tui.learn.themes import Theme


@dataclass(frozen=True)
class Course:
    """`name` is its key in progress.json. A puzzle is a lesson of one step."""

    name: str
    noun: str
    units: tuple[Lesson, ...]
    farewell: str


def lesson_course() -> Course:
    farewell = "That was the last lesson. Try the puzzles, or the computer."
    return Course("lessons", "Lesson", lessons(), farewell)


def puzzle_course(theme: str = "") -> Course:
    """All the puzzles, or those with one theme."""
    units, seen = [], Counter[str]()
    for puzzle in puzzles():
        seen[title := puzzle.title] += 1
        title += f", no. {seen[title]}" if seen[title] > 1 else ""
        if not theme or Theme(theme) in puzzle.themes:
            units.append(Lesson(puzzle.id, title, (puzzle.step,)))
    return Course("puzzles", "Puzzle", tuple(units), "That was the last puzzle.")


def course_lengths() -> dict[str, int]:
    """Counted without setting up any position, since the menu has to open at once."""
    return {
        "lessons": read_data("lessons.toml").count("[[lesson]]"),
        "puzzles": len(puzzle_lines()),
    }
