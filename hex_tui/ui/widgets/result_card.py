"""Who won, how, and what to do next."""

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Static

from hex_tui.play import words
from hex_tui.play.view import View
from hex_tui.text import sentence
from hex_tui.ui.widgets.fields import button


class ResultCard(VerticalGroup, can_focus_children=False):
    """`offers` are each a key, a label and an action."""

    def __init__(self, view: View, offers: list[tuple[str, str, str]]) -> None:
        assert view.state.winner is not None
        super().__init__(classes=f"panel {view.state.winner.name.lower()}")
        self._view, self._winner, self._offers = view, view.state.winner, offers

    def compose(self) -> ComposeResult:
        view, state = self._view, self._view.state
        seats = sorted(state.seating, key=lambda seat: seat != state.seat_of(self._winner))
        score = "–".join(str(view.score[seat]) for seat in seats)
        yield Static(Content(f"★ {view.name_of(self._winner)} wins"), id="winner")
        how = sentence(words.how_it_ended(state)).removesuffix(".")
        yield Static(Content(f"{how}\nAs {self._winner.label} · {score}"), id="how")
        for key, label, action in self._offers:
            yield button(label, action, key)
