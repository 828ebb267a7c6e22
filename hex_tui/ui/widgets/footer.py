"""The keys that apply now, and the names of all that a screen can do."""

from collections.abc import Iterator
from typing import Any

from textual.app import ComposeResult
from textual.binding import ActiveBinding
from textual.screen import Screen
from textual.widgets import Footer

# In a narrow footer these stay, and the keys before them go.
_LAST_KEYS = 3


def commands_of(screen: Screen[Any]) -> Iterator[ActiveBinding]:
    """A binding's tooltip is its name in the help and in the command palette."""
    seen = set()
    for active in screen.active_bindings.values():
        if active.tooltip and active.tooltip not in seen and not active.binding.system:
            seen.add(active.tooltip)
            yield active


class KeyFooter(Footer):
    """Leaves out what does not fit, and what the screen's `applies_now` turns down."""

    def __init__(self) -> None:
        super().__init__(classes="footer", show_command_palette=False, compact=True)
        self._actions: list[str] | None = None

    def _wanted(self) -> list[str]:
        applies_now = getattr(self.screen, "applies_now", lambda action: True)
        widths: dict[str, int] = {}
        for _, binding, _, _ in self.screen.active_bindings.values():
            if binding.show and applies_now(binding.action):
                label = f" {self.app.get_key_display(binding)} {binding.description} "
                widths.setdefault(binding.action, len(label))
        actions, room = list(widths), self.size.width or self.app.size.width
        while actions and sum(map(widths.__getitem__, actions)) > room:
            del actions[-_LAST_KEYS - 1 if len(actions) > _LAST_KEYS else -1]
        return actions

    def compose(self) -> ComposeResult:
        wanted = self._actions or ()
        return [key for key in super().compose() if getattr(key, "action", None) in wanted]

    def bindings_changed(self, screen: Screen[Any]) -> None:
        # Rebuilding costs more than drawing a move, so only when there is a difference.
        is_covered = screen.focused is not None and screen.focused.has_class("footer")
        if self.is_attached and not is_covered and (wanted := self._wanted()) != self._actions:
            self._actions = wanted
            super().bindings_changed(screen)

    def on_resize(self) -> None:
        self.bindings_changed(self.screen)
