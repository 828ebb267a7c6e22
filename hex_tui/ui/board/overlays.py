"""Notes to write on the board."""

from collections.abc import Sequence

from hex_tui.ai.reports import Candidate, percent
from hex_tui.engine import Cell, GameState
from hex_tui.engine.links import intrusions, links
from hex_tui.records.tree import Node, Special
from hex_tui.ui.board.cell_styles import Emphasis, Note

LINKS_LEGEND = "r, b: gaps of a bridge (+ if shared). Colons: an edge template."


def link_notes(state: GameState) -> dict[Cell, Note]:
    notes: dict[Cell, Note] = {}
    # Wide edge templates first and faintly, so that bridges stand out over them.
    for link in sorted(links(state), key=lambda link: -len(link.gaps)):
        letter = link.colour.letter.lower() if len(link.gaps) == 2 else ":"
        for gap in (gap for gap in link.gaps if gap not in state.rules.weights):
            shared = (
                gap in notes and notes[gap].text != ":" and notes[gap].colour is not link.colour
            )
            notes[gap] = Note("+") if shared else Note(letter, link.colour)
    for link in intrusions(state):
        emphasis = Emphasis.URGENT if len(link.gaps) == 1 else Emphasis.PLAIN
        notes.update(dict.fromkeys(link.gaps, Note("!", link.colour, emphasis)))
    return notes


def intrusion_warning(state: GameState) -> str:
    for link in sorted(intrusions(state), key=lambda link: len(link.gaps)):
        what = f"bridge {link.stone}-{link.other}" if link.other else f"edge link at {link.stone}"
        answer = f"; {link.gaps[0]} saves it" if len(link.gaps) == 1 else ""
        return f"{state.last_cell} intrudes on {link.colour.label}'s {what}{answer}."
    return ""


def number_notes(node: Node, with_letters: bool) -> dict[Cell, Note]:
    numbers: dict[Cell, int] = {}
    for step in node.path():
        for cell, _ in step.setup.changes if step.setup else ():
            numbers.pop(cell, None)
        is_stone = isinstance(step.action, Cell) or step.action is Special.SWAP_PIECES
        if is_stone and step.state.last_cell:
            numbers[step.state.last_cell] = step.state.moves_played
    stones = ((cell, node.state.stone_at(cell), number) for cell, number in numbers.items())
    return {
        cell: Note(f"{stone.letter if with_letters else ''}{number}"[-3:])
        for cell, stone, number in stones
        if stone is not None
    }


def chance_text(candidate: Candidate) -> str:
    if candidate.proved:
        return "win" if candidate.chance else "x"
    return percent(candidate.chance).removesuffix("%")


def candidate_notes(candidates: Sequence[Candidate]) -> dict[Cell, Note]:
    notes = {}
    for rank, candidate in enumerate(candidates):
        is_fair = candidates[0].chance - candidate.chance < 0.1
        emphasis = Emphasis.BEST if rank == 0 else Emphasis.FAIR if is_fair else Emphasis.POOR
        if candidate.cell:
            notes[candidate.cell] = Note(chance_text(candidate), emphasis=emphasis)
    return notes
