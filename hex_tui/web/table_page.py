"""A table, for a player or a spectator."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from hex_tui.club.chat import Line
from hex_tui.club.club import Club
from hex_tui.club.errors import GuestRefused
from hex_tui.club.guests import Guest
from hex_tui.club.tables.visit import Visit
from hex_tui.engine import SWAP, Colour, parse_move
from hex_tui.pages.looks import Looks, looks_of
from hex_tui.play import words
from hex_tui.play.clock import clock_face, periods_label
from hex_tui.play.match import Stale
from hex_tui.play.view import Change, Proposal, View
from hex_tui.text import sentence
from hex_tui.web.page import Order, Page

# A longer time is shown in hours, and is not counted down by the script.
_TICKING_SECONDS = 5999


class Button(NamedTuple):
    label: str
    action: str
    value: str = ""
    # Asked first.
    question: str = ""
    is_main: bool = False


class Clock(NamedTuple):
    face: str
    periods: str
    # What the script counts down from, if it runs.
    seconds: float | None


class TablePage(Page):
    """Only an open page is at the table, so that merely fetching one changes nothing."""

    TEMPLATE, PARTS = "table", ("players", "status", "actions", "chat")
    is_listing = False

    def __init__(self, club: Club, guest: Guest, subject: str) -> None:
        super().__init__(club, guest, subject)
        self.table = club.tables.find(subject)

    def follow(self) -> None:
        self._sit(to_play=self.table.seating.own_seat(self.guest) is not None)
        self._unsubscribe = self.table.match.subscribe(lambda view: self.wake())
        self.me.chat.changed.connect(self.wake)

    def _sit(self, to_play: bool) -> None:
        before, self.visit = self.visit, self.club.tables.visit(self.table, self.guest, to_play)
        self.visit.has_keys = False
        if before:
            before.leave()

    def close(self) -> None:
        if self.visit:
            self._unsubscribe()
            self.visit.chat.changed.disconnect(self.wake)
            self.visit.leave()
        super().close()

    @property
    def me(self) -> Visit:
        assert self.visit
        return self.visit

    @property
    def view(self) -> View:
        return self.table.match.view

    # Actions

    def do_sit(self, order: Order) -> None:
        if not self.may_sit:
            raise GuestRefused(self.table.seating.why_not_sit(self.guest) or "no seat is free")
        self._sit(to_play=True)

    def do_turn_down(self, order: Order) -> None:
        self.club.tables.turn_down(self.table, self.guest)
        self.destination = "/"

    def do_play(self, order: Order) -> None:
        """The revision keeps a move that is sent twice from being played twice."""
        if self.view.revision == order.revision and self.me.seats and not self.me.my_turn:
            raise GuestRefused("the game is over" if self.view.is_over else "it is not your turn")
        self.me.play(parse_move(order.value), order.revision)

    def do_answer(self, order: Order) -> None:
        verdict, _, proposal = order.value.partition(" ")
        request = self.view.request
        if not request or (request.proposal.name, self.view.revision) != (proposal, order.revision):
            raise Stale("that is no longer being asked")
        self.me.answer(verdict == "yes")

    def do_resign(self, order: Order) -> None:
        self.me.resign()

    def do_undo(self, order: Order) -> None:
        self.me.undo()

    def do_pause(self, order: Order) -> None:
        self.me.toggle_pause()

    def do_abandon(self, order: Order) -> None:
        self.me.abandon()

    def do_claim(self, order: Order) -> None:
        self.me.claim()

    def do_rematch(self, order: Order) -> None:
        self.me.rematch()

    def do_say(self, order: Order) -> str:
        return self.club.chat(self.guest, self.me.say, order.value)

    def do_next(self, order: Order) -> None:
        if table := self.club.tables.next_game(self.guest, self.table):
            self.go_to(table)

    # What it shows

    @property
    def may_sit(self) -> bool:
        seating = self.table.seating
        is_theirs = seating.own_seat(self.guest) is not None
        return self.table.is_offer and not is_theirs and not seating.why_not_sit(self.guest)

    @property
    def is_my_move(self) -> bool:
        return bool(self.visit and self.visit.my_turn and not self.table.is_offer)

    @property
    def tab_title(self) -> str:
        if self.visit and (self.is_my_move or self.visit.must_answer):
            return f"● Your move · {self.table.title}"
        return f"{self.what_is_due}{self.table.title}"

    @property
    def last_commit(self) -> int:
        """Players wait only for their own table."""
        return self.club.tables.last_commit(self.table)

    @property
    def looks(self) -> Looks:
        return looks_of(self.view.state)

    @property
    def chat_lines(self) -> list[Line]:
        return self.visit.chat_lines if self.visit else []

    @property
    def headline(self) -> str:
        view, mover = self.view, self.view.state.to_move
        if mover is None or view.called_off:
            return words.result(view) or f"Called off: {view.called_off}."
        if self.table.is_offer:
            return "This seat is free." if self.may_sit else "Waiting for a player."
        return "Your move." if self.is_my_move else f"{view.name_of(mover)} to move."

    @property
    def remarks(self) -> list[str]:
        me, view, said = self.me, self.view, []
        if self.table.is_offer and (self.may_sit or me.seats):
            whom = f" to {invited.name}" if (invited := self.table.seating.invited) else ""
            return [f"{self.table.title} offers {self.table.rules_and_stakes}{whom}."]
        if request := view.request:
            asker = "You ask" if request.by & me.seats else f"{view.names[min(request.by)]} asks"
            said.append(f"{asker} to {request.proposal.value}.")
        elif view.change is Change.REFUSED:
            said.append("The request was declined.")
        if view.state.can_swap and self.is_my_move:
            said.append(f"You may swap, and take {view.state.last_cell} as Red, or play on.")
        elif view.node.action == SWAP:
            own = (view.state.colour_of(seat).label for seat in me.seats)
            said.append(
                next((f"Swapped: you are {each} now." for each in own), words.swap_news(view))
            )
        elif view.state.last_cell and not view.is_over:
            said.append(words.departures(view) or f"Last: {view.state.last_cell}.")
        if view.called_off and self.table.terms.event and self.table.match.at_fault:
            said.append("That counts as a forfeit.")
        return list(filter(None, (*said, me.notice.replace("\n", ", "))))

    @property
    def reminder(self) -> str:
        reminder = self.view.state.rules.variant.reminder
        return sentence(reminder) if reminder and not self.view.is_over else ""

    @property
    def main_buttons(self) -> Iterator[Button]:
        me, view = self.me, self.view
        if self.may_sit:
            yield Button("Accept", "sit", is_main=True)
        if self.club.tables.may_turn_down(self.table, self.guest):
            yield Button("Withdraw" if me.seats else "Decline", "turn_down")
        if view.request and me.must_answer:
            yield Button("Agree", "answer", f"yes {view.request.proposal.name}", is_main=True)
            yield Button("Decline", "answer", f"no {view.request.proposal.name}")
        elif view.is_over and me.seats and me.may_propose(Proposal.REMATCH) and not view.request:
            yield Button("Rematch", "rematch", is_main=True)
        if view.state.can_swap and self.is_my_move:
            yield Button("Swap", "play", "swap", is_main=True)
        if me.may_claim:
            yield Button("Claim the game", "claim", is_main=True)
        if not self.is_my_move and (view.is_over or not self.table.is_live):
            is_due = self.club.tables.next_game(self.guest, self.table)
            yield from [Button("Next game", "next")] if is_due else ()

    @property
    def other_buttons(self) -> Iterator[Button]:
        me, view = self.me, self.view
        if not me.seats or view.is_over or self.table.is_offer:
            return
        if view.state.moves_played and me.may_propose(Proposal.UNDO):
            yield Button("Take back", "undo")
        if view.clocks and self.table.is_live and (view.paused or me.may_propose(Proposal.PAUSE)):
            yield Button("Resume" if view.paused else "Pause", "pause")
        if me.may_abandon:
            yield Button("Call off", "abandon", question="End this game with no result?")
        yield Button("Resign", "resign", question="Resign this game?")

    def clock_of(self, colour: Colour) -> Clock | None:
        clocks, control = self.view.clocks, self.table.match.record.control
        if not (clocks and control):
            return None
        left = clocks.left(self.table.match.now())[seat := self.view.state.seat_of(colour)]
        shown = control.on_face(left)
        ticks = (
            clocks.running is seat and shown < _TICKING_SECONDS and not self.club.clock.is_stopped
        )
        label = periods_label(left, control)
        return Clock(clock_face(shown), label, round(shown, 1) if ticks else None)

    @property
    def seconds_fresh(self) -> float:
        """The script knows nothing of the next period of byo-yomi."""
        clocks = filter(None, map(self.clock_of, self.view.state.rules.colours))
        return min((c.seconds + 0.1 for c in clocks if c.seconds is not None), default=math.inf)

    def state(self) -> dict[str, Any]:
        mover = self.view.state.to_move if self.is_my_move else None
        return super().state() | {
            "looks": self.looks,
            "revision": self.view.revision,
            "mover": "" if mover is None else mover.name.lower(),
        }
