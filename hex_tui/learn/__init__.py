"""Lessons and puzzles as data, and the judge of answers. See docs/dev/lesson-data.md."""
