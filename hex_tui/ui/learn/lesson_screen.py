"""Lessons and puzzles on a live board."""

import math
from collections import deque
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.timer import Timer

from hex_tui.engine import SWAP, GameState, Move
from hex_tui.learn.attempt import Attempt, Feedback
from hex_tui.learn.courses import Course
from hex_tui.learn.steps import Kind
from hex_tui.storage.preferences import Progress
from hex_tui.ui.board.cell_styles import Emphasis, Note
from hex_tui.ui.board.layout import Needs
from hex_tui.ui.board.screen import NAME_A_CELL, BoardScreen
from hex_tui.ui.board.view import BoardView
from hex_tui.ui.common.dialog import Picker
from hex_tui.ui.common.keys import BACK, HELP, VIEW_BINDINGS
from hex_tui.ui.common.panels import Panel
from hex_tui.ui.common.screen import Availability, Parameters, available

SLOWEST_FRAME, WHOLE_ANIMATION = 0.45, 3.0
_NEEDS = Needs(width=26, height=20, preferred_width=42)


class LessonScreen(BoardScreen):
    CSS_PATH = "learn.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "go_on", "Next"),
        Binding("enter,space", "try_again", "Try again"),
        Binding("enter,space", "fill", "Fill the board"),
        Binding("y", "swap", "Swap", tooltip="Swap"),
        NAME_A_CELL,
        Binding("i", "hint", "Hint", tooltip="Hint"),
        Binding("u,r", "retry", "Again", tooltip="Try again"),
        Binding("n", "advance", "Skip", tooltip="Skip ahead"),
        Binding("p", "go_back", show=False, tooltip="Go back a step"),
        Binding("g", "list", "List", tooltip="List them all"),
        *VIEW_BINDINGS,
        HELP,
        *BACK,
    ]

    def __init__(self, progress: Progress, course: Course, unit_id: str = "") -> None:
        """It opens at that unit, or else at the first that is not done."""
        self.progress, self.course = progress, course
        done = progress.done(course.name)
        wanted = (unit.id == unit_id if unit_id else unit.id not in done for unit in course.units)
        first = next((at for at, is_wanted in enumerate(wanted) if is_wanted), 0)
        super().__init__(BoardView(course.units[first].steps[0].state), _NEEDS)
        self._text, self._feedback_panel = Panel(id="lesson"), Panel(id="feedback")
        self._frames: deque[GameState] = deque()
        self._animation: Timer | None = None
        self._open(first)

    def panels(self) -> ComposeResult:
        yield from (self._text, self._feedback_panel, self.message_panel)

    def standing_message(self) -> str:
        return self.progress.file.problem

    def availability(self, action: str, parameters: Parameters) -> Availability:
        attempt, kind = self.attempt, self.step.kind
        conditions = {
            "go_on": attempt.done,
            "try_again": attempt.failed,
            "fill": kind is Kind.FILL and not attempt.done,
            "swap": kind is Kind.SWAP and self._is_open,
            "hint": self._is_open,
            "name_cell": self._is_open,
        }
        is_useful = {"retry": attempt.done and kind is not Kind.READ, "advance": not attempt.done}
        return available(conditions.get(action, True), in_footer=is_useful.get(action, True))

    @property
    def _is_open(self) -> bool:
        return not (self.attempt.done or self.attempt.failed or self.step.kind is Kind.FILL)

    def _open(self, unit: int, step: int = 0) -> None:
        self.unit_number, self.step_number = unit, step
        self.unit = self.course.units[unit]
        self.step = self.unit.steps[step]
        self.attempt, self._feedback = Attempt(self.step), ""
        state = self.attempt.state
        empty, centre = state.board.cells_in(state.empty_mask), state.board.centre
        self.board.cursor = min(empty, key=lambda cell: math.dist(cell, centre), default=centre)
        self._frames.clear()

    def redraw(self) -> None:
        attempt = self.attempt
        state, notes = self._frames[0] if self._frames else attempt.state, {}
        if not self._frames:
            marked = (cell for cell in attempt.marked if state.stone_at(cell) is None)
            notes = dict.fromkeys(marked, Note("*", emphasis=Emphasis.URGENT))
            notes |= dict.fromkeys(attempt.picked, Note("✓", emphasis=Emphasis.CANDIDATE))
        self.set_needs(_NEEDS, state)
        self.board.is_open = self._is_open and not self.is_too_small
        self.board.show(state, notes)
        # When room is short, the newest words matter most.
        is_crowded = self._feedback and self.has_class("-tiny")
        self._text.show("" if is_crowded else self._lesson_text())
        self._feedback_panel.show("" if self._frames else self._feedback)
        self._feedback_panel.set_class(attempt.done, "-right").set_class(attempt.failed, "-wrong")
        self.show_message()
        self.refresh_bindings()

    def _lesson_text(self) -> Content:
        course, steps = self.course, len(self.unit.steps)
        progress = "●" * (self.step_number + 1) + "·" * (steps - self.step_number - 1)
        solved = "✓ solved" if self.unit.id in self.progress.done(course.name) else ""
        return Content.assemble(
            (f"{course.noun} {self.unit_number + 1} of {len(course.units)}  ", "$muted"),
            (progress if steps > 1 else solved, "$accent"),
            (f"\n{self.unit.title}\n\n", "bold"),
            self.step.text,
        )

    def play(self, move: Move | None) -> None:
        self._show(self.attempt.play(move))
        self._note_progress()

    def _show(self, feedback: Feedback) -> None:
        """A key does not wait for the frames: it finds the position that was to come."""
        self._feedback, self._frames = feedback.message, deque(feedback.frames[:-1])
        if self._animation:
            self._animation.stop()
        if self._frames:
            pause = min(SLOWEST_FRAME, WHOLE_ANIMATION / len(self._frames))
            self._animation = self.set_interval(pause, self._next_frame, repeat=len(self._frames))
        self.redraw()

    def _next_frame(self) -> None:
        if self._frames:
            self._frames.popleft()
            self.redraw()

    def _note_progress(self) -> None:
        if self.attempt.done and self.step is self.unit.steps[-1]:
            self.progress.finish(self.course.name, self.unit.id)
            self.redraw()

    def _go_to(self, unit: int | None, step: int = 0) -> None:
        if unit is not None:
            self._open(unit, step)
            self.redraw()

    def action_swap(self) -> None:
        self.play(SWAP)

    def action_fill(self) -> None:
        self.play(None)

    def action_hint(self) -> None:
        self._show(self.attempt.hint())

    def action_retry(self) -> None:
        self.attempt.retry()
        self._show(Feedback(""))

    def action_advance(self) -> None:
        self._note_progress()
        if self.step is not self.unit.steps[-1]:
            self._go_to(self.unit_number, self.step_number + 1)
        elif self.unit is not self.course.units[-1]:
            self._go_to(self.unit_number + 1)
        else:
            self.say(self.course.farewell)

    # The footer names Enter by what it will do.
    action_go_on, action_try_again = action_advance, action_retry

    def action_go_back(self) -> None:
        if self.step_number:
            self._go_to(self.unit_number, self.step_number - 1)
        else:
            self._go_to(max(0, self.unit_number - 1))

    def action_list(self) -> None:
        done = self.progress.done(self.course.name)
        items = [
            Content(f"{number:>3} {'✓' if unit.id in done else ' '} {unit.title}")
            for number, unit in enumerate(self.course.units, 1)
        ]
        self.app.push_screen(Picker(self.course.name.title(), items, self.unit_number), self._go_to)
