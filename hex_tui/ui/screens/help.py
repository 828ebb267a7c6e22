"""Keys, rules and tips."""

from functools import partial

from hex_tui.engine import Rules
from hex_tui.ui.commands import Command
from hex_tui.ui.screens.dialog import Dialog
from hex_tui.ui.spans import Line, Span, column, wrap

SWAP_RULE = (
    "The swap: right after the first stone, the second player may take it. The players exchange"
    " colours, the stone stays, and the opener moves again as Blue."
)
MARKS = "On the board, [ ] is the cursor, ( ) the last move and * * the deciding chain."
TIPS = (
    "Bridge: two stones that share two empty neighbours, like c3 and d4, cannot be cut. If one"
    " gap is taken, take the other. A stone on the second row reaches its side the same way.",
    "The centre lies on the most paths. Corners and edges leave you fewer choices.",
    "Block from a distance: a stone right beside your rival's is easily stepped round.",
    "Two separate ways through cannot both be stopped, so branch early.",
    "With the swap on, open with a move too weak to take and too good to lose.",
)
PAGES = ("Keys", "Rules", "Tips")


class HelpDialog(Dialog):
    preferred_width = 80

    def __init__(self, rules: Rules, commands: list[Command]) -> None:
        super().__init__()
        self.rules = rules
        self.described = [command for command in commands if command.help]
        self.heading = f"Help: {rules.variant.title}"
        self.page = 0

    def commands(self) -> list[Command]:
        lessons = [command for command in self.described if command.keys == ("L",)]
        return [
            Command(("right", "tab", "l"), partial(self._turn, 1), "next page", label="tab"),
            Command(("left", "shift+tab", "h"), partial(self._turn, -1)),
            *(Command(("L",), self.closing(command.run), "lessons") for command in lessons),
            Command(("escape", "?", "q", "enter"), self.close, "close"),
            *self.scroll_commands(),
        ]

    def _turn(self, pages: int) -> None:
        self.page, self.first_line = (self.page + pages) % len(PAGES), 0

    def body(self, width: int) -> list[Line]:
        palette = self.palette
        tabs = [
            Span(
                f"[{name}]" if page == self.page else f" {name} ",
                palette.selected if page == self.page else palette.muted,
                partial(self._turn, page - self.page),
            )
            for page, name in enumerate(PAGES)
        ]
        rules = [*self.rules.variant.description, *[SWAP_RULE] * self.rules.swap, MARKS]
        pages = [
            [*wrap(rules[0], width, palette.text), [], *self._keys(width)],
            wrap("\n\n".join(rules), width, palette.text),
            wrap("\n\n".join(TIPS), width, palette.text),
        ]
        # Equal heights keep the tabs under the mouse as the pages turn.
        padding: list[Line] = [[]] * (min(18, max(map(len, pages))) - len(pages[self.page]))
        return [tabs, *pages[self.page], *padding]

    def _keys(self, width: int) -> list[Line]:
        across = 2 if width >= 70 else 1
        rows = -(-len(self.described) // across)
        lines: list[Line] = [[] for _ in range(rows)]
        for start in range(0, len(self.described), rows):
            commands = self.described[start : start + rows]
            pad = max(len(command.key_label) for command in commands) + 1
            for line, command in zip(lines, commands):
                line += [
                    Span(command.key_label.ljust(pad), self.palette.accent.strong()),
                    Span(column(command.help, width // across - pad - 1) + " ", self.palette.text),
                ]
        return lines
