"""The keys that apply now, and the names of all that a screen can do."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol, cast

from textual import actions
from textual.app import ComposeResult
from textual.binding import ActiveBinding
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer

from hex_tui.ui.common.screen import Availability, HexScreen

# In a narrow footer these stay, and the keys before them go.
_LAST_KEYS = 3


def commands_of(screen: Screen[Any]) -> Iterator[ActiveBinding]:
    """A binding's tooltip is its name in the help and in the command palette."""
    seen = set()
    for active in screen.active_bindings.values():
        if active.tooltip and active.tooltip not in seen and not active.binding.system:
            seen.add(active.tooltip)
            yield active


class _Key(Protocol):
    """The footer's own children, whose class Textual does not export."""

    action: str


class KeyFooter(Footer):
    """Leaves out what does not fit, and what the screen leaves unlisted."""

    def __init__(self) -> None:
        super().__init__(classes="footer", show_command_palette=False, compact=True)
        self._composed: list[str] | None = None
        # The actions of a rebuild that is due, and the number of screens at the time.
        self._due: tuple[list[str], int] | None = None

    def _is_listed(self, action: str) -> bool:
        screen, (_, name, parameters) = self.screen, actions.parse(action)
        if not isinstance(screen, HexScreen):
            return True
        return screen.availability(name, parameters) is not Availability.UNLISTED

    def _wanted(self) -> list[str]:
        widths: dict[str, int] = {}
        for _, binding, _, _ in self.screen.active_bindings.values():
            if binding.show and self._is_listed(binding.action):
                label = f" {self.app.get_key_display(binding)} {binding.description} "
                widths.setdefault(binding.action, len(label))
        shown, room = list(widths), self.size.width or self.app.size.width
        while shown and sum(map(widths.__getitem__, shown)) > room:
            del shown[-_LAST_KEYS - 1 if len(shown) > _LAST_KEYS else -1]
        return shown

    def compose(self) -> ComposeResult:
        wanted, self._due = self._due[0] if self._due else self._composed or [], None
        keys = [key for key in cast("Iterable[_Key]", super().compose()) if key.action in wanted]
        # A text field that has just taken the focus hides most keys, which must come back later.
        composed = {key.action for key in keys}
        self._composed = [action for action in wanted if action in composed]
        for key in keys:
            # The footer would add this class after mounting, and so style each key twice.
            yield cast(Widget, key).add_class("-compact", update=False)

    def bindings_changed(self, screen: Screen[Any]) -> None:
        # Rebuilding costs more than drawing a move, so only when there is a difference.
        is_covered = screen.focused is not None and screen.focused.has_class("footer")
        if not self.is_attached or is_covered:
            return
        # A rebuild waits on the top screen, and is lost if that closes first.
        due = self._wanted(), len(self.app.screen_stack)
        if due != self._due and (self._due or due[0] != self._composed):
            self._due = due
            super().bindings_changed(screen)

    def on_resize(self) -> None:
        self.bindings_changed(self.screen)
