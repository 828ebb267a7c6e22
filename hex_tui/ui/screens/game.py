"""A live game. What may be done in it comes from the participant that the screen is handed."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget

from hex_tui.engine import SWAP, Cell, Concede, Move
from hex_tui.play import words
from hex_tui.play.bot import PlayerFailed
from hex_tui.play.clock import until_face_changes
from hex_tui.play.match import Refused
from hex_tui.play.participant import HINT_SECONDS, Participant
from hex_tui.play.view import Change, Proposal, View
from hex_tui.records.tree import Node, Record
from hex_tui.text import sentence
from hex_tui.ui.board.cell_styles import Emphasis, Note
from hex_tui.ui.board.geometry import Kind
from hex_tui.ui.board.layout import Needs
from hex_tui.ui.board.view import BoardView
from hex_tui.ui.board_screen import HELP, NAME_A_CELL, VIEW_BINDINGS, BoardScreen
from hex_tui.ui.navigation import OpenPasted, StudyGame
from hex_tui.ui.widgets.game_status import game_status, legend, standing_of
from hex_tui.ui.widgets.move_list import MoveList
from hex_tui.ui.widgets.panels import Panel
from hex_tui.ui.widgets.player_card import PlayerCard

if TYPE_CHECKING:
    from hex_tui.ai.pool import Pool


class GameScreen(BoardScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        NAME_A_CELL,
        Binding("f", "app.claim", "Claim the game", tooltip="Claim a game that was left"),
        Binding("comma,left", "look(-1)", "Back", tooltip="Look back a move"),
        Binding("full_stop,right", "look(1)", "On", tooltip="Look on a move"),
        Binding("home,less_than_sign", "look(-1000000)", show=False),
        Binding("end,greater_than_sign", "look(1000000)", "Now", tooltip="Back to the game now"),
        Binding("N", "app.next_game", "Next game", tooltip="Next game that waits for you"),
        Binding("T", "app.talk", "Chat", tooltip="Chat"),
        Binding("m", "rematch", "Rematch", tooltip="Rematch"),
        Binding("o", "play_it_out", "Play it out", tooltip="Play out a resigned game"),
        Binding("u", "undo", "Undo", tooltip="Undo"),
        Binding("r", "redo", show=False, tooltip="Redo"),
        Binding("p", "pause", "Pause", tooltip="Pause or resume"),
        Binding("i", "hint", "Hint", tooltip="Hint"),
        Binding("b", "links", show=False, tooltip="Show bridges and edge links"),
        Binding("a", "study(True)", "Analyse", tooltip="Analyse this game"),
        Binding("v", "study", "Review", tooltip="Review this game"),
        Binding("n", "app.new_game", "New", tooltip="New game"),
        Binding("x", "resign", "Resign", tooltip="Resign"),
        Binding("A", "app.abandon", show=False, tooltip="Abandon the game by agreement"),
        Binding("J", "app.rejoin", "Rejoin", tooltip="Get your seat back"),
        Binding("g", "app.my_games", show=False, tooltip="My games"),
        Binding("s", "app.save_copy", show=False, tooltip="Save a copy as SGF"),
        Binding("w", "app.link", show=False, tooltip="Copy the HexWorld link"),
        Binding("L", "app.learn", show=False, tooltip="Learn"),
        Binding("P", "app.puzzles", show=False, tooltip="Puzzles"),
        *VIEW_BINDINGS,
        Binding("escape", "app.menu", "Menu", tooltip="Menu"),
        HELP,
        Binding("q", "leave", "Quit", tooltip="Leave"),
    ]

    @dataclass
    class Changed(Message, bubble=False):
        view: View

    def __init__(
        self,
        me: Participant,
        pool: Callable[[], "Pool"],
        news: str = "",
        extras: Sequence[Widget] = (),
    ) -> None:
        """`extras` are further panels, which come before the list of moves."""
        # What is shown, which trails the match until each change is saved.
        self.me, self.view, self._pool = me, me.view, pool
        state = me.view.state
        needs = Needs(height=3 + 3 * len(state.seating), wide_cells=bool(state.rules.weights))
        super().__init__(BoardView(state, takes_arrows=me.has_a_say), needs)
        self._extras = extras
        # An earlier position that is shown while the game goes on.
        self._looking_at: Node | None = None
        self._cards = [PlayerCard(colour) for colour in state.rules.colours]
        self._status, self._moves = Panel(id="status"), MoveList()
        self._legend = Panel("Heavy cells", id="legend", classes="corner")
        self._legend.show(legend(me.view))
        # Unlike a message, news outlasts moves of the cursor and a quick reply.
        self._news, self._news_is_loud = news, False
        self._hint: dict[Cell, Note] = {}
        self._hint_words = self._failure = ""
        self._shows_links = False
        self._prompt: Screen[Any] | None = None
        self._played_on_at: int | None = None
        self._tick: asyncio.TimerHandle | None = None
        self._unsubscribe = me.match.subscribe(self._hear)
        if me.owns_session:
            me.session.on_failure = self._note_failure

    @property
    def record(self) -> Record:
        return self.me.match.record

    @property
    def has_unsaved_work(self) -> bool:
        return self.me.session.saver.has_failed

    def panels(self) -> ComposeResult:
        yield from (*self._cards, self.message_panel, self._legend, self._status)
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
        if self.me.owns_session and self.app.screen_stack and not self.app.screen.is_modal:
            self.me.session.pause_clocks()

    def on_resize(self) -> None:
        if self.me.owns_session and self.is_too_small:
            self.me.session.pause_clocks()
        self.call_after_refresh(self.redraw)

    def on_paste(self, event: events.Paste) -> None:
        self.post_message(OpenPasted(event.text))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        me = self.me
        match action:
            case "name_cell" | "undo" | "redo" | "resign":
                return bool(me.seats)
            case "rematch":
                return me.has_a_say and me.may_propose(Proposal.REMATCH)
            case "pause":
                return me.has_a_say and bool(self.view.clocks or self.view.paused or not me.seats)
            case "look":
                return not me.owns_session
            case "hint" | "links":
                return me.may_use_hints
            case "play_it_out":
                return me.has_a_say and me.session.computer_resigned
            case "study":
                return me.may_study
        return True

    def applies_now(self, action: str) -> bool:
        me, is_over, control = self.me, self.view.is_over, self.record.control
        match action:
            case "undo":
                return me.may_propose(Proposal.UNDO) and not self.view.called_off
            case "pause" if not me.may_propose(Proposal.PAUSE):
                return False
            case "app.claim":
                return me.may_claim
            case "app.next_game":
                return bool(me.seats and control and control.per_move)
            case "look(-1)" | "look(1)":
                return not me.seats or self._looking_at is not None
            case "look(1000000)":
                return self._looking_at is not None
            case "rematch" | "study" | "study(True)":
                return is_over
            case "choose" | "hint" | "pause" | "resign":
                return not is_over and (bool(self.me.seats) or action == "pause")
            case "app.rejoin":
                return not self.me.seats and bool(self.view.away)
        return True

    # Showing the game

    def _hear(self, view: View) -> None:
        # A change may come from another app in this process, so only post to ourselves.
        self.post_message(self.Changed(view))

    async def on_game_screen_changed(self, event: Changed) -> None:
        await self.me.session.saved()
        before, self.view, was_looking = self.view, event.view, self._looking_at
        if self.view.revision != before.revision:
            self._hint, self._hint_words = {}, ""
            self.workers.cancel_group(self, "hint")
            if self.me.seats or self._looking_at not in self.view.node.path():
                self._looking_at = None
        self._announce(before, self.view)
        with self.app.batch_update():
            self.redraw()
            if (self.view.state.outcome, self.view.called_off) != (
                before.state.outcome,
                before.called_off,
            ):
                await self._show_result()
                self.board.celebrate()
        if was_looking or self.view.change is not Change.MOVED or self.view.is_over:
            self.refresh_bindings()
        else:
            # An ordinary move changes no key, and finding that out would cost as much as the move.
            self.app.draw_now()
        self._ask_what_is_due(before)

    def _announce(self, before: View, view: View) -> None:
        seats, state = self.me.seats, view.state
        if view.change is Change.REFUSED:
            self.say("The request was declined.")
        elif view.change is Change.PRESENCE:
            if view.away != before.away and state.moves_played and not self._news_is_loud:
                back = [view.names[seat] for seat in sorted(before.away - view.away - seats)]
                self._news = f"{' and '.join(back)} is back." if back else ""
            self.say("")
        elif view.revision != before.revision:
            was_ours = before.state.seat_to_move in seats
            news = words.news(view) if view.change is not Change.UNDONE else ""
            if news or was_ours or not seats or state.outcome or view.change is Change.UNDONE:
                self._news, self._news_is_loud = news, bool(news) and view.node.action == SWAP
            self.say("")
            if view.change is Change.STARTED:
                self.board.cursor = state.board.centre
            elif self.board.scrolls and state.last_cell:
                self.board.cursor = state.last_cell
            if state.seat_to_move in seats and not was_ours and self.app.display_settings.bell:
                self.app.bell()

    def redraw(self) -> None:
        view, settings, notes = self.view, self.app.display_settings, self._hint
        shown = self._looking_at or view.node
        if self._shows_links and not view.state.outcome:
            from hex_tui.ui.board.overlays import link_notes

            notes = link_notes(view.state) | notes
        self.board.is_open = not (view.is_over or self.is_too_small or self._looking_at)
        self.board.asks_twice = settings.confirm and self.me.my_turn
        self.board.show(shown.state, {} if self._looking_at else notes)
        self._show_cards()
        self._show_status()
        line = view.node.path()
        self._moves.show(line, line.index(shown))
        self.message_panel.set_class(self._news_is_loud, "-loud")
        self.show_message()

    @on(BoardView.Pointed)
    def _follow_cursor(self, event: BoardView.Pointed) -> None:
        event.stop()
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
        """And again when the running clock next shows a different second; never while idle."""
        clocks, now = self.view.clocks, self.me.match.now()
        for card in self._cards:
            card.show(standing_of(card.colour, self.view, self.me, self.app.display_settings))
        if self._tick:
            self._tick.cancel()
        if clocks and clocks.running is not None and (left := clocks.left(now)[clocks.running]):
            # One of Textual's timers would cost more than the tick.
            wait = until_face_changes(left) + 0.002
            self._tick = asyncio.get_running_loop().call_later(wait, self._tick_clock)

    def _tick_clock(self) -> None:
        if self.is_attached and self.app.screen_stack:
            self._show_cards()

    @on(events.Mount)
    async def _show_result(self) -> None:
        await self.query("ResultCard").remove()
        self.set_class(self.view.is_over, "-over")
        if self.view.is_over:
            from hex_tui.ui.widgets.result_card import ResultCard

            offers = [
                ("o", "Play it out", "screen.play_it_out", self.check_action("play_it_out", ())),
                ("m", "Rematch", "screen.rematch", self.check_action("rematch", ())),
                ("a", "Analyse", "screen.study(True)", bool(self.view.state.outcome)),
                ("q", "Leave", "screen.leave", not self.me.owns_session),
                ("esc", "Menu", "app.menu", self.me.owns_session),
            ]
            card = ResultCard(self.view, [offer[:3] for offer in offers if offer[3]])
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
        return self._hint_words or warning or " ".join(filter(None, (self._news, self.me.notice)))

    # Questions follow from the view: one opens when it is due, and goes when it is not

    def _note_failure(self, problem: str) -> None:
        self._failure = problem

    def _ask_what_is_due(self, before: View | None = None) -> None:
        view, me = self.view, self.me
        has_changed = before and (before.revision, before.request) != (view.revision, view.request)
        if self._prompt and self._prompt.is_active and has_changed:
            # Popped and not dismissed, so that it gives no answer.
            self._prompt = None
            self.app.pop_screen()
        if (
            self._prompt
            or not self.is_active
            or view is not me.view
            or self.focused is not self.board
        ):
            return
        if self._failure:
            text, self._failure = f"{sentence(self._failure)} The game is kept, and paused.", ""
            self._ask("No move came", text, "Try again", "Not now", me.session.retry)
        elif view.request and me.must_answer:
            text = f"{view.names[min(view.request.by)]} asks to {view.request.proposal.value}."
            yes, no = (lambda: me.answer(True)), (lambda: me.answer(False))
            self._ask("Do you agree?", text, "Agree", "Decline", yes, no)
        elif view.state.can_swap and me.my_turn and self._played_on_at != view.revision:
            from hex_tui.ui.dialogs.swap import SwapPrompt

            self._prompt = SwapPrompt(view, self.board, self._hint_words)
            self.app.push_screen(self._prompt, self._swap_answered)

    def _ask(
        self, title: str, text: str, yes: str, no: str,
        on_yes: Callable[[], object], on_no: Callable[[], object] = lambda: None,
    ) -> None:  # fmt: skip
        from hex_tui.ui.dialogs.base import Question

        def answered(agreed: bool | None) -> None:
            self._prompt = None
            with self.reporting_errors():
                on_yes() if agreed else on_no()
            self._ask_what_is_due()

        self._prompt = Question(title, text, yes, no)
        self.app.push_screen(self._prompt, answered)

    async def _swap_answered(self, action: str | None) -> None:
        self._prompt = None
        if action in (None, "name_cell"):
            self._played_on_at = self.view.revision
        if action:
            await self.run_action(action)
        if action != "hint" or not self.me.may_use_hints:
            self._ask_what_is_due()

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

    def on_move_list_selected(self, event: MoveList.Selected) -> None:
        if not self.me.owns_session and event.node in self.view.node.path():
            self._look_at(event.node)

    def play(self, move: Move) -> None:
        if self._looking_at:
            raise Refused("you are looking back; End returns to the game")
        self.me.play(move, self.view.revision)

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
        colour = self.me.resigning_colour()
        text = f"{words.player(self.view, colour)} gives up this game."
        self._ask("Resign?", text, "Resign", "Keep playing", lambda: self.me.play(Concede(colour)))

    def action_study(self, analyse: bool = False) -> None:
        self.post_message(StudyGame(self.record.copy(), analyse))

    async def action_leave(self) -> None:
        await self.run_action("app.close_screen")

    def action_links(self) -> None:
        from hex_tui.ui.board.overlays import LINKS_LEGEND

        self._shows_links = not self._shows_links
        self.redraw()
        self.say(LINKS_LEGEND if self._shows_links and not self.standing_message() else "")

    def action_hint(self) -> None:
        self.me.check_hint()
        self.say("Thinking of a hint…")
        self._find_hint()

    @work(group="hint", exclusive=True)
    async def _find_hint(self) -> None:
        cursor = self.board.cursor
        try:
            analysis = await self._pool().analyse(self.view.state, HINT_SECONDS)
        except PlayerFailed as failure:
            self.say(sentence(f"no hint: {failure}"))
        else:
            if isinstance(analysis.advice, Cell):
                self._hint = {analysis.advice: Note("!", emphasis=Emphasis.BEST)}
                if self.board.cursor == cursor:
                    self.board.cursor = analysis.advice
            self._hint_words = words.hint(analysis.advice, analysis.verdict)
            self.say("")
            self.redraw()
        self._ask_what_is_due()
