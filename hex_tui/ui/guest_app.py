"""The app of a guest at a club. It has no action that reaches the host's files."""

import contextlib
from dataclasses import replace
from typing import ClassVar

from textual.driver import Driver

from hex_tui.club.directory import TableDirectory
from hex_tui.club.guests import Guest, GuestRefused
from hex_tui.club.table import Table, Visit
from hex_tui.engine import HexError
from hex_tui.play.options import DEFAULT_LEVEL, GameOptions, computer
from hex_tui.records.hexworld import write_link
from hex_tui.records.tree import HUMAN
from hex_tui.terminal.capabilities import Capabilities
from hex_tui.text import sentence
from hex_tui.ui.app import HexApp
from hex_tui.ui.dialogs.menu import MenuEntry
from hex_tui.ui.dialogs.new_game import NewGameDialog
from hex_tui.ui.dialogs.text_prompt import TextPrompt
from hex_tui.ui.display import DisplaySettings
from hex_tui.ui.screens.game import GameScreen
from hex_tui.ui.screens.lobby import LobbyScreen


class GuestApp(HexApp):
    """It opens at the named table, or else in the lobby, with a `notice` over it if given."""

    menu_bar: ClassVar[dict[str, str]] = {"Settings": "settings", "Help": "help"}

    def __init__(
        self,
        directory: TableDirectory,
        guest: Guest,
        table_name: str | None,
        capabilities: Capabilities,
        driver: type[Driver] | None = None,
        notice: tuple[str, str] | None = None,
    ) -> None:
        super().__init__(capabilities, DisplaySettings(), driver)
        self._directory, self._guest = directory, guest
        self._table_name, self._notice = table_name, notice
        self._visit: Visit | None = None

    def on_mount(self) -> None:
        if self._table_name:
            self._go_to(self._directory.find_or_create(self._table_name))
        else:
            self.push_screen(LobbyScreen(self._directory, self._guest))
        if self._notice:
            self.show_notice(*self._notice)

    def leave_table(self) -> None:
        """However the app ended, the others must hear that this guest has gone."""
        if self._visit:
            self._visit.leave()

    @property
    def parting_words(self) -> str:
        """For the ordinary screen, after the app has ended."""
        visit, lines = self._visit, []
        if visit and visit.view.state.outcome:
            with contextlib.suppress(HexError):
                lines.append(write_link(visit.match.record))
        if visit and visit.way_back:
            lines.append(f"To return, add this to ssh -t: {visit.way_back}")
        return "".join(f"{line}\n" for line in lines)

    @property
    def _is_at_table(self) -> bool:
        return any(isinstance(screen, GameScreen) for screen in self.screens)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "new_game":
            return not self._is_at_table
        return action not in ("screenshot", "suspend_process") and super().check_action(
            action, parameters
        )

    def places(self) -> list[MenuEntry | None]:
        if self._is_at_table:
            return [MenuEntry("Copy the link", "link"), MenuEntry("Leave the table", "back")]
        return [
            MenuEntry("Play the computer", "new_game(True)"),
            MenuEntry("Play a friend", "new_game", "open a table"),
        ]

    def _go_to(self, table: Table, to_play: bool = True) -> None:
        self._visit = table.arrive(self._guest, to_play)
        screen = GameScreen(self._visit, lambda: self._directory.pool)
        self.open_above(0 if self._table_name else 1, screen)

    def on_lobby_screen_chosen(self, event: LobbyScreen.Chosen) -> None:
        self._go_to(event.table, event.to_play)

    def action_new_game(self, against_computer: bool = False) -> None:
        directory, rival = self._directory, computer(DEFAULT_LEVEL) if against_computer else HUMAN
        options = replace(directory.default_options, controllers=(HUMAN, rival, rival))
        dialog = NewGameDialog(
            options, directory.free_name(self._guest), directory.check_can_create
        )

        def chosen(options: GameOptions | None) -> None:
            try:
                if options:
                    self._go_to(directory.create(dialog.table_name.value, options))
            except GuestRefused as refusal:
                self.say(sentence(refusal))

        self.push_screen(dialog, chosen)

    def action_rejoin(self) -> None:
        visit = self._visit
        if visit is None:
            return

        def with_code(code: str) -> Guest:
            guest = self._guest.with_code(code)
            if not visit.table.seats_of(guest):
                raise GuestRefused("that code has no seat at this table")
            return guest

        def proved(guest: Guest | None) -> None:
            if guest:
                self._guest = guest
                self._go_to(visit.table)

        if not visit.seats:
            self.push_screen(
                TextPrompt("Take your seat back", "your rejoin code", with_code), proved
            )
        elif visit.way_back:
            self.show_notice(
                "If your connection drops", f"Add this to your ssh -t command:\n{visit.way_back}"
            )
        else:
            text = f"Your seat belongs to your SSH key. Connect again and join {visit.table.name}."
            self.show_notice("If your connection drops", text)
