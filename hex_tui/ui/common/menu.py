"""The menu that Escape opens."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.style import Style
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from hex_tui.play.options import LEVEL_WORDS
from hex_tui.ui.common.dialog import Dialog
from hex_tui.ui.common.fields import Options
from hex_tui.ui.common.panels import spread

_WIDTH = 48


class MenuEntry(NamedTuple):
    """`action` is the app's. An entry with a `level` lets it be changed, and passes it on."""

    title: str
    action: str
    detail: str = ""
    level: int | None = None


class _Entries(Options):
    async def on_click(self, event: events.Click) -> None:
        if step := event.style.meta.get("level_step"):
            event.prevent_default()
            await self.run_action(f"screen.level({step})")


class Menu(Dialog[str]):
    """Returns the chosen action. None among the entries leaves a gap."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "level(-1)", show=False),
        Binding("right,l", "level(1)", "Level", key_display="←→"),
        Binding("q", "close('leave_app')", "Quit"),
        Binding("escape", "close", "Back"),
    ]

    def __init__(self, entries: Sequence[MenuEntry | None]) -> None:
        super().__init__("Hex")
        self._entries = list(entries)
        self._levelled = next((at for at, e in enumerate(entries) if e and e.level), None)
        self._list = _Entries(compact=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "level" or self._levelled is not None

    def _prompt(self, entry: MenuEntry) -> Content:
        detail = Content.styled(entry.detail, "not bold dim")
        if entry.level:
            lower, higher = (Style.from_meta({"level_step": step}) for step in (-1, 1))
            words = f"{entry.level} · {LEVEL_WORDS[entry.level][0]}"
            detail = Content.assemble((" ◀ ", lower), f"{words:^17}", (" ▶", higher))
        width = min(_WIDTH, self.app.size.width - 6)
        detail = detail if len(entry.title) + detail.cell_length < width else Content()
        return spread(Content.styled(f" {entry.title}", "bold"), detail, width - 1)

    def body(self) -> ComposeResult:
        gaps_fit = self.app.size.height >= len(self._entries) + 4
        self._entries = [entry for entry in self._entries if entry or gaps_fit]
        self._list.add_options(
            Option(self._prompt(entry)) if entry else Option(" ", disabled=True)
            for entry in self._entries
        )
        self._list.highlighted = self._levelled or 0
        yield self._list

    def give_way(self, action: str) -> None:
        self.action_close(action)

    def action_level(self, step: int) -> None:
        at = self._levelled
        if at is not None and (entry := self._entries[at]) and entry.level:
            levels = self.app.levels
            entry = entry._replace(level=max(levels[0], min(levels[-1], entry.level + step)))
            self._entries[at], self._list.highlighted = entry, at
            self._list.replace_option_prompt_at_index(at, self._prompt(entry))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if entry := self._entries[event.option_index]:
            self.action_close(f"{entry.action}({entry.level})" if entry.level else entry.action)
