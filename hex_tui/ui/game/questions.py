"""The dialogs of a live game. Each opens when the view makes it due, and goes when it is not."""

from collections.abc import Callable
from typing import Any

from textual.screen import Screen

from hex_tui.engine import Concede
from hex_tui.play import words
from hex_tui.play.participant import Participant
from hex_tui.play.view import View
from hex_tui.text import sentence
from hex_tui.ui.board.screen import BoardScreen


class Questions:
    """`answered` is called when the next question may be due."""

    def __init__(self, screen: BoardScreen, me: Participant, answered: Callable[[], None]) -> None:
        self._screen, self._me, self._answered = screen, me, answered
        self._open: Screen[Any] | None = None
        self._failure = ""
        self._played_on_at: int | None = None
        me.watch_failures(self._note_failure)

    def _note_failure(self, problem: str) -> None:
        self._failure = problem

    def withdraw_if_outdated(self, before: View, view: View) -> None:
        has_changed = (before.revision, before.request) != (view.revision, view.request)
        if self._open and self._open.is_active and has_changed:
            # Popped and not dismissed, so that it gives no answer.
            self._open = None
            self._screen.app.pop_screen()

    def ask_what_is_due(self, view: View, advice: str) -> None:
        """`view` is the one on the screen, and `advice` any hint that was asked for."""
        screen, me = self._screen, self._me
        is_watching = screen.is_active and screen.focused is screen.board
        if self._open or not is_watching or view is not me.view:
            return
        if self._failure:
            text, self._failure = f"{sentence(self._failure)} The game is kept, and paused.", ""
            self._ask("No move came", text, "Try again", "Not now", me.session.retry)
        elif view.request and me.must_answer:
            text = f"{view.names[min(view.request.by)]} asks to {view.request.proposal.value}."
            yes, no = (lambda: me.answer(True)), (lambda: me.answer(False))
            self._ask("Do you agree?", text, "Agree", "Decline", yes, no)
        elif view.state.can_swap and me.my_turn and self._played_on_at != view.revision:
            from hex_tui.ui.game.swap_prompt import SwapPrompt

            self._open = SwapPrompt(view, screen.board, advice)
            screen.app.push_screen(self._open, self._swap_answered)

    def ask_to_resign(self) -> None:
        me, colour = self._me, self._me.resigning_colour()
        text = f"{words.player(me.view, colour)} gives up this game."
        self._ask("Resign?", text, "Resign", "Keep playing", lambda: me.play(Concede(colour)))

    def _ask(
        self, title: str, text: str, yes: str, no: str,
        on_yes: Callable[[], object], on_no: Callable[[], object] = lambda: None,
    ) -> None:  # fmt: skip
        from hex_tui.ui.common.dialog import Question

        def answered(agreed: bool | None) -> None:
            self._open = None
            with self._screen.reporting_errors():
                on_yes() if agreed else on_no()
            self._answered()

        self._open = Question(title, text, yes, no)
        self._screen.app.push_screen(self._open, answered)

    async def _swap_answered(self, action: str | None) -> None:
        self._open = None
        if action in (None, "name_cell"):
            self._played_on_at = self._me.view.revision
        if action:
            await self._screen.run_action(action)
        # The question comes back with the hint.
        if action != "hint" or not self._me.may_use_hints:
            self._answered()
