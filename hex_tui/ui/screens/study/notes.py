"""What the study screen writes on the board. Later layers cover earlier ones."""

from collections.abc import Mapping
from typing import NamedTuple

from hex_tui.ai.reports import Candidate
from hex_tui.engine import Cell
from hex_tui.records.markup import marks_of
from hex_tui.records.tree import Action, Node
from hex_tui.ui.board import overlays
from hex_tui.ui.board.cell_styles import Note
from hex_tui.ui.screens.study.thinking import Thinking


class Layers(NamedTuple):
    """`narrow` cells hold two characters with no gap. `games` are the explorer's counts."""

    links: bool
    numbers: bool
    letters: bool
    narrow: bool
    best: bool
    pointed: Candidate | None
    games: Mapping[Action, int]


def _analysis_notes(node: Node, thinking: Thinking, narrow: bool) -> dict[Cell, Note]:
    state, point = node.state, thinking.points.get(node)
    notes = overlays.mistake_notes(point) if point else {}
    if rated := thinking.first_moves.get(state):
        notes |= overlays.first_move_notes(state, rated, narrow)
    elif analysis := thinking.analysis_of(node):
        notes |= overlays.candidate_notes(analysis.candidates)
    if findings := thinking.findings.get(state):
        notes |= overlays.winning_notes(findings.winning_moves)
    return notes


def notes_for(node: Node, thinking: Thinking, layers: Layers) -> dict[Cell, Note]:
    state = node.state
    notes = overlays.link_notes(state) if layers.links and not state.outcome else {}
    if layers.numbers:
        notes |= overlays.number_notes(node, layers.letters)
    if pointed := layers.pointed:
        return notes | overlays.ghost_notes(state, pointed.line or (pointed.move,))
    notes |= overlays.variation_notes(node)
    if layers.best:
        notes |= _analysis_notes(node, thinking, layers.narrow)
    notes |= overlays.count_notes(layers.games, layers.narrow)
    return notes | overlays.mark_notes(state, marks_of(node), layers.letters)
