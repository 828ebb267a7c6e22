"""What the study screen's panels say."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len
from textual.content import Content

from hex_tui.ai.reports import Analysis, Candidate, is_opening, percent
from hex_tui.engine import Cell, GameState, HexError
from hex_tui.play.words import counted
from hex_tui.records.markup import Judgement, judgement_of
from hex_tui.records.tree import Action, Node, Record
from hex_tui.text import clean_name, printable
from hex_tui.ui.common.themes import text_style

if TYPE_CHECKING:
    from hex_tui.solver import Findings
    from hex_tui.storage.index.rows import NextMove

MISTAKE = "??"
EXPLORER_LEGEND = "The board shows each move's share of the games."
_SIGNS = {
    Judgement.GOOD: "!",
    Judgement.BAD: MISTAKE,
    Judgement.INTERESTING: "!?",
    Judgement.DOUBTFUL: "?!",
}
_MOST_CELLS_NAMED = 6


def heading(record: Record, line: list[Node], is_main_line: bool) -> Content:
    state = record.current.state
    names = (
        Content.styled(clean_name(record.name_of(state.seat_of(c))), f"bold {text_style(c)}")
        for c in state.rules.colours
    )
    place = f"{state.moves_played}/{line[-1].state.moves_played}"
    turn = "" if state.to_move is None else f" · {state.to_move.label} next"
    return Content.assemble(
        Content(" – ").join(names),
        (f"\n{'Move' if is_main_line else 'Variation'} {place}{turn}", "$muted"),
    )


def sign_of(node: Node, is_turning_point: bool) -> str:
    if (judgement := judgement_of(node)) is not None:
        return _SIGNS[judgement]
    return MISTAKE if is_turning_point else ""


def short_verdict(analysis: Analysis) -> str:
    return analysis.verdict.replace("rough estimate", "rough")


def candidate_rows(
    candidates: Sequence[Candidate], findings: "Findings | None"
) -> Mapping[Action, Content]:
    rows: dict[Action, Content] = {}
    for rank, each in enumerate(candidates):
        chance = ("wins" if each.chance else "lost") if each.proved else percent(each.chance)
        if findings and each.move in (*findings.winning_moves, *findings.losing_moves):
            chance = "wins" if each.move in findings.winning_moves else "lost"
        rows[each.move] = Content.assemble(
            (f"{each.move!s:<3} {chance:>4} ", "bold" if rank else "bold $success"),
            (" ".join(map(str, each.line[1:])), "$muted"),
        )
    return rows


def explorer_rows(moves: Sequence["NextMove"]) -> Mapping[Action, Content]:
    return {
        move: Content.assemble((f"{move!s:<4}", "bold"), f"{games:>6,} {wins:>5,}")
        for move, games, wins in moves
    }


def explorer_heading(moves: Sequence["NextMove"] | None) -> str:
    if moves is None:
        return "Looking…"
    return f"{'games':>10} {'wins':>5}" if moves else "Not in My games"


def first_moves_legend(state: GameState, rated: Mapping[Cell, Candidate], in_tenths: bool) -> str:
    if all(each.proved for each in rated.values()):
        taken = ", unless it is swapped" if is_opening(state) else ""
        return f"First moves: L loses, and W wins{taken}."
    unit, even = (" in tenths", 5) if in_tenths else ("", 50)
    if is_opening(state):
        return f"First moves{unit}: near {even} is fair, and higher should be swapped."
    return f"The chance{unit} after each first move."


def proof(state: GameState, findings: "Findings") -> str:
    wins = findings.winning_moves
    if findings.winner is None:
        return f"Not solved yet; {counted(len(findings.losing_moves), 'move')} proved to lose."
    if findings.winner is not state.to_move or not wins:
        return f"{findings.winner.label} wins (proved)."
    if len(wins) > _MOST_CELLS_NAMED:
        return f"{findings.winner.label} has {len(wins)} winning moves (proved)."
    return f"{findings.winner.label} wins by {', '.join(map(str, wins))} (proved)."


def menu_line(title: str, key: str) -> Content:
    return Content.assemble((f"{key:>6}  ", "bold"), title)


def checked_label(text: str) -> str:
    label = printable(text).strip()
    if not 0 < cell_len(label) <= 3:
        raise HexError("a label is one to three characters")
    return label
