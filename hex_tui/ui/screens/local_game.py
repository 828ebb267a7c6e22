"""The game at this keyboard."""

from functools import partial

from hex_tui.play.match import Match
from hex_tui.play.options import GameOptions, human_seats
from hex_tui.play.table import Table
from hex_tui.records.tree import Record
from hex_tui.ui.commands import Command
from hex_tui.ui.screens.dialog import Question
from hex_tui.ui.screens.game import GameScreen


class LocalGameScreen(GameScreen):
    def __init__(self, record: Record) -> None:
        super().__init__(Table(Match(record), human_seats(record)))

    def extra_commands(self) -> list[Command]:
        return [Command(("n",), self._offer_new_game, "new", "new game")]

    def _offer_new_game(self) -> None:
        from hex_tui.ui.screens.new_game import NewGameDialog

        self.host.open(NewGameDialog(GameOptions.like(self.table.match.record), self._replace_game))

    def _replace_game(self, options: GameOptions) -> None:
        start = partial(self.host.open_alone, LocalGameScreen(options.start()))
        if self.state.moves_played and not self.state.outcome:
            text = "This game is not finished."
            self.host.open(Question("Abandon it?", text, ("abandon", "keep playing"), start))
        else:
            start()
