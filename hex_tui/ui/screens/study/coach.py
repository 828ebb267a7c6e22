"""Goes through the studied line as a whole, for its report and for practice on its mistakes."""

from collections.abc import Callable
from functools import partial

from textual.content import Content
from textual.worker import WorkType

from hex_tui.coach import cards_from, game_report
from hex_tui.engine import Seat
from hex_tui.play.bot import PlayerFailed
from hex_tui.play.match import Refused
from hex_tui.play.options import human_seats
from hex_tui.records.tree import Node, Record
from hex_tui.text import clean_name, sentence
from hex_tui.ui.board_screen import BoardScreen
from hex_tui.ui.dialogs.base import Picker
from hex_tui.ui.navigation import MistakesFound
from hex_tui.ui.screens.study.report import ReportScreen
from hex_tui.ui.screens.study.thinking import Thinking


class Coach:
    """`go` shows a node on the `screen`. Each request takes the line that the screen follows."""

    def __init__(
        self, screen: BoardScreen, record: Record, thinking: Thinking, go: Callable[[Node], None]
    ) -> None:
        self._screen, self._record, self._thinking, self._go = screen, record, thinking, go
        self._reviewing: list[Node] = []
        self._waiting: Callable[[], None] | None = None

    def review_quietly(self, line: list[Node]) -> None:
        self._start(line[-1].played_line(), by_engine=False)

    def report(self, line: list[Node]) -> None:
        self._once_reviewed(line[-1].played_line(), self._open_report)

    def practise(self, line: list[Node]) -> None:
        if not line[0].state.rules.variant.is_classic:
            raise Refused("only standard Hex is analysed well enough to practise on")
        self._once_reviewed(line[-1].played_line(), self._choose_player)

    def _once_reviewed(self, line: list[Node], then: Callable[[], None]) -> None:
        thinking, by_engine = self._thinking, self._thinking.engine is not None
        if len(line) < 2:
            raise Refused("there are no moves to analyse")
        if list(thinking.reviewed) == line and (thinking.was_by_engine or not by_engine):
            then()
            return
        self._waiting = then
        self._screen.say("Analysing the game…")
        if by_engine:
            # It can do one thing at a time.
            self._screen.workers.cancel_group(self._screen, "position")
        if self._reviewing != line or by_engine:
            self._start(line, by_engine)

    def _start(self, line: list[Node], by_engine: bool) -> None:
        self._reviewing = line
        review: WorkType[None] = partial(self._review, line, by_engine)
        self._screen.run_worker(review, group="game", exclusive=True)

    async def _review(self, line: list[Node], by_engine: bool) -> None:
        screen = self._screen

        def progress(done: int) -> None:
            if self._waiting:
                screen.say(f"Analysing position {done} of {len(line)}…")

        try:
            await self._thinking.review(line, progress, by_engine)
        except PlayerFailed as failure:
            screen.say(sentence(f"the analysis stopped: {failure}"))
        else:
            self._thinking.forget_what_changed()
            screen.refresh_bindings()
            if self._waiting:
                screen.say("")
                if screen.is_active and self._thinking.reviewed:
                    self._waiting()
        self._reviewing, self._waiting = [], None

    def _open_report(self) -> None:
        record, reviewed = self._record, self._thinking.reviewed
        line, is_classic = list(reviewed), record.root.state.rules.variant.is_classic
        can_practise = is_classic and bool(self._screen.check_action("practise", ()))
        report = game_report([node.state for node in line], list(reviewed.values()))
        if len(people := human_seats(record)) < len(record.names):
            for seat in people:
                self._hand_over_mistakes(seat, to_practise=False)

        def closed(choice: Node | str | None) -> None:
            if isinstance(choice, Node):
                self._go(choice)
            elif choice:
                self._choose_player()

        self._screen.app.push_screen(ReportScreen(record, line, report, can_practise), closed)

    def _name_of(self, seat: Seat) -> str:
        return clean_name(self._record.name_of(seat))

    def _choose_player(self) -> None:
        seats = sorted(human_seats(self._record) or self._record.root.state.seating)

        def chosen(at: int | None) -> None:
            if at is not None:
                self._hand_over_mistakes(seats[at])

        if len(seats) == 1:
            chosen(0)
        else:
            names = [Content(self._name_of(seat)) for seat in seats]
            self._screen.app.push_screen(Picker("Whose mistakes?", names), chosen)

    def _hand_over_mistakes(self, seat: Seat, to_practise: bool = True) -> None:
        states = [node.state for node in self._thinking.reviewed]
        players = " v ".join(map(self._name_of, states[-1].seating))
        game = f"{players} {clean_name(self._record.date)}".strip()
        if cards := cards_from(states, list(self._thinking.reviewed.values()), seat, game):
            self._screen.post_message(MistakesFound(cards, to_practise))
        elif to_practise:
            self._screen.say(f"{self._name_of(seat)} made no clear mistake to practise.")
