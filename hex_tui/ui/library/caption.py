"""The words under a game's picture."""

from textual.content import Content

from hex_tui.engine import Ending
from hex_tui.play import words
from hex_tui.records.tree import Record
from hex_tui.storage.index.rows import Row
from hex_tui.storage.index.search_text import quoted
from hex_tui.text import clean_name
from hex_tui.ui.common.panels import Panel, clickable
from hex_tui.ui.common.themes import text_style


class GameCaption(Panel):
    """With `has_links`, a click on a name, the result, size, date or event searches for it."""

    def __init__(self, has_links: bool) -> None:
        super().__init__(id="about")
        self._has_links = has_links
        # What each link adds to the search. Its action holds only its number here.
        self.terms: list[str] = []

    def _link(self, text: str, term: str, style: str = "") -> Content:
        if not (self._has_links and text and term):
            return Content.styled(text, style)
        self.terms.append(term)
        return clickable(Content.styled(text, style), f"screen.narrow({len(self.terms) - 1})")

    def describe(self, row: Row, record: Record) -> None:
        self.terms, end = [], record.root.end().state
        players = [
            Content.assemble(
                (f"{colour.label:<5} ", text_style(colour)),
                self._link(clean_name(name), quoted(name), "bold"),
            )
            for colour, name in zip(end.rules.colours, row.names)
        ]
        result = words.outcome_of(record, end)
        if end.outcome and end.outcome.reason is Ending.UNSTATED:
            result = f"{result.rpartition(':')[0]}."
        won = "unfinished" if row.winner_name is None else f"won:{quoted(row.winner_name)}"
        variant = end.rules.variant
        board = [
            self._link("" if variant.is_classic else variant.title, f"variant:{variant.name}"),
            self._link(words.board_size(end.board), "" if end.board.cut else row.size),
            Content(words.counted(end.moves_played, "move") if end.outcome else ""),
        ]
        occasion = [
            self._link(clean_name(record.date), row.date[:7]),
            self._link(clean_name(row.event), f"event:{quoted(row.event)}"),
            Content(row.game_number and f"#{row.game_number}"),
        ]
        facts = [
            Content(" · ").join(filter(None, parts)).stylize_before("$muted")
            for parts in (board, occasion)
        ]
        self.show(Content("\n").join([*players, self._link(result, won), *facts]))
