"""Starts a live game from a position under study."""

from textual.app import ComposeResult

from hex_tui.play.options import default_name
from hex_tui.records.tree import Record
from hex_tui.storage.library import COPY_OF, SHELVED
from hex_tui.ui.dialogs.base import Form
from hex_tui.ui.dialogs.new_game import KINDS_OF_PLAYER
from hex_tui.ui.widgets.fields import Choice, row


class PlayOnDialog(Form[Record]):
    def __init__(self, record: Record) -> None:
        super().__init__("Play on from here")
        self._record = record
        self._kinds = [Choice(KINDS_OF_PLAYER, who) for who in record.controllers]

    def body(self) -> ComposeResult:
        state = self._record.current.state
        for colour in state.rules.colours:
            yield row(colour.label, self._kinds[state.seat_of(colour)])
        yield from self.buttons("Play")

    def result(self) -> Record:
        record = self._record.copy()
        record.current.make_main_line()
        for stale in ("RE", SHELVED, COPY_OF):
            record.root.extra.pop(stale, None)
        chosen = tuple(choice.chosen for choice in self._kinds)
        record.names = tuple(
            name if new == old else default_name(new)
            for name, old, new in zip(record.names, record.controllers, chosen)
        )
        record.controllers, record.times = chosen, record.current.times
        return record
