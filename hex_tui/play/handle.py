"""One participant's handle on a match."""

from collections.abc import Iterable

from hex_tui.engine import Colour, Concede, GameOver, Move, Seat
from hex_tui.play.match import Match, Refused
from hex_tui.play.options import human_seats
from hex_tui.play.view import Proposal, View


class SeatHandle:
    """Holds every seat at one keyboard, one for a remote player, and none for a spectator.

    Each action raises a `HexError` and changes nothing when it is not allowed.
    """

    def __init__(self, match: Match, seats: Iterable[Seat]) -> None:
        self.match = match
        self.seats = frozenset(seats)

    @property
    def view(self) -> View:
        return self.match.view

    @property
    def my_turn(self) -> bool:
        return self.view.state.seat_to_move in self.seats and not self.view.called_off

    @property
    def has_a_say(self) -> bool:
        """A player has, and so has whoever watches computers play each other."""
        return bool(self.seats) or not human_seats(self.match.record)

    @property
    def must_answer(self) -> bool:
        request = self.view.request
        return bool(request and request.waiting_for & self.seats)

    def play(self, move: Move, revision: int | None = None) -> None:
        self.match.play(self.seats, move, revision)

    def undo(self) -> None:
        self.match.ask(self.seats, Proposal.UNDO)

    def redo(self) -> None:
        self.match.ask(self.seats, Proposal.REDO)

    def rematch(self) -> None:
        self.match.ask(self.seats, Proposal.REMATCH)

    def answer(self, agreed: bool) -> None:
        self.match.answer(self.seats, agreed)

    def toggle_pause(self) -> None:
        if self.view.paused and self.has_a_say:
            self.match.set_paused(False)
        else:
            self.match.ask(self.seats, Proposal.PAUSE)

    def resigning_colour(self) -> Colour:
        """Who a resignation from here would be: the mover, or else our own player."""
        state = self.view.state
        if state.to_move is None or self.view.called_off:
            raise GameOver("the game is over")
        for colour in (state.to_move, *state.rules.colours):
            if state.seat_of(colour) in self.seats and colour not in state.out:
                return colour
        raise Refused("you are only watching this game")

    def resign(self) -> None:
        self.play(Concede(self.resigning_colour()))
