"""Keys, rules and tips."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static, TabbedContent, TabPane, Tabs

from hex_tui.engine import Rules
from hex_tui.ui.common.dialog import Dialog

SWAP_RULE = (
    "The swap: right after the first stone, the second player may take it. The players exchange"
    " colours, the stone stays, and the opener moves again as Blue."
)
MARKS = "On the board, ◆ or ( ) marks the last move, and ★ or * * the deciding chain."
ASCII_MARKS = "On the board, [ ] is the cursor, ( ) the last move and * * the deciding chain."
TIPS = (
    "Bridge: two stones that share two empty neighbours, like c3 and d4, cannot be cut. If one"
    " gap is taken, take the other. A stone on the second row reaches its side the same way.",
    "The centre lies on the most paths. Corners and edges leave you fewer choices.",
    "Block from a distance: a stone right beside your rival's is easily stepped round.",
    "Two separate ways through cannot both be stopped, so branch early.",
    "With the swap on, open with a move too weak to take and too good to lose.",
)
_COLUMN_WIDTH = 37


class HelpDialog(Dialog[str]):
    """`keys` are each a key and what it does. May return an action of the app's."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab,l", "turn(1)", "Next page"),
        Binding("shift+tab,h", "turn(-1)", show=False),
        Binding("up,k", "scroll(-1)", show=False),
        Binding("down,j", "scroll(1)", show=False),
        Binding("L", "close('learn')", "Lessons"),
        Binding("question_mark,q,enter", "close", show=False),
    ]

    def __init__(self, rules: Rules, keys: list[tuple[str, str]], has_lessons: bool) -> None:
        super().__init__(f"Help: {rules.variant.title}")
        self._rules, self._keys, self._has_lessons = rules, keys, has_lessons

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._has_lessons or parameters != ("learn",)

    def body(self) -> ComposeResult:
        rules = list(self._rules.variant.description)
        if self._rules.swap:
            rules.append(SWAP_RULE)
        rules.append(MARKS if self.app.capabilities.can_fill else ASCII_MARKS)
        with TabbedContent():
            yield TabPane("Keys", Static(self._key_table()))
            yield TabPane("Rules", Static(Content("\n\n".join(rules))))
            yield TabPane("Tips", Static(Content("\n\n".join(TIPS))))

    def _key_table(self) -> Content:
        across = 2 if self.app.size.width >= 2 * _COLUMN_WIDTH + 6 else 1
        entries = [
            Content.assemble((f"{key:>6} ", "bold $accent"), name).truncate(_COLUMN_WIDTH, pad=True)
            for key, name in self._keys
        ]
        rows = -(-len(entries) // across)
        return Content("\n").join(Content().join(entries[at::rows]).rstrip() for at in range(rows))

    def action_turn(self, pages: int) -> None:
        tabs = self.query_one(Tabs)
        if pages > 0:
            tabs.action_next_tab()
        else:
            tabs.action_previous_tab()
