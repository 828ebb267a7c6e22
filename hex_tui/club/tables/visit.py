"""One guest at one table, in a seat or watching."""

from collections.abc import Callable, Iterable

from hex_tui.club.chat import Line, room_of
from hex_tui.club.errors import GuestRefused
from hex_tui.club.guests import Guest, code_claim
from hex_tui.club.limits import duration
from hex_tui.club.services import Services
from hex_tui.club.tables.quotas import Quotas
from hex_tui.club.tables.table import Table
from hex_tui.engine import Concede, GameOver, Move, Seat
from hex_tui.play.participant import Participant
from hex_tui.play.session import Session
from hex_tui.play.view import Proposal
from hex_tui.text import sentence


class Visit(Participant):
    def __init__(
        self, club: Services, table: Table, session: Session, guest: Guest, seats: Iterable[Seat],
        quotas: Quotas,
    ) -> None:  # fmt: skip
        super().__init__(session, seats)
        self._club, self.table, self.guest, self._quotas = club, table, guest, quotas
        self.chat = club.room(room_of(table.name))
        self.has_left = False
        table.arrive(self.seats)

    def leave(self) -> None:
        if not self.has_left:
            self.has_left = True
            self.table.depart(self.seats)

    def look_away(self) -> None:
        """The game goes on without them."""

    def watch_failures(self, listener: Callable[[str], None]) -> None:
        """The table deals with a computer player that fails."""

    # What they may do

    @property
    def may_look_back(self) -> bool:
        return True

    @property
    def may_use_hints(self) -> bool:
        return bool(self.seats) and not self.table.seating.is_between_people

    @property
    def may_study(self) -> bool:
        return self.view.is_over

    def may_propose(self, proposal: Proposal) -> bool:
        is_withdrawn = proposal is Proposal.REMATCH and bool(self.table.seating.free)
        return self.table.match.consent.allows(proposal) and not is_withdrawn

    @property
    def may_abandon(self) -> bool:
        return bool(self.seats) and not self.view.is_over and self.may_propose(Proposal.ABANDON)

    @property
    def may_claim(self) -> bool:
        return any(map(self.table.timekeeper.claimable_by, self.seats))

    def play(self, move: Move, revision: int | None = None) -> None:
        is_waiting = self.table.is_offer and self.view.state.seat_to_move in self.table.seating.free
        if self.seats and is_waiting and not isinstance(move, Concede):
            raise GuestRefused("nobody has taken the other seat yet")
        super().play(move, revision)

    def rematch(self) -> None:
        if self.view.is_over and self.seats and not self.view.request:
            self._quotas.spend_game(self.guest)
        super().rematch()

    def abandon(self) -> None:
        """An offer is withdrawn at once. A game needs the others' consent."""
        if self.seats and self.table.is_offer:
            self.table.match.call_off(f"{self.view.names[min(self.seats)]} withdrew")
        else:
            self.match.ask(self.seats, Proposal.ABANDON)

    def claim(self) -> None:
        if self.view.is_over:
            raise GameOver("the game is over")
        absent = [
            other for seat in self.seats for other in self.table.timekeeper.claimable_by(seat)
        ]
        if not absent:
            wait = duration(self._club.limits.claim_seconds)
            raise GuestRefused(f"you can claim a live game when your opponent is away for {wait}")
        self.table.match.forfeit(absent[0])

    # Chat

    @property
    def chat_lines(self) -> list[Line]:
        # A player who looks on from a second window is still a player.
        is_playing = bool(self.table.seating.seats_of(self.guest)) and not self.view.is_over
        return self.chat.lines_for(self.guest, is_playing)

    @property
    def is_unheard_by_players(self) -> bool:
        return not (self.view.is_over or self.table.seating.seats_of(self.guest))

    def say(self, text: str) -> None:
        self.chat.say(self.guest, text, self.is_unheard_by_players)

    # What they are told

    def tag_of(self, seat: Seat) -> str:
        if member := self.table.seating.members.get(seat):
            return str(member.rating) if self.table.terms.rated else ""
        return "guest" if seat in self.table.seating.owners else ""

    @property
    def stakes(self) -> str:
        return self.table.terms.event or ("Rated" if self.table.terms.rated else "")

    @property
    def code(self) -> str:
        """Their rejoin code, if that is what holds their seat."""
        claims = [self.table.seating.owners[seat].claim for seat in self.seats]
        return next((code for code in self.guest.codes if code_claim(code) in claims), "")

    @property
    def way_back(self) -> str:
        return f"join {self.table.name} {self.code}" if self.code else ""

    @property
    def notice(self) -> str:
        view, table = self.view, self.table
        if table.match.is_held:
            return "The club cannot save just now, so the clocks are stopped."
        if view.is_over:
            return self._rating_changes()
        news = self._players_news() if self.seats else self._watchers_news()
        if self.code and view.state.moves_played < 3:
            news.append(f"Your rejoin code: {self.code}")
        return " ".join(news)

    def _watchers_news(self) -> list[str]:
        table = self.table
        news = [f"You are watching {table.terms.event or f'table {table.name}'}."]
        if table.seating.free and (why := table.seating.why_not_sit(self.guest)):
            news.append(sentence(why))
        elif any(table.seating.owners[seat].member is None for seat in self.view.away):
            news.append("Lost your seat? Press J.")
        return news

    def _players_news(self) -> list[str]:
        view, table = self.view, self.table
        if table.seating.free:
            who = table.seating.invited.name if table.seating.invited else "a player"
            return [f"Waiting for {who} to join {table.name}."]
        if absent := table.timekeeper.absentees:
            wait = duration(self._club.limits.claim_seconds)
            then = (
                "Press f to claim the game." if self.may_claim else f"You can claim after {wait}."
            )
            return [f"{' and '.join(view.names[seat] for seat in absent)} is away.", then]
        news = ["The clocks are stopped; p starts them."] if view.paused else []
        if view.state.moves_played < 3:
            news.append(f"You are {view.state.colour_of(min(self.seats)).label}.")
        if (
            table.timekeeper.awaits_first_move
            and self.my_turn
            and (view.clocks or table.terms.is_strict)
        ):
            news.append(f"Move within {duration(table.timekeeper.first_move_seconds)}.")
        return news

    def _rating_changes(self) -> str:
        game = self.table.game if self.table.terms.rated else None
        result = None if game is None else self._club.results.get(game)
        return "\n".join(
            f"{player.name} {player.rating:.0f} ({player.change:+.0f})"
            for player in (result.players if result else ())
        )
