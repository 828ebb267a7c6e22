"""What the club adds to the game screen: talking, and taking a seat back."""

import contextlib
from functools import partial

from hex_tui.club.club import Club
from hex_tui.club.tables.table import Table
from hex_tui.club.tables.visit import Visit
from hex_tui.engine import HexError
from hex_tui.records.hexworld import write_link
from hex_tui.ui.board.screen import BoardScreen
from hex_tui.ui.club.chat_dialog import ChatDialog
from hex_tui.ui.club.chat_entry import ChatEntry
from hex_tui.ui.club.navigation import OpenTable
from hex_tui.ui.club.next_key import watch_for_lone_n
from hex_tui.ui.club.table_chat import TableChat
from hex_tui.ui.common.display import DisplayApp
from hex_tui.ui.common.text_prompt import TextPrompt


async def talk(app: DisplayApp, club: Club, visit: Visit, in_full: bool) -> None:
    screen, send = app.screen, partial(club.chat, visit.guest, visit.say)
    if screen.is_modal:
        return
    if in_full or not (isinstance(screen, BoardScreen) and screen.query(TableChat)):
        app.push_screen(ChatDialog(visit, send))
        return
    if not screen.query(ChatEntry):
        await screen.stage.mount(entry := ChatEntry(lambda text: app.say(send(text))))
        watch_for_lone_n(entry, lambda: bool(club.tables.next_game(visit.guest, visit.table)))
    whom = " to the spectators" if visit.is_unheard_by_players else ", or /mute NAME"
    screen.query_one(ChatEntry).open(f"Say something{whom}. ↑ shows all the chat")


def rejoin(app: DisplayApp, club: Club, visit: Visit) -> None:
    """Shows a player their code, and asks a spectator for one."""

    def with_code(code: str) -> Table:
        club.tables.use_code(visit.table, visit.guest, code)
        return visit.table

    def proved(table: Table | None) -> None:
        if table:
            app.post_message(OpenTable(table))

    if visit.seats:
        text = f"Add this to your ssh -t command:\n{visit.way_back}"
        app.show_notice("If your connection drops", text)
    else:
        app.push_screen(TextPrompt("Take your seat back", "your rejoin code", with_code), proved)


def parting_words(visit: Visit) -> str:
    """For the ordinary screen, after the app has ended."""
    lines = []
    if visit.view.state.outcome:
        with contextlib.suppress(HexError):
            lines.append(write_link(visit.match.record))
    if visit.way_back:
        lines.append(f"To return, add this to ssh -t: {visit.way_back}")
    return "".join(f"{line}\n" for line in lines)
