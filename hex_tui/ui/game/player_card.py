"""A player's name, goal and clock."""

import math
from typing import NamedTuple

from textual import getters
from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget

from hex_tui.engine import Colour, GameState
from hex_tui.play.clock import clock_face, periods_label
from hex_tui.records.time_control import TimeControl
from hex_tui.ui.common.display import DisplayApp, DisplaySettings
from hex_tui.ui.common.panels import line_of, spread
from hex_tui.ui.common.themes import text_style

_LOW_ON_TIME = 20


def goal_of(state: GameState, colour: Colour, settings: DisplaySettings) -> str:
    """In the directions that the screen shows."""
    shown = colour.rival if settings.turned and colour is not Colour.GREEN else colour
    if settings.flipped and state.board.cut and shown is not Colour.RED:
        shown = Colour.GREEN if shown is Colour.BLUE else Colour.BLUE
    return state.rules.variant.goal.format(state.board.course(shown))


class Standing(NamedTuple):
    name: str = ""
    goal: str = ""
    is_lit: bool = False
    # What they are doing, for a card with a line to spare; and what must be said in any case.
    activity: str = ""
    alert: str = ""
    seconds: int | None = None
    score: int | None = None
    tag: str = ""
    # Of byo-yomi.
    periods: str = ""

    def with_time(self, left: float, control: TimeControl) -> "Standing":
        seconds = math.ceil(round(control.on_face(left), 6))
        return self._replace(seconds=seconds, periods=periods_label(left, control))


def _ticked_face(old: Standing, new: Standing) -> str:
    """The new face of the clock, if nothing else has changed, nor its width or style."""
    if old.seconds is None or new.seconds is None or old._replace(seconds=new.seconds) != new:
        return ""
    face = clock_face(new.seconds)
    is_alike = (old.seconds <= _LOW_ON_TIME) == (new.seconds <= _LOW_ON_TIME)
    return face if is_alike and len(face) == len(clock_face(old.seconds)) else ""


class PlayerCard(Widget):
    """With a border it has three lines to fill, and without one two."""

    app = getters.app(DisplayApp)

    def __init__(self, colour: Colour) -> None:
        super().__init__(classes=f"panel {colour.name.lower()}")
        self.colour, self._standing = colour, Standing()

    def show(self, standing: Standing) -> None:
        before, self._standing = self._standing, standing
        if standing == before:
            return
        if face := _ticked_face(before, standing):
            self.app.refresh_text(self, self.size.width - len(face), 0, face)
        else:
            self.set_class(standing.is_lit, "-lit")
            title = f"{self.colour.label}, {standing.goal}"
            if self.border_title != title:
                self.border_title = title
            self.refresh()

    def tick(self, left: float, control: TimeControl) -> None:
        self.show(self._standing.with_time(left, control))

    def render_line(self, y: int) -> Strip:
        """Both cards change at every move, and `render` would take twice as long."""
        line = (self._heading() if y == 0 else self._detail()) if y < 2 else Content()
        return line_of(self, line)

    def _points(self) -> Content:
        score = self._standing.score
        return Content() if score is None else Content.styled(f"won {score}", "$muted")

    def _heading(self) -> Content:
        name, _, is_lit, _, _, seconds, _, tag, periods = self._standing
        width, style = self.size.width, "bold" if is_lit else f"bold {text_style(self.colour)}"
        label, after = Content.styled(f"{'▶' if is_lit else ' '} {name}", style), self._points()
        if seconds is not None:
            is_low = seconds <= _LOW_ON_TIME
            after = Content.styled(
                clock_face(seconds), "bold $accent" if is_low else "bold" if is_lit else "$muted"
            )
            after = Content.assemble((f"{periods} " if periods else "", "$muted"), after)
        # A long name gives way to its tag.
        if tag:
            room = max(3, width - after.cell_length - len(tag) - 2)
            label = Content.assemble(label.truncate(room, ellipsis=True), (f" {tag}", "$muted"))
        return spread(label, after, width)

    def _detail(self) -> Content:
        _, goal, is_lit, activity, alert, seconds, *_ = self._standing
        if alert:
            return Content.styled(f"  {self.colour.label} is {alert}", "bold $accent")
        if self.styles.border_top[0]:
            doing = Content.styled(f"  {activity}", "$accent" if is_lit else "$muted")
            return spread(doing, Content() if seconds is None else self._points(), self.size.width)
        forms = (f"{self.colour.label}, {each}" for each in (goal, goal.replace(" to ", "–")))
        text = next((each for each in forms if len(each) <= self.size.width), goal)
        indent = "  " if len(text) + 2 <= self.size.width else ""
        return Content.styled(indent + text, "" if is_lit else "$muted")
