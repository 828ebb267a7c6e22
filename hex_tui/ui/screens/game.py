"""A live game, seen from one table. It cannot tell who or what holds the other seats."""

from collections import deque
from functools import partial

from textual.timer import Timer

from hex_tui.engine import SWAP, Cell, Concede, GameState, Move, Swap, parse_move
from hex_tui.play import words
from hex_tui.play.table import Table
from hex_tui.play.view import Change, Request, View
from hex_tui.ui.board.layout import Needs
from hex_tui.ui.commands import Command
from hex_tui.ui.screens.board_screen import BoardScreen
from hex_tui.ui.screens.dialog import Dialog, Question
from hex_tui.ui.screens.swap import SwapPrompt
from hex_tui.ui.spans import Action
from hex_tui.ui.widgets.status import StatusPanel, status_needs


class GameScreen(BoardScreen):
    """Subclasses add what their surroundings offer, through `extra_commands` and `leave`."""

    leave_hint = "quit"

    def __init__(self, table: Table) -> None:
        self.status = StatusPanel()
        state = table.view.state
        super().__init__(self.status, state.last_cell or state.board.centre)
        self.table = table
        self._unseen: deque[View] = deque()
        self._news = ""
        self._prompt: Dialog | None = None
        self._prompted_for: tuple[int, Request | None] | None = None
        self._swap_offered_at: int | None = None
        self._tick: Timer | None = None
        self._unsubscribe = table.match.subscribe(self._hear)

    @property
    def state(self) -> GameState:
        return self.table.view.state

    def needs(self) -> Needs:
        return status_needs(self.state)

    def extra_commands(self) -> list[Command]:
        return []

    def leave(self) -> None:
        self.close()

    def commands(self) -> list[Command]:
        table, view = self.table, self.table.view
        over, seated = view.state.outcome is not None, bool(table.seats)
        playing = seated and not over
        can_pause = table.has_a_say and not over and (view.clocks or view.paused or not seated)
        pause = "resume" if view.paused else "pause"
        return [
            *self.cursor_commands(shown=playing),
            Command(
                ("m",), table.rematch, "rematch" * (over and table.has_a_say), "rematch, at the end"
            ),
            Command(("u",), table.undo, "undo" * seated, "undo"),
            Command(("r",), table.redo, help="redo"),
            Command(("x",), self._ask_resign, help="resign"),
            Command(("p",), table.toggle_pause, pause * bool(can_pause), "pause clocks"),
            *self.extra_commands(),
            *self.view_commands(),
            Command(("?", "f1"), self.show_help, "help", "this help"),
            Command(("q",), self.leave, self.leave_hint, self.leave_hint),
        ]

    def on_mount(self) -> None:
        self.catch_up()

    def release(self) -> None:
        super().release()
        self._unsubscribe()

    def choose(self, cell: Cell) -> None:
        self.play(cell)

    def play(self, move: Move) -> None:
        self.table.play(move)

    def enter_name(self, name: str) -> None:
        if isinstance(parse_move(name), Swap):
            self.play(SWAP)
        else:
            super().enter_name(name)

    def perform(self, action: Action) -> None:
        self._news = ""
        super().perform(action)
        if self._unseen or self.table.must_answer:
            self.catch_up()

    def uncovered(self) -> None:
        self.call_later(self.catch_up)

    def press(self, key: str) -> None:
        # A prompt that is due gets the key, however far ahead of the screen it was typed.
        was_on_top = self.on_top
        self._prompt_if_due()
        if was_on_top and not self.on_top:
            self.host.screens[-1].press(key)
        else:
            super().press(key)

    def draw_panel(self) -> None:
        pointed = self.hovered or self.cursor
        self.status.show_game(self.table, pointed, self.palette, self.host.look.turned)

    def standing_message(self) -> str:
        view = self.table.view
        if view.request and not self.table.must_answer:
            waiting = " and ".join(view.names[seat] for seat in sorted(view.request.waiting_for))
            return f"Asking {waiting} to {view.request.favour.value}…"
        return words.result(view)

    def _hear(self, view: View) -> None:
        # The change may come from another app in this process, so only post to ourselves.
        self._unseen.append(view)
        self.call_later(self._catch_up_if_behind)

    def _catch_up_if_behind(self) -> None:
        if self._unseen:
            self.catch_up()

    def catch_up(self) -> None:
        if self.released:
            return
        while self._unseen:
            self.announce(self._unseen.popleft())
        self._wind_clock()
        self.redraw()
        self._prompt_if_due()

    def announce(self, view: View) -> None:
        state = view.state
        if view.change is Change.REFUSED:
            self.message, self._swap_offered_at = "The request was declined.", None
        elif view.change is Change.UNDONE:
            self.message = ""
        elif view.change is Change.STARTED:
            self.cursor = state.board.centre
            self.message = f"Rematch: {view.names[state.seating[0]]} opens. {words.score(view)}"
        elif state.outcome and view.change is not Change.PRESENCE:
            self.message = ""
        elif view.change in (Change.MOVED, Change.REDONE):
            news = words.swap_news(view) if view.node.action == SWAP else words.departures(view)
            # News outlasts a quick reply by the next player; a complaint does not.
            if news or self.message != self._news:
                self.message = self._news = news
        layout = self.arrangement
        scrolls = layout and layout.board[2:] != (layout.geometry.width, layout.geometry.height)
        if scrolls and view.change is Change.MOVED and state.last_cell:
            self.cursor = state.last_cell

    def _wind_clock(self) -> None:
        """Wake when the running clock next shows a different second, and never while idle."""
        if self._tick:
            self._tick.stop()
            self._tick = None
        clocks = self.table.view.clocks
        if clocks and clocks.running is not None:
            left = clocks.left(self.table.match.now())[clocks.running]
            self._tick = self.set_timer(left % 1 + 0.002, self._on_tick)

    def _on_tick(self) -> None:
        self._tick = None
        self.table.match.check_clock()
        self.catch_up()

    def _prompt_if_due(self) -> None:
        """Prompts follow from the view: one opens when it is due, and goes when it is not."""
        table, view = self.table, self.table.view
        question = (view.revision, view.request if table.must_answer else None)
        if self._prompt and not self._prompt.released and self._prompted_for != question:
            if isinstance(self._prompt, SwapPrompt):
                self._swap_offered_at = None
            self._prompt.withdraw()
        if not self.on_top or self.typed is not None:
            return
        if view.request and table.must_answer:
            self._prompt = self._consent_prompt(view.request)
        elif view.state.can_swap and table.my_turn and self._swap_offered_at != view.revision:
            self._swap_offered_at = view.revision
            self._prompt = SwapPrompt(self)
        else:
            return
        self._prompted_for = question
        self.host.open(self._prompt)

    def _consent_prompt(self, request: Request) -> Question:
        asker = self.table.view.names[min(request.by)]
        yes, no = partial(self.table.answer, True), partial(self.table.answer, False)
        text = f"{asker} asks to {request.favour.value}."
        return Question("Do you agree?", text, ("agree", "decline"), yes, no)

    def _ask_resign(self) -> None:
        colour = self.table.resigning_colour()
        text = f"{words.player(self.table.view, colour)} gives up this game."
        resign = partial(self.play, Concede(colour))
        self.host.open(Question("Resign?", text, ("resign", "keep playing"), resign))
