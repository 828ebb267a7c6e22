"""The keys of a live game."""

from textual.binding import Binding, BindingType

from hex_tui.ui.board.explaining import EXPLAIN
from hex_tui.ui.board.screen import NAME_A_CELL
from hex_tui.ui.common.keys import FILE_KEYS, HELP, VIEW_BINDINGS
from hex_tui.ui.game.welcome import STARTS

KEYS: list[BindingType] = [
    NAME_A_CELL,
    *(Binding(key, action, show=False) for key, action, _ in STARTS),
    Binding("f", "app.claim", "Claim the game", tooltip="Claim a game that was left"),
    Binding("comma,left", "look(-1)", "Prev", tooltip="Previous move"),
    Binding("full_stop,right", "look(1)", "Next", tooltip="Next move"),
    Binding("home,less_than_sign", "look(-1000000)", show=False),
    Binding("end,greater_than_sign", "look_at_present", "Now", tooltip="Back to the game now"),
    Binding("N", "app.next_game", "Next game", tooltip="Next game that waits for you"),
    Binding("B", "app.private_board", "My board", tooltip="Private board, for lines and notes"),
    Binding("Y", "app.conditional_moves", "Plan", tooltip="Conditional moves"),
    Binding("T", "app.talk", "Chat", tooltip="Chat"),
    Binding("m", "rematch", "Rematch", tooltip="Rematch"),
    Binding("o", "play_it_out", "Play it out", tooltip="Play it out to the end"),
    Binding("u", "undo", "Undo", tooltip="Undo"),
    Binding("r", "redo", show=False, tooltip="Redo"),
    Binding("p", "pause", "Pause", tooltip="Pause or resume"),
    Binding("i", "hint", "Hint", tooltip="Hint"),
    EXPLAIN,
    Binding("b", "links", show=False, tooltip="Show bridges and edge links"),
    Binding("a", "study(True)", "Report", tooltip="Report on this game"),
    Binding("v", "study", "Study", tooltip="Study this game"),
    Binding("x", "resign", "Resign", tooltip="Resign"),
    Binding("n", "app.new_game", "New", tooltip="New game"),
    Binding("A", "app.abandon", show=False, tooltip="Offer to end with no result"),
    Binding("J", "app.rejoin", "Rejoin", tooltip="Get your seat back"),
    Binding("g", "app.my_games", show=False, tooltip="My games"),
    Binding("s", "app.save_copy", show=False, tooltip="Save a copy as SGF"),
    *FILE_KEYS,
    Binding("w", "app.link", show=False, tooltip="Copy the HexWorld link"),
    Binding("L", "app.learn", show=False, tooltip="Learn"),
    Binding("P", "app.puzzles", show=False, tooltip="Puzzles"),
    *VIEW_BINDINGS,
    Binding("escape", "app.menu", "Menu", tooltip="Menu"),
    HELP,
    Binding("q", "app.back", "Quit", tooltip="Quit"),
]
