"""What a live game tells its player about each change."""

from hex_tui.engine import SWAP, Seat
from hex_tui.play import words
from hex_tui.play.view import Change, View


class News:
    """Unlike a message, news outlasts moves of the cursor and a quick reply."""

    def __init__(self, text: str = "") -> None:
        self.text, self.is_loud = text, False

    def follow(self, before: View, view: View, seats: frozenset[Seat]) -> None:
        state = view.state
        if view.change is Change.PRESENCE:
            if view.away != before.away and state.moves_played and not self.is_loud:
                back = [view.names[seat] for seat in sorted(before.away - view.away - seats)]
                self.text = f"{' and '.join(back)} is back." if back else ""
        elif view.revision != before.revision:
            is_undone = view.change is Change.UNDONE
            text = "" if is_undone else words.news(view, seats)
            has_been_read = before.state.seat_to_move in seats or not seats
            if text or has_been_read or state.outcome or is_undone:
                self.text, self.is_loud = text, bool(text) and view.node.action == SWAP
