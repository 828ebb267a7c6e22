"""Chooses whose games the explorer counts."""

from collections.abc import Mapping

from textual import events, on
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, OptionList

from hex_tui.engine import Colour, HexError
from hex_tui.storage.index.entries import fold
from hex_tui.storage.index.query import Query
from hex_tui.text import clean_name
from hex_tui.ui.common.dialog import Form
from hex_tui.ui.common.fields import Choice, row, text_field

_COLOURS = {None: "Either colour", Colour.RED: "Red", Colour.BLUE: "Blue"}
_MOST_OFFERED = 8


class _Names(OptionList, can_focus=False):
    """Typing narrows it and Enter takes the first, so the keys have no need to go there."""


class PlayerDialog(Form[Query]):
    """`players` gives each name's number of games, the busiest first."""

    def __init__(self, players: Mapping[str, int], chosen: Query) -> None:
        super().__init__("Explore one player's games")
        self._players, self._folded = players, {name: fold(name) for name in players}
        self._name_field = text_field(chosen.player or "", "everyone", 200)
        self._colour, self._names = Choice(_COLOURS, chosen.colour), _Names(compact=True)

    def body(self) -> ComposeResult:
        yield row("Player", self._name_field)
        yield row("As", self._colour)
        yield self._names
        yield from self.buttons("OK")

    def _matches(self) -> list[str]:
        """A whole name comes before those that only hold it."""
        wanted = fold(self._name_field.value)
        found = (name for name, folded in self._folded.items() if wanted in folded)
        return sorted(found, key=lambda name: self._folded[name] != wanted)[:_MOST_OFFERED]

    @on(events.Mount)
    @on(Input.Changed)
    def _list_matches(self) -> None:
        lines = (f"{self._players[name]:>7,}  {clean_name(name)}" for name in self._matches())
        self._names.set_options([Content(f"{'':9}Everyone"), *map(Content, lines)])
        self._names.highlighted = min(bool(self._name_field.value), self._names.option_count - 1)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._name_field.value = ["", *self._matches()][event.option_index]

    def result(self) -> Query:
        if not self._name_field.value.strip():
            return Query()
        if not (matches := self._matches()):
            raise HexError("nobody in My games has that name")
        return Query(player=matches[0], colour=self._colour.chosen)
