"""Shows a HexWorld link. Copying fails silently in some terminals, so it can also be selected."""

from textual.app import ComposeResult
from textual.widgets import Static

from hex_tui.ui.common.dialog import Notice


class LinkDialog(Notice):
    """Its frame has no sides, which would be selected with the link."""

    def __init__(self, link: str) -> None:
        super().__init__("HexWorld link", link)

    def body(self) -> ComposeResult:
        yield Static("Copied, if your terminal allows. Or Shift-drag over it.", classes="about")
        yield from super().body()

    def on_mount(self) -> None:
        self.app.copy_to_clipboard(self.text)
