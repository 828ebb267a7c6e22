"""A live game. What may be done in it comes from the participant that the screen is handed."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from hex_tui.engine import SWAP, Cell, Move
from hex_tui.play.bot import PlayerFailed
from hex_tui.play.clock import until_face_changes
from hex_tui.play.match import Refused
from hex_tui.play.participant import Participant
from hex_tui.play.view import Change, Proposal, View
from hex_tui.records.tree import Node, Record
from hex_tui.text import sentence
from hex_tui.ui.board.cell_styles import Emphasis, Note
from hex_tui.ui.board.explaining import ExplainingScreen
from hex_tui.ui.board.geometry import Kind
from hex_tui.ui.board.layout import Needs
from hex_tui.ui.board.legend import legend_panel
from hex_tui.ui.board.move_list import MoveList, MoveRows
from hex_tui.ui.board.view import BoardView
from hex_tui.ui.common.navigation import OpenPasted, StudyGame
from hex_tui.ui.common.panels import Lines
from hex_tui.ui.common.screen import Availability, Parameters, available
from hex_tui.ui.game.keys import KEYS
from hex_tui.ui.game.news import News
from hex_tui.ui.game.player_card import PlayerCard
from hex_tui.ui.game.questions import Questions
from hex_tui.ui.game.result_card import MENU, Offer, ResultCard
from hex_tui.ui.game.status import game_status, standing_of
from hex_tui.ui.game.welcome import welcome_panels

if TYPE_CHECKING:
    from hex_tui.ai.computer import Computer


class GameScreen(ExplainingScreen):
    BINDINGS: ClassVar[list[BindingType]] = KEYS

    @dataclass
    class Changed(Message, bubble=False):
        view: View

    def __init__(
        self,
        me: Participant,
        pool: Callable[[], "Computer"],
        news: str = "",
        extras: Sequence[Widget] = (),
        way_out: Offer = MENU,
        welcomes: bool = False,
    ) -> None:
        """`extras` are further panels, which come before the list of moves.

        `way_out` is the last button under the result. If it `welcomes`, that lasts until the
        first stone.
        """
        # What is shown, which trails the match until each change is saved.
        self.me, self.view, self._pool = me, me.view, pool
        state = me.view.state
        needs = Needs(height=3 + 3 * len(state.seating), wide_cells=bool(state.rules.weights))
        super().__init__(BoardView(state, takes_arrows=me.has_a_say), needs)
        self._extras, self._way_out = extras, way_out
        # An earlier position that is shown while the game goes on.
        self._looking_at: Node | None = None
        self._cards = [PlayerCard(colour) for colour in state.rules.colours]
        self._status, self._moves = Lines(id="status"), MoveList()
        self._legend = legend_panel(state.rules)
        self._welcome = welcome_panels() if welcomes else []
        self.set_class(welcomes, "-welcoming")
        self._news = News(news)
        self._hint: dict[Cell, Note] = {}
        self._hint_words = ""
        self._wants_links = False
        self._questions = Questions(self, me, self._ask_what_is_due)
        self._tick: asyncio.TimerHandle | None = None
        self._unsubscribe = me.match.subscribe(self._hear)

    @property
    def record(self) -> Record:
        return self.me.match.record

    @property
    def pool(self) -> "Computer":
        return self._pool()

    @property
    def _shows_links(self) -> bool:
        return self._wants_links and not self.pool.objection_to(self.view.state)

    @property
    def has_unsaved_work(self) -> bool:
        return self.me.session.saver.has_failed

    def panels(self) -> ComposeResult:
        yield from (*self._welcome, *self._cards, self.message_panel, self._legend, self._status)
        yield from (*self._extras, self._moves)

    def on_unmount(self) -> None:
        self._unsubscribe()
        if self._tick:
            self._tick.cancel()
        self.me.leave()

    def on_screen_resume(self) -> None:
        self._ask_what_is_due()

    def on_descendant_focus(self) -> None:
        # A question waits while they type.
        self._ask_what_is_due()

    def on_screen_suspend(self) -> None:
        if self.app.screen_stack and not self.app.screen.is_modal:
            self.me.look_away()

    def on_resize(self) -> None:
        if self.is_too_small:
            self.me.look_away()
        self.call_after_refresh(self.redraw)

    def on_paste(self, event: events.Paste) -> None:
        self.post_message(OpenPasted(event.text))

    def availability(self, action: str, parameters: Parameters) -> Availability:
        me, view, is_over = self.me, self.view, self.view.is_over
        is_playing = me.seats and not is_over
        match action:
            case "name_cell" | "redo":
                return available(me.seats)
            case "choose":
                return available(in_footer=is_playing)
            case "resign":
                return available(me.seats, in_footer=is_playing)
            case "undo":
                return available(me.seats, me.may_propose(Proposal.UNDO) and not view.called_off)
            case "pause":
                can_stop = me.has_a_say and (view.clocks or view.paused or not me.seats)
                return available(can_stop, me.may_propose(Proposal.PAUSE) and not is_over)
            case "rematch":
                return available(me.has_a_say and me.may_propose(Proposal.REMATCH), is_over)
            case "look":
                return available(me.may_look_back, not me.seats or self._looking_at)
            case "look_at_present":
                return available(me.may_look_back, self._looking_at)
            case "hint" | "links":
                return available(me.may_use_hints, is_playing)
            case "explain":
                return available(me.may_use_hints, is_playing and self.rules.variant.is_classic)
            case "start":
                return available(self._welcome)
            case "play_it_out":
                return available(me.has_a_say and me.session.computer_resigned)
            case "study":
                return available(me.may_study, is_over)
            case "claim":
                return available(in_footer=me.may_claim)
            case "next_game":
                control = self.record.control
                return available(in_footer=me.seats and control and control.is_correspondence)
            case "rejoin":
                return available(in_footer=not me.seats and view.away)
        return available()

    # Showing the game

    def _hear(self, view: View) -> None:
        # A change may come from another app in this process, so only post to ourselves.
        self.post_message(self.Changed(view))

    async def on_game_screen_changed(self, event: Changed) -> None:
        await self.me.session.grace.wait()
        before, self.view, was_looking = self.view, event.view, self._looking_at
        if self.view.revision != before.revision:
            self._end_welcome()
            self._hint, self._hint_words = {}, ""
            self.workers.cancel_group(self, "hint")
            self.position_changed()
            if self.me.seats or self._looking_at not in self.view.node.path():
                self._looking_at = None
        self._announce(before, self.view)
        with self.app.batch_update():
            self.redraw()
            if (self.view.state.outcome, self.view.called_off) != (
                before.state.outcome,
                before.called_off,
            ):
                await self.show_result()
                self.board.celebrate()
        # An ordinary move changes no key, and finding that out would cost as much as the move.
        if was_looking or self.view.change is not Change.MOVED or self.view.is_over:
            self.refresh_bindings()
        self._questions.withdraw_if_outdated(before, self.view)
        self._ask_what_is_due()

    def position_changed(self) -> None:
        """Called before the new position is drawn."""

    def next_steps(self) -> list[Offer]:
        """The first buttons under the result."""
        return []

    def advise(self, words: str, notes: dict[Cell, Note]) -> None:
        """It is shown from the next redraw until the next move."""
        self._hint_words, self._hint, self._message = words, notes, ""

    def _end_welcome(self) -> None:
        while self._welcome:
            self._welcome.pop().show("")
        self.set_class(False, "-welcoming")

    def _announce(self, before: View, view: View) -> None:
        seats, state = self.me.seats, view.state
        self._news.follow(before, view, seats)
        if view.change is Change.REFUSED:
            self.say("The request was declined.")
        elif view.change is Change.PRESENCE:
            self.say("")
        elif view.revision != before.revision:
            self.say("")
            if view.change is Change.STARTED:
                self.board.cursor = state.board.centre
            elif self.board.scrolls and state.last_cell:
                self.board.cursor = state.last_cell
            is_our_turn = state.seat_to_move in seats and before.state.seat_to_move not in seats
            if is_our_turn and self.app.display_settings.bell:
                self.app.bell()

    def redraw(self) -> None:
        view, settings, notes = self.view, self.app.display_settings, self._hint
        shown = self._looking_at or view.node
        if self._shows_links and not view.state.outcome:
            from hex_tui.ui.board.overlays import link_notes

            notes = link_notes(view.state) | notes
        self.keep_explaining(view.state)
        notes = notes | (self.explained_notes or {})
        if premove := self.me.premove:
            colour = view.state.colour_of(min(self.me.seats))
            notes[premove] = Note("+", colour, Emphasis.GHOST)
        self.board.is_open = not (view.is_over or self.is_too_small or self._looking_at)
        self.board.asks_twice = settings.confirm and self.me.my_turn
        self.board.show(shown.state, {} if self._looking_at else notes)
        self._show_cards()
        self._show_status()
        line = view.node.path()
        self._moves.show(line, line.index(shown))
        self.message_panel.set_class(self._news.is_loud, "-loud")
        self.show_message()

    @on(BoardView.Pointed)
    def _follow_cursor(self, event: BoardView.Pointed) -> None:
        event.stop()
        self.keep_explaining(self.view.state)
        if not self._names_cursor:
            self._show_status()

    @property
    def _names_cursor(self) -> bool:
        drawing = self.board.drawing
        return drawing is None or drawing.geometry.scale.kind is Kind.FILLED

    def _show_status(self) -> None:
        cursor = None if self._names_cursor or not self.board.is_open else self.board.cursor
        # The bordered cards say most of it, and the move list can use the place.
        if self._status.has_class("corner") != self.has_class("-roomy"):
            self._status.toggle_class("corner").refresh(layout=True)
        self._status.show(game_status(self.view, self.record, cursor, self.me.stakes))

    def _show_cards(self) -> None:
        for card in self._cards:
            card.show(standing_of(card.colour, self.view, self.me, self.app.display_settings))
        self._tick_clock()

    def _tick_clock(self) -> None:
        """And again when the running clock next shows a different second; never while idle."""
        if self._tick:
            self._tick.cancel()
        clocks, control = self.view.clocks, self.record.control
        is_shown = self.is_attached and self.app.screen_stack
        if control and clocks and clocks.running is not None and is_shown:
            left = clocks.left(self.me.match.now())[clocks.running]
            self._cards[self.view.state.colour_of(clocks.running)].tick(left, control)
            if left:
                # One of Textual's timers would cost more than the tick.
                wait = until_face_changes(control.on_face(left)) + 0.002
                self._tick = asyncio.get_running_loop().call_later(wait, self._tick_clock)

    @on(events.Mount)
    async def show_result(self) -> None:
        await self.query("ResultCard").remove()
        self.set_class(self.view.is_over, "-over")
        if self.view.is_over:
            offers = {
                Offer("o", "Play it out", "screen.play_it_out"): self.check_action(
                    "play_it_out", ()
                ),
                Offer("m", "Rematch", "screen.rematch"): self.check_action("rematch", ()),
                Offer("a", "Report", "screen.study(True)"): self.view.state.outcome,
                self._way_out: True,
            }
            buttons = [*self.next_steps(), *filter(offers.get, offers)]
            card = ResultCard(self.view, buttons, self.record.is_helped)
            await self.stage.mount(card, after=self._cards[-1])

    def standing_message(self) -> Content | str:
        view, request = self.view, self.view.request
        if self._looking_at:
            then, now = self._looking_at.state.moves_played, view.state.moves_played
            return f"Looking back at move {then} of {now}."
        if request and not self.me.must_answer:
            waiting = " and ".join(view.names[seat] for seat in sorted(request.waiting_for))
            return f"Asking {waiting} to {request.proposal.value}…"
        warning = ""
        if self._shows_links:
            from hex_tui.ui.board.overlays import intrusion_warning

            warning = intrusion_warning(view.state)
        explained = self.explained_words
        advice = self.with_reference(explained) if explained else self.as_shown(self._hint_words)
        news = " ".join(filter(None, (self._news.text, self.me.notice)))
        return advice or warning or news

    def _ask_what_is_due(self) -> None:
        self._questions.ask_what_is_due(self.view, self._hint_words)

    # Actions

    def _look_at(self, node: Node) -> None:
        self._looking_at = None if node is self.view.node else node
        self.say("")
        self.redraw()
        self.refresh_bindings()

    def action_look(self, moves: int) -> None:
        line = self.view.node.path()
        at = line.index(self._looking_at or self.view.node) + moves
        self._look_at(line[max(0, min(len(line) - 1, at))])

    def action_look_at_present(self) -> None:
        self._look_at(self.view.node)

    def on_move_rows_selected(self, event: MoveRows.Selected) -> None:
        if self.me.may_look_back and event.node in self.view.node.path():
            self._look_at(event.node)

    def play(self, move: Move) -> None:
        if self._looking_at:
            raise Refused("you are looking back; End returns to the game")
        premove = self.me.premove
        if not self.only_asks_about(move):
            self.me.play(move, self.view.revision)
        if self.me.premove != premove:
            self.redraw()

    async def action_start(self, action: str) -> None:
        await self.app.run_action(action)

    def action_swap(self) -> None:
        self.play(SWAP)

    def action_undo(self) -> None:
        self.me.undo()

    def action_redo(self) -> None:
        self.me.redo()

    def action_rematch(self) -> None:
        self.me.rematch()

    def action_pause(self) -> None:
        self.me.toggle_pause()

    def action_play_it_out(self) -> None:
        self.me.session.play_it_out()

    def action_resign(self) -> None:
        self._questions.ask_to_resign()

    def action_study(self, analyse: bool = False) -> None:
        self.post_message(StudyGame(self.record.copy(), analyse))

    def action_links(self) -> None:
        from hex_tui.ui.board.overlays import LINKS_LEGEND

        if not self._wants_links and (objection := self.pool.objection_to(self.view.state)):
            raise Refused(objection)
        self._wants_links = not self._wants_links
        self.redraw()
        self.say(LINKS_LEGEND if self._shows_links and not self.standing_message() else "")

    def action_hint(self) -> None:
        self.me.check_hint()
        self.say("Thinking of a hint…")
        self._find_hint()

    @work(group="hint", exclusive=True)
    async def _find_hint(self) -> None:
        cursor, state = self.board.cursor, self.view.state
        try:
            hint = await self.pool.hint(state)
        except PlayerFailed as failure:
            self.say(sentence(f"no hint: {failure}"))
        else:
            if isinstance(move := hint.analysis.advice, Cell):
                self._hint = {move: Note("!", emphasis=Emphasis.CANDIDATE)}
                if self.board.cursor == cursor:
                    self.board.cursor = move
            self._hint_words = hint.text
            self.say("")
            self.redraw()
        self._ask_what_is_due()
