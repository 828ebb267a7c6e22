"""Starts a live game from a position under review."""

from functools import partial

from hex_tui.desk import Desk
from hex_tui.play.options import ENGINE, default_name
from hex_tui.records.tree import HUMAN, Record
from hex_tui.storage.library import COPY_OF, SHELVED
from hex_tui.ui import errands
from hex_tui.ui.screens.form import Field, Form
from hex_tui.ui.screens.new_game import KINDS_OF_PLAYER, PlayerChoice
from hex_tui.ui.spans import Action


class PlayOnDialog(Form):
    heading = "Play on from here"
    submit_hint = "play"

    def __init__(self, desk: Desk, record: Record) -> None:
        self.desk, self.record = desk, record
        state = record.current.state
        self.kinds = {}
        for colour in state.rules.colours:
            who = record.controllers[state.seat_of(colour)]
            choice = PlayerChoice(colour.label, KINDS_OF_PLAYER, HUMAN if who == ENGINE else who)
            self.kinds[state.seat_of(colour)] = choice
        super().__init__(self.fields()[0])

    def fields(self) -> list[Field]:
        return list(self.kinds.values())

    def submit(self) -> Action:
        record = self.record.copy()
        record.current.make_main_line()
        for stale in ("RE", SHELVED, COPY_OF):
            record.root.extra.pop(stale, None)
        chosen = tuple(choice.value for _, choice in sorted(self.kinds.items()))
        record.names = tuple(
            name if new == old else default_name(new)
            for name, old, new in zip(record.names, record.controllers, chosen)
        )
        record.controllers, record.times = chosen, record.current.times
        message = "Playing on, as a new game."
        return partial(errands.open_game, self.host, self.desk, record, None, message)
