"""The edits that need a dialog, and the menu of all edits."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from hex_tui.engine import Cell
from hex_tui.records.editor import Editor, GameInfo
from hex_tui.records.markup import Mark, Shape
from hex_tui.ui.board_screen import BoardScreen
from hex_tui.ui.dialogs.base import Picker
from hex_tui.ui.screens.study import words
from hex_tui.ui.screens.study.keys import EDITS
from hex_tui.ui.screens.study.tools import next_label

if TYPE_CHECKING:
    from hex_tui.storage.study_file import StudyFile


class Prompts:
    """`edited` is called once an answer has gone to the `editor`."""

    def __init__(
        self,
        screen: BoardScreen,
        editor: Editor,
        file: "StudyFile | None",
        edited: Callable[[], None],
    ) -> None:
        self._screen, self._editor, self._file, self._edited = screen, editor, file, edited

    def offer_edits(self) -> None:
        screen, app = self._screen, self._screen.app
        available = {each.binding.action for each in screen.active_bindings.values()}
        offered = [each for each in EDITS if each.action in available]
        items = [words.menu_line(each.tooltip, app.get_key_display(each)) for each in offered]

        async def chosen(at: int | None) -> None:
            if at is not None:
                await screen.run_action([*(b.action for b in offered), "app.command_palette"][at])

        items.append(words.menu_line("All commands", "ctrl+p"))
        app.push_screen(Picker("Edit", items), chosen)

    def ask_for_label(self, cell: Cell) -> None:
        from hex_tui.ui.dialogs.text_prompt import TextPrompt

        def label(text: str | None) -> None:
            if text:
                with self._screen.reporting_errors():
                    self._editor.toggle_mark(cell, Mark(Shape.LABEL, text))
                    self._edited()

        suggestion = next_label(self._editor.record.current)
        prompt = TextPrompt(f"Label for {cell}", "", words.checked_label, suggestion)
        self._screen.app.push_screen(prompt, label)

    def ask_for_comment(self) -> None:
        from hex_tui.ui.dialogs.comment import CommentDialog

        node = self._editor.record.current

        def keep_draft(text: str) -> None:
            # Only on disk: the whole comment is then one edit to undo.
            if self._file:
                comment, node.comment = node.comment, text
                with self._screen.reporting_errors():
                    self._file.save()
                node.comment = comment

        def written(text: str | None) -> None:
            if text is not None:
                self._editor.record.current = node
                with self._screen.reporting_errors():
                    self._editor.set_comment(text)
                    self._edited()

        title = f"Comment on move {node.state.moves_played}"
        self._screen.app.push_screen(CommentDialog(title, node.comment, keep_draft), written)

    def ask_for_game_info(self) -> None:
        from hex_tui.ui.dialogs.game_info import GameInfoDialog

        editor = self._editor

        def filled_in(info: GameInfo | None) -> None:
            with self._screen.reporting_errors():
                editor.set_info(info or editor.info)
                self._edited()

        end = editor.record.root.end().state
        self._screen.app.push_screen(GameInfoDialog(editor.info, end), filled_in)
