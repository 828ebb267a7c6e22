"""What the study writes on the board. Later layers cover earlier ones."""

from hex_tui.ai.reports import Candidate
from hex_tui.engine import Cell, GameState
from hex_tui.records.markup import marks_of
from hex_tui.ui.board import overlays
from hex_tui.ui.board.cell_styles import Note
from hex_tui.ui.study.model import Study


def _analysis_notes(study: Study, narrow: bool) -> dict[Cell, Note]:
    state = study.state
    if rated := study.analyst.first_moves.get(state):
        notes = overlays.first_move_notes(state, rated, narrow)
    else:
        notes = overlays.candidate_notes(study.candidates)
    if findings := study.analyst.findings.get(state):
        notes |= overlays.winning_notes(findings.winning_moves)
    return notes


def _line_notes(state: GameState, pointed: Candidate) -> dict[Cell, Note]:
    """The first stone keeps its chance, and the rest are numbered."""
    notes = overlays.ghost_notes(state, pointed.line or (pointed.move,))
    if pointed.cell in notes:
        notes[pointed.cell] = notes[pointed.cell]._replace(text=overlays.chance_text(pointed))
    return notes


def notes_for(study: Study, letters: bool, narrow: bool) -> dict[Cell, Note]:
    """With `letters`, stones keep theirs. `narrow` cells hold two characters with no gap."""
    node, state = study.node, study.state
    notes = overlays.link_notes(state) if study.marks_links and not state.outcome else {}
    if study.shows["numbers"]:
        notes |= overlays.number_notes(node, letters)
    if study.pointed:
        return notes | _line_notes(state, study.pointed)
    notes |= overlays.variation_notes(node)
    point = study.review.points.get(node)
    if point and study.marks_mistake:
        notes |= overlays.mistake_notes(state, point)
    if study.marks_best_moves:
        best = _analysis_notes(study, narrow).items()
        notes |= {cell: note for cell, note in best if not (point and cell == point.played)}
    notes |= overlays.explorer_notes(study.explorer.moves or (), narrow)
    return notes | overlays.mark_notes(state, marks_of(node), letters)
