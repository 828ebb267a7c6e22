"""A key, what it does, and how the footer and the help describe it."""

from typing import NamedTuple

from hex_tui.ui.spans import Action


class Command(NamedTuple):
    """A key is a printable character or Textual's name for it. An empty `hint` hides it from
    the footer, and an empty `help` from the help. With no `run` it is only described.
    """

    keys: tuple[str, ...]
    run: Action | None
    hint: str = ""
    help: str = ""
    label: str = ""

    @property
    def key_label(self) -> str:
        return self.label or {"escape": "esc", " ": "space"}.get(self.keys[0], self.keys[0])
