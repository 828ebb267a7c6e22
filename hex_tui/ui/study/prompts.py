"""The study's dialogs, each imported when it is first opened."""

from collections.abc import Callable

from textual.content import Content

from hex_tui.engine import Cell, GameOver
from hex_tui.play.options import human_seats
from hex_tui.records.editor import GameInfo
from hex_tui.records.markup import Mark, Shape
from hex_tui.records.tree import Node, Record
from hex_tui.storage.index.query import Query
from hex_tui.text import clean_name
from hex_tui.ui.board.screen import BoardScreen
from hex_tui.ui.common.dialog import Picker
from hex_tui.ui.common.navigation import MistakesFound, PlayGame
from hex_tui.ui.study import words
from hex_tui.ui.study.keys import EDITS
from hex_tui.ui.study.model import Study
from hex_tui.ui.study.tools import next_label


class Prompts:
    """`edit` makes a change and shows the result or the refusal. `go` shows a node."""

    def __init__(
        self,
        screen: BoardScreen,
        study: Study,
        edit: Callable[[Callable[[], None]], None],
        go: Callable[[Node], None],
    ) -> None:
        self._screen, self._study, self._editor = screen, study, study.editing.editor
        self._edit, self._go = edit, go
        self.by_name = {
            "edits": self._offer_edits,
            "comment": self.ask_for_comment,
            "game_info": self._ask_for_game_info,
            "play_on": self._offer_to_play_on,
        }

    def _offer_edits(self) -> None:
        screen, app = self._screen, self._screen.app
        available = {each.binding.action for each in screen.active_bindings.values()}
        offered = [each for each in EDITS if each.action in available]
        items = [words.menu_line(each.tooltip, app.get_key_display(each)) for each in offered]

        async def chosen(at: int | None) -> None:
            if at is not None:
                await screen.run_action([*(b.action for b in offered), "app.command_palette"][at])

        items.append(words.menu_line("All commands", "ctrl+p"))
        app.push_screen(Picker("Edit", items, keys=[each.key for each in offered]), chosen)

    def ask_for_label(self, cell: Cell) -> None:
        from hex_tui.ui.common.text_prompt import TextPrompt

        def label(text: str | None) -> None:
            if text:
                self._edit(lambda: self._editor.toggle_mark(cell, Mark(Shape.LABEL, text)))

        suggestion = next_label(self._editor.record.current)
        prompt = TextPrompt(f"Label for {cell}", "", words.checked_label, suggestion)
        self._screen.app.push_screen(prompt, label)

    def ask_for_comment(self) -> None:
        from hex_tui.ui.study.comment_dialog import CommentDialog

        node = self._editor.record.current

        def keep_draft(text: str) -> None:
            with self._screen.reporting_errors():
                self._study.editing.save_draft(node, text)

        def written(text: str | None) -> None:
            if text is not None:
                self._editor.record.current = node
                self._edit(lambda: self._editor.set_comment(text))

        self._screen.app.push_screen(
            CommentDialog(node.comment, keep_draft, self._screen.stage.clear_of_board),
            written,
        )

    def ask_whose_games(self, players: dict[str, int]) -> None:
        from hex_tui.ui.study.player_dialog import PlayerDialog

        explorer = self._study.explorer

        def chosen(among: Query | None) -> None:
            if among:
                explorer.among, explorer.is_on = among, True
                self._screen.refresh_bindings()
                self._go(self._study.node)

        self._screen.app.push_screen(PlayerDialog(players, explorer.among), chosen)

    def _ask_for_game_info(self) -> None:
        from hex_tui.ui.study.game_info_dialog import GameInfoDialog

        editor = self._editor

        def filled_in(info: GameInfo | None) -> None:
            self._edit(lambda: editor.set_info(info or editor.info))

        end = editor.record.root.end().state
        self._screen.app.push_screen(GameInfoDialog(editor.info, end), filled_in)

    def _offer_to_play_on(self) -> None:
        from hex_tui.ui.study.play_on_dialog import PlayOnDialog

        if self._editor.record.current.state.outcome:
            raise GameOver("the game is over here; step back first")

        def play(record: Record | None) -> None:
            if record:
                self._screen.post_message(PlayGame(record, news="Playing on, as a new game."))

        self._screen.app.push_screen(PlayOnDialog(self._editor.record), play)

    def show_report(self) -> None:
        from hex_tui.ui.study.report_screen import ReportScreen

        study, record, review = self._study, self._study.record, self._study.review
        if len(people := human_seats(record)) < len(record.names):
            for seat in people:
                self._screen.post_message(MistakesFound(review.cards_of(seat), to_practise=False))

        def closed(choice: Node | str | None) -> None:
            if isinstance(choice, Node):
                study.shows["mistakes"] = True
                self._go(choice)
            elif choice:
                self.ask_whose_mistakes()

        can_practise = study.state.rules.variant.is_classic and self._screen.check_action(
            "practise", ()
        )
        report = ReportScreen(record, list(review.analyses), review.report(), can_practise)
        self._screen.app.push_screen(report, closed)

    def ask_whose_mistakes(self) -> None:
        record = self._study.record
        seats = sorted(human_seats(record) or record.root.state.seating)
        names = [clean_name(record.name_of(seat)) for seat in seats]

        def chosen(at: int | None) -> None:
            if at is None:
                return
            if cards := self._study.review.cards_of(seats[at]):
                self._screen.post_message(MistakesFound(cards, to_practise=True))
            else:
                self._screen.say(f"{names[at]} made no clear mistake to practise.")

        if len(seats) == 1:
            chosen(0)
        else:
            colours = map(record.root.end().state.colour_of, seats)
            items = [Content(f"{name} ({colour.label})") for name, colour in zip(names, colours)]
            self._screen.app.push_screen(Picker("Whose mistakes?", items), chosen)
