"""Shows how the group under the cursor connects, and what threatens it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from textual.binding import Binding
from textual.worker import WorkType

from hex_tui.engine import Cell, GameState, Move
from hex_tui.play.match import Refused
from hex_tui.ui.board.cell_styles import Note
from hex_tui.ui.board.screen import BoardScreen

if TYPE_CHECKING:
    from hex_tui.ai.pool import Pool

EXPLAIN = Binding("E", "explain", "Explain", tooltip="Explain how a stone connects")
_NO_GROUP = "Point at a stone to see how it connects. E ends this."


class Explaining:
    """While it `is_on`, the `screen` shows its `notes` and `words`, and is redrawn for them."""

    def __init__(self, screen: BoardScreen, pool: Callable[[], "Pool"]) -> None:
        self._screen, self._pool = screen, pool
        self.is_on, self.words = False, ""
        self.notes: dict[Cell, Note] = {}
        self._subject: tuple[GameState, Cell | None] | None = None

    def toggle(self) -> None:
        if not self._screen.state.rules.variant.is_classic:
            raise Refused("only standard Hex can be explained")
        self.is_on, self._subject = not self.is_on, None
        self.notes, self.words = {}, ""
        self._screen.workers.cancel_group(self._screen, "explaining")
        self._screen.say("")
        self._screen.redraw()

    def takes(self, move: Move) -> bool:
        """Choosing a stone only asks about it."""
        is_stone = isinstance(move, Cell) and self._screen.state.stone_at(move) is not None
        return self.is_on and is_stone

    def follow(self, state: GameState) -> None:
        """Call it whenever the position or the cursor may have changed."""
        cursor = self._screen.board.cursor
        subject = state, None if state.stone_at(cursor) is None else cursor
        if self.is_on and subject != self._subject:
            if self._subject and state != self._subject[0]:
                self.notes, self.words = {}, ""
            self._subject = subject
            job: WorkType[None] = self._explain
            self._screen.run_worker(job, group="explaining", exclusive=True)

    async def _explain(self) -> None:
        from hex_tui.ui.board.overlays import explanation_notes

        assert self._subject
        state, stone = self._subject
        with self._screen.reporting_errors():
            found = await self._pool().explain(state, stone)
            self.notes = explanation_notes(state, found, is_of_group=stone is not None)
            self.words = " ".join(found.brief if stone else (*found.brief, _NO_GROUP))
            self._screen.redraw()
