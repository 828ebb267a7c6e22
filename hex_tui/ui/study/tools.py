"""What choosing a cell does while it does not play a move."""

from string import ascii_uppercase
from typing import NamedTuple

from hex_tui.engine import Colour
from hex_tui.records.markup import Shape, marks_of
from hex_tui.records.tree import Node


class Tool(NamedTuple):
    key: str
    title: str
    places: Colour | Shape

    @property
    def reminder(self) -> str:
        return f"{self.title}: choose a cell to add or clear one. Esc ends."


TOOLS = {
    "red": Tool("R", "Set up red stones", Colour.RED),
    "blue": Tool("B", "Set up blue stones", Colour.BLUE),
    "green": Tool("G", "Set up green stones", Colour.GREEN),
    "label": Tool("A", "Place labels", Shape.LABEL),
    "triangle": Tool("circumflex_accent", "Place triangles", Shape.TRIANGLE),
    "square": Tool("equals_sign", "Place squares", Shape.SQUARE),
    "circle": Tool("O", "Place circles", Shape.CIRCLE),
    "cross": Tool("x", "Place crosses", Shape.CROSS),
}


def next_label(node: Node) -> str:
    used = {mark.text for mark in marks_of(node).values()}
    return next((letter for letter in ascii_uppercase if letter not in used), "")
