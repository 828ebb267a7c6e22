"""Keys that many screens bind. A tooltip names its command in the help and the command palette."""

from textual.binding import Binding

VIEW_BINDINGS = [
    Binding("ctrl+r", "read_message", show=False, tooltip="Read the whole message"),
    Binding("t", "app.next_orientation", show=False, tooltip="Turn the board"),
    Binding("c", "app.next_theme", show=False, tooltip="Next theme"),
    Binding("z", "app.next_drawing", show=False, tooltip="Next drawing"),
]
HELP = Binding("question_mark,f1", "app.help", "Help", key_display="?", tooltip="Help")
BACK = [
    Binding("escape", "app.back_or_menu", "Back", tooltip="Back, or the menu"),
    Binding("q", "app.back", show=False, tooltip="Close"),
]
