"""Rules, keys and tips."""

from functools import reduce
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup
from textual.content import Content
from textual.widgets import Static, TabbedContent, TabPane, Tabs

from hex_tui.engine import Cell, GameState, Rules, new_game
from hex_tui.ui.board.view import BoardPreview
from hex_tui.ui.common.dialog import Dialog

SWAP_RULE = (
    "The swap: the second player may take the first stone and become Red. The opener then moves"
    " again as Blue."
)
MARKS = "On the board, ◆ or ( ) marks the last move, and ★ or * * the deciding chain."
ASCII_MARKS = "On the board, [ ] is the cursor, ( ) the last move and * * the deciding chain."
TIPS = (
    "Bridge: two stones that share two empty neighbours, like c3 and d4, cannot be cut. If one"
    " gap is taken, take the other. A stone on the second row reaches its side the same way.",
    "The centre lies on the most paths. Corners and edges leave you fewer choices.",
    "Block from a distance: a stone right beside your rival's is easily stepped round.",
    "Two separate ways through cannot both be stopped, so branch early.",
    "Not sure how a stone connects? Press E, and point at it.",
    "With the swap on, open with a move too weak to take and too good to lose.",
)
_COLUMN_WIDTH = 37
_WON_GAME = "c3 b3 c2 c4 d3 b2 d4 e2 d1 a4 c5"


def _won_game() -> GameState:
    return reduce(GameState.play, map(Cell.parse, _WON_GAME.split()), new_game(5, swap=False))


class HelpDialog(Dialog[str]):
    """`keys` are each a key and what it does. May return an action of the app's."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab,l", "turn(1)", "Next page"),
        Binding("shift+tab,h", "turn(-1)", show=False),
        Binding("up,k", "scroll(-1)", show=False),
        Binding("down,j", "scroll(1)", show=False),
        Binding("L", "close('learn')", "Learn"),
        Binding("question_mark,q,enter", "close", show=False),
    ]

    def __init__(
        self, rules: Rules, keys: list[tuple[str, str]], has_lessons: bool, is_newcomer: bool
    ) -> None:
        super().__init__(f"Help: {rules.variant.title}")
        self._rules, self._keys, self._has_lessons = rules, keys, has_lessons
        self._first_page = "rules" if is_newcomer else "keys"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._has_lessons or parameters != ("learn",)

    def body(self) -> ComposeResult:
        rules = list(self._rules.variant.description)
        if self._rules.swap:
            rules.append(SWAP_RULE)
        rules.append(MARKS if self.app.capabilities.can_fill else ASCII_MARKS)
        with TabbedContent(initial=self._first_page):
            with TabPane("Rules", id="rules"), HorizontalGroup():
                yield Static(Content("\n\n".join(rules)))
                if self._rules.variant.is_classic and self.app.size.width >= 76:
                    with VerticalGroup(id="won"):
                        yield BoardPreview(_won_game())
                        yield Static("Red has joined its sides and won.")
            yield TabPane("Keys", Static(self._key_table()), id="keys")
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
