"""Lessons and puzzles on a live board."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from textual.timer import Timer

from hex_tui.engine import SWAP, Cell, GameState, Move
from hex_tui.learn import Attempt, Feedback, Kind, Step, lessons, puzzles
from hex_tui.play.words import board_size
from hex_tui.storage.preferences import Progress
from hex_tui.ui.board.faces import Note, Scene
from hex_tui.ui.board.layout import Needs
from hex_tui.ui.commands import Command
from hex_tui.ui.screens.board_screen import BoardScreen
from hex_tui.ui.screens.picker import Picker
from hex_tui.ui.spans import Action, Span, spread, wrap
from hex_tui.ui.widgets.canvas import Canvas

SLOWEST_FRAME, WHOLE_ANIMATION = 0.45, 3.0


@dataclass(frozen=True)
class Unit:
    id: str
    title: str
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Course:
    name: str
    units: tuple[Unit, ...]
    farewell: str


def lesson_course() -> Course:
    units = tuple(Unit(each.id, each.title, tuple(each.steps)) for each in lessons())
    return Course("lessons", units, "That was the last lesson. Try the puzzles, or the computer.")


def puzzle_course() -> Course:
    units = tuple(
        Unit(each.id, f"Level {each.level}, {board_size(each.step.state.board)}", (each.step,))
        for each in puzzles()
    )
    return Course("puzzles", units, "That was the last puzzle.")


class LessonScreen(BoardScreen):
    def __init__(self, progress: Progress, course: Course) -> None:
        super().__init__(Canvas(), Cell(0, 0))
        self.progress, self.course = progress, course
        self._frames: deque[GameState] = deque()
        self._animation: Timer | None = None
        done = progress.done(course.name)
        self._open(next((at for at, unit in enumerate(course.units) if unit.id not in done), 0))
        self.message = progress.file.problem

    def _open(self, unit: int, step: int = 0) -> None:
        self.unit_number, self.step_number = unit, step
        self.unit = self.course.units[unit]
        self.step = self.unit.steps[step]
        self.attempt, self.feedback = Attempt(self.step), ""
        state = self.attempt.state
        empty, centre = state.board.cells_in(state.empty_mask), state.board.centre
        self.cursor = min(empty, key=lambda cell: math.dist(cell, centre), default=centre)

    @property
    def state(self) -> GameState:
        return self._frames[0] if self._frames else self.attempt.state

    def needs(self) -> Needs:
        return Needs(27, 20)

    def commands(self) -> list[Command]:
        attempt, kind = self.attempt, self.step.kind
        if attempt.done:
            first = [Command(("enter", " "), self._advance, "next")]
        elif attempt.failed:
            first = [Command(("enter", " "), self._retry, "try again")]
        elif kind is Kind.FILL:
            first = [Command(("enter", " "), partial(self._play, None), "fill the board")]
        else:
            first = [Command(("y",), partial(self._play, SWAP), "swap")] * (kind is Kind.SWAP)
        is_open = not (attempt.done or attempt.failed or kind is Kind.FILL)
        return [
            *first,
            *self.cursor_commands(shown=is_open),
            Command(("i",), lambda: self._show(attempt.hint()), "hint" * is_open, "a hint"),
            Command(
                ("u", "r"),
                self._retry,
                "again" * (attempt.done and kind is not Kind.READ),
                "try again",
            ),
            Command(("n",), self._advance, help="skip ahead"),
            Command(("p",), self._go_back, help="go back"),
            Command(("g",), self._offer_list, "list", f"list the {self.course.name}"),
            *self.view_commands(),
            Command(("?", "f1"), self.show_help, "help", "this help"),
            Command(("q", "escape"), self.close, "close", "close"),
        ]

    def notes(self) -> Mapping[Cell, Note]:
        if self._frames:
            return {}
        marked = (cell for cell in self.attempt.marked if self.state.stone_at(cell) is None)
        picked = dict.fromkeys(self.attempt.picked, Note("+", urgent=True))
        return dict.fromkeys(marked, Note("*")) | picked

    def scene(self) -> Scene:
        is_passive = self.step.kind in (Kind.READ, Kind.FILL)
        return Scene(self.state, None if is_passive else self.cursor, self.hovered, self.notes())

    def draw_panel(self) -> None:
        palette, width, height = self.palette, self.panel.box.width, self.panel.box.height
        name = f"{self.course.name[:-1].title()} {self.unit_number + 1} of {len(self.course.units)}"
        steps = "•" * (self.step_number + 1) + "·" * (len(self.unit.steps) - self.step_number - 1)
        solved = self.unit.id in self.progress.done(self.course.name)
        mark = Span(steps if len(steps) > 1 else "solved" * solved, palette.accent)
        head = [
            spread([Span(name, palette.muted)], [mark], width),
            *wrap(self.unit.title, width, palette.text.strong()),
            [],
        ]
        text = wrap(self.step.text, width, palette.text)
        feedback = (
            wrap(self.feedback, width, palette.accent) if self.feedback and not self._frames else []
        )
        lines = [*head, *text, [], *feedback] if feedback else [*head, *text]
        # When room is short, the newest words matter most.
        self.panel.show(lines[max(0, len(lines) - height) :])

    def standing_message(self) -> str:
        return self.progress.file.writer.warning

    def perform(self, action: Action) -> None:
        # A key does not wait for an animation: it finds the position that was to come.
        self._stop_animation()
        super().perform(action)

    def choose(self, cell: Cell) -> None:
        if self.attempt.done or self.attempt.failed:
            self.message = "Press Enter to go on."
        else:
            self._play(cell)

    def _play(self, move: Move | None) -> None:
        self._show(self.attempt.play(move))
        if self.attempt.done:
            self._note_progress()

    def _show(self, feedback: Feedback) -> None:
        self.feedback = feedback.message
        self._frames = deque(feedback.frames[:-1])
        if self._frames:
            pause = min(SLOWEST_FRAME, WHOLE_ANIMATION / len(self._frames))
            self._animation = self.set_interval(pause, self._next_frame)

    def _next_frame(self) -> None:
        if self._frames:
            self._frames.popleft()
        if not self._frames:
            self._stop_animation()
        self.redraw()

    def _stop_animation(self) -> None:
        self._frames.clear()
        if self._animation:
            self._animation.stop()
            self._animation = None

    def _note_progress(self) -> None:
        if self.attempt.done and self.step is self.unit.steps[-1]:
            self.progress.finish(self.course.name, self.unit.id)

    def _retry(self) -> None:
        self.attempt.retry()
        self.feedback = ""

    def _advance(self) -> None:
        self._note_progress()
        if self.step is not self.unit.steps[-1]:
            self._open(self.unit_number, self.step_number + 1)
        elif self.unit is not self.course.units[-1]:
            self._open(self.unit_number + 1)
        else:
            self.message = self.course.farewell

    def _go_back(self) -> None:
        if self.step_number:
            self._open(self.unit_number, self.step_number - 1)
        else:
            self._open(max(0, self.unit_number - 1))

    def _offer_list(self) -> None:
        done = self.progress.done(self.course.name)
        items = [
            f"{number:>3} {'✓' if unit.id in done else ' '} {unit.title}"
            for number, unit in enumerate(self.course.units, 1)
        ]
        self.host.open(Picker(self.course.name.title(), items, self.unit_number, self._open))
