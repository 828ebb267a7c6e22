"""What the study's keys and clicks do to the record."""

from collections.abc import Callable
from functools import partial

from hex_tui.engine import Cell, Colour
from hex_tui.play.words import counted
from hex_tui.records.editor import Editor
from hex_tui.records.markup import Judgement, Mark, Shape, marks_of
from hex_tui.records.tree import Action, Node, Record, Special
from hex_tui.ui.study.tools import TOOLS, Tool


class Editing:
    """`save` is called after each edit. Every method may raise a `HexError`."""

    def __init__(self, record: Record, save: Callable[[], object] = lambda: None) -> None:
        self.editor = editor = Editor(record, save)
        self.tool: Tool | None = None
        self._save, self._revision_seen = save, 0
        self._edits: dict[str, Callable[[], str | None]] = {
            "undo": editor.undo,
            "redo": editor.redo,
            "pass": partial(editor.play, Special.PASS),
            "delete": self._delete,
            "promote": editor.promote,
            "mark_good": partial(editor.toggle_judgement, Judgement.GOOD),
            "mark_bad": partial(editor.toggle_judgement, Judgement.BAD),
            "change_mover": editor.change_mover,
            "clear_board": editor.clear_board,
        }

    def apply(self, edit: str) -> str:
        """Make the edit of that name, and return what to say about it."""
        return self._edits[edit]() or ""

    def _delete(self) -> str:
        gone = sum(1 for _ in self.editor.record.current.walk())
        self.editor.delete()
        return f"Deleted {counted(gone, 'move')}; u brings back what went."

    def pick_up(self, name: str | None) -> None:
        """Picking up the tool in hand puts it down, and so does None."""
        self.tool = None if name is None or self.tool is TOOLS[name] else TOOLS[name]

    def needs_label(self, cell: Cell) -> bool:
        """Whether choosing this cell has to wait for a label's text."""
        is_labelling = self.tool is not None and self.tool.places is Shape.LABEL
        return is_labelling and cell not in marks_of(self.editor.record.current)

    def choose(self, move: Action, is_look: bool = False) -> None:
        """Play the move, or use the tool on its cell."""
        if self.tool is None or not isinstance(move, Cell):
            self.editor.play(move, is_look)
        elif isinstance(places := self.tool.places, Colour):
            self.editor.toggle_stone(move, places)
        else:
            self.editor.toggle_mark(move, None if places is Shape.LABEL else Mark(places))

    def save_draft(self, node: Node, comment: str) -> None:
        """Only to the file, so that the finished comment is still one edit to undo."""
        before, node.comment = node.comment, comment
        try:
            self._save()
        finally:
            node.comment = before

    def has_changed(self) -> bool:
        """Since this was last asked."""
        before, self._revision_seen = self._revision_seen, self.editor.revision
        return before != self._revision_seen
