"""A player's name, goal and clock."""

from typing import NamedTuple

from textual.content import Content
from textual.widget import Widget

from hex_tui.engine import Colour, GameState
from hex_tui.play.clock import clock_face
from hex_tui.ui.display import DisplaySettings
from hex_tui.ui.themes import text_style
from hex_tui.ui.widgets.panels import spread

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


class PlayerCard(Widget):
    """With a border it has three lines to fill, and without one two."""

    def __init__(self, colour: Colour) -> None:
        super().__init__(classes=f"panel {colour.name.lower()}")
        self.colour, self._standing = colour, Standing()

    def show(self, standing: Standing) -> None:
        if standing != self._standing:
            self._standing = standing
            self.set_class(standing.is_lit, "-lit")
            title = f"{self.colour.label}, {standing.goal}"
            if self.border_title != title:
                self.border_title = title
            self.refresh()

    def render(self) -> Content:
        name, goal, is_lit, activity, alert, seconds, score, tag = self._standing
        width, style = self.size.width, "bold" if is_lit else f"bold {text_style(self.colour)}"
        clock = Content()
        if seconds is not None:
            is_low = seconds <= _LOW_ON_TIME
            clock = Content.styled(
                clock_face(seconds), "bold $accent" if is_low else "bold" if is_lit else "$muted"
            )
        points = Content() if score is None else Content.styled(f"won {score}", "$muted")
        # A long name gives way to its tag.
        label, after = Content.styled(f"{'▶' if is_lit else ' '} {name}", style), clock or points
        if tag:
            room = max(3, width - after.cell_length - len(tag) - 2)
            label = Content.assemble(label.truncate(room, ellipsis=True), (f" {tag}", "$muted"))
        first = spread(label, after, width)
        if alert:
            second = Content.styled(f"  {self.colour.label} is {alert}", "bold $accent")
        elif self.styles.border_top[0]:
            second = Content.styled(f"  {activity}", "$accent" if is_lit else "$muted")
            second = spread(second, points if clock else Content(), width)
        else:
            text = f"{self.colour.label}, {goal}"
            indent = "  " if len(text) + 2 <= width else ""
            second = Content.styled(indent + text, "" if is_lit else "$muted")
        return Content("\n").join([first, second.truncate(width, ellipsis=True)])
