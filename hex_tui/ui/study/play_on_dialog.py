"""Starts a live game from a position under study."""

from textual.app import ComposeResult

from hex_tui.engine import Seat
from hex_tui.play.options import DEFAULT_LEVEL, computer, default_name
from hex_tui.records.tree import HUMAN, Record
from hex_tui.storage.sgf_flags import COPY_OF, SHELVED, STUDY
from hex_tui.ui.common.dialog import Form
from hex_tui.ui.common.fields import Choice, row
from hex_tui.ui.forms.new_game import kinds_of_player


class PlayOnDialog(Form[Record]):
    def __init__(self, record: Record) -> None:
        super().__init__("Play on from here")
        self._record = record
        players, mover = list(record.controllers), record.current.state.seat_to_move
        # A position that nobody has played from is usually meant for the computer.
        if not any(record.names) and mover is not None:
            players = [HUMAN if seat == mover else computer(DEFAULT_LEVEL) for seat in Seat]
        kinds = kinds_of_player(self.app.levels)
        self._kinds = [Choice(kinds, who) for who in players[: len(record.names)]]

    def body(self) -> ComposeResult:
        state = self._record.current.state
        for colour in state.rules.colours:
            yield row(colour.label, self._kinds[state.seat_of(colour)])
        yield from self.buttons("Play")

    def result(self) -> Record:
        record = self._record.copy()
        record.current.make_main_line()
        for stale in ("RE", SHELVED, COPY_OF, STUDY):
            record.root.extra.pop(stale, None)
        chosen = tuple(choice.chosen for choice in self._kinds)
        record.names = tuple(
            name if new == old else default_name(new)
            for name, old, new in zip(record.names, record.controllers, chosen)
        )
        record.controllers, record.times = chosen, record.current.times
        return record
