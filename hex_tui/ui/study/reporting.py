"""Runs the review behind the study screen, and opens the report or the practice on it."""

from collections.abc import Callable
from functools import partial

from textual.content import Content
from textual.worker import WorkType

from hex_tui.engine import Seat
from hex_tui.play.bot import PlayerFailed
from hex_tui.play.match import Refused
from hex_tui.play.options import human_seats
from hex_tui.records.tree import Node
from hex_tui.text import clean_name, sentence
from hex_tui.ui.board.screen import BoardScreen
from hex_tui.ui.common.dialog import Picker
from hex_tui.ui.common.navigation import MistakesFound
from hex_tui.ui.study.model import Study
from hex_tui.ui.study.report_screen import ReportScreen


class Reporting:
    """`go` shows a node on the `screen`."""

    def __init__(self, screen: BoardScreen, study: Study, go: Callable[[Node], None]) -> None:
        self._screen, self._study, self._go = screen, study, go
        self._reviewing: list[Node] = []
        self._waiting: Callable[[], None] | None = None

    @property
    def _line(self) -> list[Node]:
        return self._study.line.nodes[-1].played_line()

    @property
    def _is_classic(self) -> bool:
        return self._study.state.rules.variant.is_classic

    def review_quietly(self) -> None:
        self._start(self._line, by_engine=False)

    def report(self) -> None:
        self._once_reviewed(self._open_report)

    def practise(self) -> None:
        if not self._is_classic:
            raise Refused("only standard Hex is analysed well enough to practise on")
        self._once_reviewed(self._choose_player)

    def _once_reviewed(self, then: Callable[[], None]) -> None:
        line, by_engine = self._line, self._study.analyst.engine is not None
        if len(line) < 2:
            raise Refused("there are no moves to analyse")
        if self._study.review.covers(line, by_engine):
            then()
            return
        self._waiting = then
        self._screen.say("Analysing the game…")
        # The report is waited for, so it gets the cores or the engine to itself.
        self._screen.workers.cancel_group(self._screen, "position")
        if self._reviewing != line or by_engine:
            self._start(line, by_engine)

    def _start(self, line: list[Node], by_engine: bool) -> None:
        self._reviewing = line
        review: WorkType[None] = partial(self._review, line, by_engine)
        self._screen.run_worker(review, group="game", exclusive=True)

    async def _review(self, line: list[Node], by_engine: bool) -> None:
        screen, review = self._screen, self._study.review

        def progress(share: float) -> None:
            if self._waiting:
                screen.say(f"Analysing the game: {share:.0%}")

        try:
            await review.run(line, progress, by_engine)
        except PlayerFailed as failure:
            screen.say(sentence(f"the analysis stopped: {failure}"))
        else:
            screen.redraw()
            screen.refresh_bindings()
            if self._waiting:
                screen.say("")
                if screen.is_active and review.analyses:
                    self._waiting()
        self._reviewing, self._waiting = [], None

    def _open_report(self) -> None:
        record, review = self._study.record, self._study.review
        if len(people := human_seats(record)) < len(record.names):
            for seat in people:
                self._hand_over_mistakes(seat, to_practise=False)

        def closed(choice: Node | str | None) -> None:
            if isinstance(choice, Node):
                self._study.shows["mistakes"] = True
                self._go(choice)
            elif choice:
                self._choose_player()

        can_practise = self._is_classic and self._study.saving is not None
        screen = ReportScreen(record, list(review.analyses), review.report(), can_practise)
        self._screen.app.push_screen(screen, closed)

    def _name_of(self, seat: Seat) -> str:
        return clean_name(self._study.record.name_of(seat))

    def _choose_player(self) -> None:
        record = self._study.record
        seats = sorted(human_seats(record) or record.root.state.seating)

        def chosen(at: int | None) -> None:
            if at is not None:
                self._hand_over_mistakes(seats[at])

        if len(seats) == 1:
            chosen(0)
        else:
            names = [Content(self._name_of(seat)) for seat in seats]
            self._screen.app.push_screen(Picker("Whose mistakes?", names), chosen)

    def _hand_over_mistakes(self, seat: Seat, to_practise: bool = True) -> None:
        if cards := self._study.review.cards_of(seat):
            self._screen.post_message(MistakesFound(cards, to_practise))
        elif to_practise:
            self._screen.say(f"{self._name_of(seat)} made no clear mistake to practise.")
