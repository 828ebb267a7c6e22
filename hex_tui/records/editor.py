"""Edits to a record, each of which can be undone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from hex_tui.engine import Cell, Colour, Concede, GameOver, GameState, HexError, Move, editing
from hex_tui.records import markup
from hex_tui.records.errors import TooLarge
from hex_tui.records.limits import MOST_NODES, TOO_MANY_NODES
from hex_tui.records.markup import Judgement, Mark
from hex_tui.records.sgf_grammar import escape, unescape
from hex_tui.records.tree import Node, Record, Setup, Special


class CannotEdit(HexError):
    pass


class GameInfo(NamedTuple):
    """`names` are by seat. `concession` ends a main line that the stones do not decide."""

    names: tuple[str, ...]
    event: str
    date: str
    concession: Concede | None


class _Snapshot(NamedTuple):
    """The record's own fields, and a shallow copy of each node that an edit touches."""

    nodes: dict[Node, Node]
    current: Node
    # Where the record stood on the other side of the edit.
    other_side: Node
    names: tuple[str, ...]
    date: str


def _shallow_copy(node: Node) -> Node:
    return replace(node, children=list(node.children), extra=dict(node.extra))


def _bare_board(state: GameState) -> GameState:
    """A position that was set up has no first stone to swap."""
    state = editing.with_stones(state, dict.fromkeys(state.board.cells))
    return replace(state, rules=replace(state.rules, swap=False), to_move=Colour.RED)


