"""The study screen's keys. A tooltip names its command in the help, the palette and the menu."""

from textual.binding import Binding, BindingType

from hex_tui.ui.board_screen import BACK, HELP, NAME_A_CELL, VIEW_BINDINGS
from hex_tui.ui.screens.study.tools import TOOLS


def _key(keys: str, action: str, name: str, footer: str = "", shown_as: str = "") -> Binding:
    return Binding(keys, action, footer, bool(footer), shown_as or None, tooltip=name)


_MOVING = [
    _key("left,comma", "step(-1)", "Step back", "Prev"),
    _key("right,full_stop", "step(1)", "Step on", "Next"),
    _key("pageup", "step(-10)", ""),
    _key("pagedown", "step(10)", ""),
    _key("less_than_sign,home", "step(-1000000)", "Go to the start"),
    _key("greater_than_sign,end", "step(1000000)", "Go to the end"),
    _key("down", "switch(1)", "Switch variation", shown_as="↑↓"),
    _key("up", "switch(-1)", ""),
    _key("m", "main_line", "Back to the main line"),
    NAME_A_CELL,
]
_ANALYSING = [
    _key("a", "report", "Report on the game", "Report"),
    _key("i", "toggle_best", "Best moves on the board", "Best"),
    _key("right_square_bracket", "next_point(1)", "Next turning point", "Mistake"),
    _key("left_square_bracket", "next_point(-1)", "Last turning point"),
    _key("o", "toggle_explorer", "Opening explorer", "Openings"),
    _key("tab", "next_candidate", "Show the next best line"),
    _key("V", "solve", "Solve this position"),
    _key("f", "practise", "Find a better move"),
    _key("F", "find_games", "Games with this position"),
    _key("p", "play_on", "Play on from here", "Play on"),
    _key("number_sign", "toggle_numbers", "Move numbers"),
    _key("b", "toggle_links", "Show bridges and edge links"),
]
EDITS = [
    _key("C", "comment", "Read or write the comment"),
    _key("exclamation_mark", "judge('GOOD')", "Mark the move good"),
    _key("X", "judge('BAD')", "Mark the move bad"),
    _key("M", "promote", "Make this the main line"),
    _key("d,delete", "delete", "Delete from this move on", shown_as="d"),
    _key("P", "pass", "Pass"),
    *(_key(tool.key, f"pick_up({name!r})", tool.title) for name, tool in TOOLS.items()),
    _key("T", "change_mover", "Change who moves", "Mover"),
    _key("K", "clear_board", "Clear the board"),
    _key("I", "game_info", "Players, date and result"),
    _key("u", "undo", "Undo", "Undo"),
    _key("r", "redo", "Redo"),
    _key("S,ctrl+s", "save_to_origin", "Save to the opened file", shown_as="S"),
    _key("plus", "add_to_library", "Add to My games"),
]
KEYS: list[BindingType] = [
    *_MOVING,
    *_ANALYSING,
    *EDITS,
    _key("n", "app.new_study", "Study an empty board"),
    _key("g", "app.my_games", "My games"),
    _key("s", "app.save_copy", "Save a copy as SGF"),
    _key("w", "app.link", "Copy the HexWorld link"),
    *VIEW_BINDINGS,
    _key("e", "edit", "All the edits", "Edit"),
    HELP,
    _key("escape", "put_tool_down", "Stop placing", "Done"),
    *BACK,
]
