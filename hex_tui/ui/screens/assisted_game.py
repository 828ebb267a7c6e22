"""A game with hints and the overlay of bridges."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from hex_tui.engine import Cell, GameOver
from hex_tui.play.bot import PlayerFailed
from hex_tui.play.match import Refused
from hex_tui.play.table import Table
from hex_tui.play.view import View
from hex_tui.text import sentence
from hex_tui.ui.board.faces import Note
from hex_tui.ui.commands import Command
from hex_tui.ui.screens.game import GameScreen

if TYPE_CHECKING:
    from hex_tui.ai.pool import Pool

HINT_SECONDS = 0.8


class AssistedGameScreen(GameScreen):
    def __init__(self, table: Table, pool: Callable[[], "Pool"]) -> None:
        super().__init__(table)
        self._pool = pool
        self._hinted: dict[Cell, Note] = {}
        self._shows_links = False
        self._links: dict[Cell, Note] = {}
        self._warning = ""

    def assistance(self) -> list[Command]:
        return [
            Command(("i",), self._ask_hint, help="a hint"),
            Command(("b",), self._toggle_links, help="show bridges and edge links"),
        ]

    def notes(self) -> Mapping[Cell, Note]:
        return self._links | self._hinted

    def standing_message(self) -> str:
        return super().standing_message() or self._warning

    def announce(self, view: View) -> None:
        if self._hinted:
            self._hinted, self.message = {}, ""
        self.workers.cancel_group(self, "hint")
        self._find_links()
        super().announce(view)

    def _toggle_links(self) -> None:
        from hex_tui.ui.board.overlays import LINKS_LEGEND

        self._shows_links = not self._shows_links
        self._find_links()
        self.message = "" if self._warning or not self._shows_links else LINKS_LEGEND

    def _find_links(self) -> None:
        self._links, self._warning = {}, ""
        if self._shows_links and not self.state.outcome:
            from hex_tui.ui.board.overlays import intrusion_warning, link_notes

            self._links, self._warning = link_notes(self.state), intrusion_warning(self.state)

    def _ask_hint(self) -> None:
        if self.state.outcome:
            raise GameOver("the game is over")
        if not self.table.my_turn:
            raise Refused("hints are for your own turn")
        self.message = "Thinking of a hint…"
        self.run_worker(self._find_hint, group="hint", exclusive=True)  # type: ignore[arg-type]

    async def _find_hint(self) -> None:
        state, cursor = self.state, self.cursor
        try:
            analysis = await self._pool().analyse(state, HINT_SECONDS)
        except PlayerFailed as failure:
            self.say(sentence(f"no hint: {failure}"))
            return
        advice = analysis.advice
        if isinstance(advice, Cell):
            self._hinted = {advice: Note("?", urgent=True)}
            self.cursor = advice if self.cursor == cursor else self.cursor
        about_swap = state.can_swap or (state.rules.swap and not state.moves_played)
        move = advice if isinstance(advice, Cell) else "take the stone (type /swap)"
        self.say(f"Hint: {move}." if about_swap else f"Hint: {move}. {analysis.verdict}.")