class Editor:
    """Edits act at `record.current`, and raise a `HexError` without changing anything.

    `revision` grows with every change. `save` is called after each, and refuses it by raising.
    """

    def __init__(self, record: Record, save: Callable[[], object] = lambda: None) -> None:
        self.record, self.revision = record, 0
        self._save, self._has_saved = save, False
        self._done: list[_Snapshot] = []
        self._undone: list[_Snapshot] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    def undo(self) -> None:
        if not self._done:
            raise CannotEdit("there is no edit to undo")
        self._undone.append(self._restore(self._done.pop()))
        self._save_again()

    def redo(self) -> None:
        if not self._undone:
            raise CannotEdit("there is no edit to redo")
        self._done.append(self._restore(self._undone.pop()))
        self._save_again()

    def _save_again(self) -> None:
        if self._has_saved:
            self._save()

    def play(self, move: Move | Special, is_look: bool = False) -> None:
        """Follow the move if the tree has it, and add it as a variation if not.

        A move that `is_look`, such as one from the explorer, is saved only with a later edit.
        """
        node = self.record.current
        mover = node.state.to_move
        known = next((c for c in node.children if (c.action, c.colour) == (move, mover)), None)
        if known:
            self.record.current = known
        elif mover is None:
            raise GameOver("the game is over here; step back first")
        else:
            with self._edit(node, is_look=is_look):
                if isinstance(move, Special):
                    self.record.current = node.add(mover, move)
                else:
                    self.record.current = node.play(move)

    def delete(self) -> None:
        """The current move and all that follows it."""
        node = self.record.current
        if node.parent is None:
            raise CannotEdit("step to the first move that should go")
        with self._edit_main_line(node.parent):
            node.parent.children.remove(node)
            self.record.current = node.parent

    def promote(self) -> None:
        node = self.record.current
        forks = [n.parent for n in node.path() if n.parent and n.parent.children[0] is not n]
        if not forks:
            raise CannotEdit("this is the main line already")
        with self._edit_main_line(*forks):
            node.make_main_line()

    def set_comment(self, text: str) -> None:
        if text != self.record.current.comment:
            with self._edit(self.record.current):
                self.record.current.comment = text

    def toggle_judgement(self, judgement: Judgement) -> None:
        node = self.record.current
        if node.action is None:
            raise CannotEdit("there is no move here to mark")
        with self._edit(node):
            is_new = markup.judgement_of(node) is not judgement
            markup.set_judgement(node, judgement if is_new else None)

    def toggle_mark(self, cell: Cell, mark: Mark | None) -> None:
        node = self.record.current
        with self._edit(node):
            markup.set_mark(node, cell, None if markup.marks_of(node).get(cell) == mark else mark)

    def toggle_stone(self, cell: Cell, colour: Colour) -> None:
        is_there = self.record.current.state.stone_at(cell) is colour
        self._set_up({cell: None if is_there else colour})

    def clear_board(self) -> None:
        self._set_up(dict.fromkeys(self.record.current.state.board.cells))

    def change_mover(self) -> None:
        state = self.record.current.state
        if state.to_move is None:
            raise GameOver("the game is over here, so nobody moves")
        left = [colour for colour in state.rules.colours if colour not in state.out]
        self._set_up({}, left[(left.index(state.to_move) + 1) % len(left)])

    @property
    def info(self) -> GameInfo:
        record, last = self.record, self.record.root.end().action
        event = unescape(record.root.extra.get("EV", [""])[0])
        concession = last if isinstance(last, Concede) else None
        return GameInfo(record.names, event, record.date, concession)

    def set_info(self, info: GameInfo) -> None:
        record, old, end = self.record, self.info, self.record.root.end()
        if info == old:
            return
        last = end.parent if end.parent and old.concession else end
        with self._edit(record.root, last):
            if info.concession != old.concession:
                self._set_ending(last, info.concession)
            record.names, record.date = info.names, info.date
            record.root.extra.pop("EV", None)
            if info.event:
                record.root.extra["EV"] = [escape(info.event)]

    def _set_ending(self, last: Node, concession: Concede | None) -> None:
        """`last` is the main line's last node before any concession."""
        if concession is None and len(last.children) > 1:
            raise CannotEdit("variations follow the last move; promote one instead")
        old, others = last.children[:1], last.children[1:]
        new = [last.add(concession.colour, concession)] if concession else []
        for replaced, node in zip(old, new):
            node.comment, node.extra = replaced.comment, dict(replaced.extra)
        last.children = new + others
        self.record.root.extra.pop("RE", None)
        if self.record.current in old:
            self.record.current = last.end()

    def _set_up(self, changes: dict[Cell, Colour | None], turn: Colour | None = None) -> None:
        """In the current node if nothing depends on it, and else in a new one."""
        node = self.record.current
        is_open = node.action is None and not node.children
        old = (node.setup if is_open else None) or Setup()
        if not is_open:
            base = node.state
        else:
            base = node.parent.state if node.parent else _bare_board(node.state)
        stones = sorted((dict(old.changes) | changes).items())
        setup = Setup(
            tuple((cell, stone) for cell, stone in stones if base.stone_at(cell) is not stone),
            old.turn if turn is None else turn,
        )
        state = setup.apply(base)
        with self._edit_main_line(node):
            if not is_open:
                node = self.record.current = node.add(None, None)
            node.setup, node.state = None if setup == Setup() else setup, state

    @contextmanager
    def _edit(self, *nodes: Node, is_look: bool = False) -> Iterator[None]:
        before, revision = self._snapshot(*nodes), self.revision
        try:
            yield
            if sum(1 for _ in self.record.root.walk()) > MOST_NODES:
                raise TooLarge(TOO_MANY_NODES)
            if not is_look:
                self._save()
                self._has_saved = True
        except HexError:
            self._restore(before)
            self.revision = revision
            raise
        self._done.append(before._replace(other_side=self.record.current))
        self._undone.clear()
        self.revision += 1

    @contextmanager
    def _edit_main_line(self, *nodes: Node) -> Iterator[None]:
        """A stated result must not outlive the line that it was stated for."""
        root = self.record.root
        end = root.end().state
        with self._edit(root, *nodes):
            yield
            if root.end().state is not end:
                root.extra.pop("RE", None)

    def _snapshot(self, *nodes: Node) -> _Snapshot:
        record, copies = self.record, {node: _shallow_copy(node) for node in nodes}
        return _Snapshot(copies, record.current, record.current, record.names, record.date)

    def _restore(self, snapshot: _Snapshot) -> _Snapshot:
        """Returns what it replaced."""
        record, replaced = self.record, self._snapshot(*snapshot.nodes)
        for node, copy in snapshot.nodes.items():
            node.state, node.setup, node.comment = copy.state, copy.setup, copy.comment
            node.children, node.extra = copy.children, copy.extra
        record.current, record.names, record.date = snapshot.current, snapshot.names, snapshot.date
        self.revision += 1
        return replaced._replace(current=snapshot.other_side, other_side=snapshot.current)
