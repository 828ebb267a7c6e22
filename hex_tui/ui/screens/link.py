"""Shows a HexWorld link. Copying fails silently in some terminals, so it can also be selected."""

from hex_tui.ui.board.layout import Box
from hex_tui.ui.screens.dialog import Notice
from hex_tui.ui.spans import Line, Span, fit


class LinkDialog(Notice):
    def __init__(self, link: str) -> None:
        super().__init__("HexWorld link", link)

    def on_mount(self) -> None:
        self.host.copy_to_clipboard(self.text)

    def _lines(self, width: int) -> list[Line]:
        # No frame: its sides would be selected with the link.
        palette, link = self.palette, self.text
        rule = [Span("─" * width, palette.muted)]
        note = Span(
            "HexWorld link, copied if your terminal allows. Or Shift-drag over it.", palette.text
        )
        parts = [[Span(link[at : at + width], palette.accent)] for at in range(0, len(link), width)]
        return [rule, fit([note], width), *parts, *self.buttons(width), rule]

    def position(self, width: int, height: int) -> Box:
        lines = min(height, len(self._lines(max(1, width))))
        return Box(0, (height - lines) // 2, width, lines)

    def draw(self) -> None:
        self.frame.show(self._lines(max(1, self.frame.box.width)))
