"""Someone at a session: their seats, and what else they may do there."""

from collections.abc import Callable, Iterable

from hex_tui.engine import Cell, GameOver, Seat
from hex_tui.play.handle import SeatHandle
from hex_tui.play.match import Refused
from hex_tui.play.options import human_seats
from hex_tui.play.session import Session
from hex_tui.play.view import Proposal


class Participant(SeatHandle):
    """The people at this keyboard. A club's guests override what differs for them."""

    def __init__(self, session: Session, seats: Iterable[Seat] | None = None) -> None:
        super().__init__(
            session.match, human_seats(session.match.record) if seats is None else seats
        )
        self.session = session

    @property
    def may_use_hints(self) -> bool:
        return True

    @property
    def may_look_back(self) -> bool:
        """At earlier positions, while the game goes on. At one keyboard, undo serves for that."""
        return False

    @property
    def may_study(self) -> bool:
        return True

    @property
    def may_claim(self) -> bool:
        """Whether an opponent has been away for long enough to forfeit."""
        return False

    def may_propose(self, proposal: Proposal) -> bool:
        return True

    def tag_of(self, seat: Seat) -> str:
        """A word to go beside a player's name."""
        return ""

    @property
    def premove(self) -> Cell | None:
        """Where they will play as soon as it is their turn."""
        return None

    @property
    def stakes(self) -> str:
        """What the game counts for."""
        return ""

    @property
    def notice(self) -> str:
        """What they should be told for as long as it is true."""
        return ""

    def check_hint(self) -> None:
        if self.view.state.outcome:
            raise GameOver("the game is over")
        if not self.my_turn:
            raise Refused("hints are for your own turn")

    def look_away(self) -> None:
        """They cannot see the board just now."""
        self.session.pause_clocks()

    def watch_failures(self, listener: Callable[[str], None]) -> None:
        """`listener` hears why a computer player gave no move."""
        self.session.on_failure = listener

    def leave(self) -> None:
        self.session.close()
