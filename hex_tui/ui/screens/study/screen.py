"""Steps through a record, edits it, and shows what analysis and the library know of it."""

import asyncio
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, ClassVar

from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.message import Message

from hex_tui.ai.reports import Candidate
from hex_tui.engine import Cell, Colour, GameOver, Move
from hex_tui.play.bot import PlayerFailed
from hex_tui.play.match import Refused
from hex_tui.play.words import counted, outcome_of
from hex_tui.records.editor import Editor
from hex_tui.records.markup import Judgement, Mark, Shape, marks_of
from hex_tui.records.tree import Action, Node, Record, Special
from hex_tui.storage.files import Conflict
from hex_tui.text import clean_name, printable_lines, sentence
from hex_tui.ui.board import overlays
from hex_tui.ui.board.cell_styles import Note
from hex_tui.ui.board.layout import Needs
from hex_tui.ui.board.view import BoardView
from hex_tui.ui.board_screen import BoardScreen
from hex_tui.ui.navigation import FindGames, OpenPasted, PlayGame
from hex_tui.ui.screens.study import words
from hex_tui.ui.screens.study.coach import Coach
from hex_tui.ui.screens.study.keys import KEYS
from hex_tui.ui.screens.study.notes import Layers, notes_for
from hex_tui.ui.screens.study.prompts import Prompts
from hex_tui.ui.screens.study.thinking import Thinking
from hex_tui.ui.screens.study.tools import TOOLS, Tool
from hex_tui.ui.widgets.chart import ChanceChart
from hex_tui.ui.widgets.move_choices import MoveChoices
from hex_tui.ui.widgets.move_list import MoveList
from hex_tui.ui.widgets.panels import Panel

if TYPE_CHECKING:
    from hex_tui.ai.pool import Pool
    from hex_tui.htp.client import OutsideEngine
    from hex_tui.storage.index import GameIndex, NextMove
    from hex_tui.storage.origin import Origin
    from hex_tui.storage.study_file import StudyFile

_NEED_A_LIBRARY = {"toggle_explorer", "find_games", "add_to_library", "practise", "play_on"}
_LONGEST_COMMENT_SHOWN = 600


class StudyScreen(BoardScreen):
    """Without a `file` and an `index`, as at a club, nothing is saved and it thinks only if asked.

    `analyse` opens the report at once, and `shows_best` starts with candidates on the board.
    """

    BINDINGS: ClassVar[list[BindingType]] = KEYS

    @dataclass
    class Moved(Message):
        node: Node

    def __init__(
        self,
        record: Record,
        pool: "Pool",
        analyse: bool = False,
        *,
        file: "StudyFile | None" = None,
        origin: "Origin | None" = None,
        index: "GameIndex | None" = None,
        engine: "OutsideEngine | None" = None,
        shows_best: bool = False,
    ) -> None:
        super().__init__(BoardView(record.current.state, takes_arrows=False), Needs())
        self.record, self.file, self._origin, self._index = record, file, origin, index
        self.editor = Editor(record, file.save) if file else Editor(record)
        self._saved_at = file and file.path
        self.thinking = Thinking(pool, engine, self.redraw, self._say_engine_failed)
        # The line being followed: stepping back and forward again stays on it.
        self.line = record.current.end().path()
        self._heading, self._chart = Panel(id="heading"), ChanceChart()
        self._choices, self._moves = MoveChoices(), MoveList(is_tree=True)
        self.message_panel.add_class("clipped")
        self._shows_best, self._shows_numbers, self._shows_links = shows_best, False, False
        self._explores, self._saved_revision = False, 0
        self._explored: list[NextMove] | None = None
        self._graph: tuple[list[float | None], list[int]] = [], []
        self._pointed: Action | None = None
        self._tool: Tool | None = None
        self._saving_to_origin = asyncio.Lock()
        self._coach, self._opens_report = Coach(self, record, self.thinking, self.go), analyse
        self._prompts = Prompts(self, self.editor, file, self._edited)
        self._message = " ".join(map(sentence, record.notes))

    @property
    def node(self) -> Node:
        return self.record.current

    @property
    def has_unsaved_work(self) -> bool:
        return bool(self.file and self.file.has_failed)

    def panels(self) -> ComposeResult:
        yield from (self._heading, self._chart, self._choices, self.message_panel, self._moves)

    def on_mount(self) -> None:
        self._think()
        if self._opens_report:
            self.call_later(self.run_action, "report")
        elif self.file and len(self.line) > 2:
            self._coach.review_quietly(self.line)

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def on_unmount(self) -> None:
        self.thinking.close()
        if self.file:
            self.file.close()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "save_to_origin":
            return self._origin is not None
        if action == "put_tool_down":
            return self._tool is not None
        if parameters == ("green",):
            return Colour.GREEN in self.node.state.rules.colours
        return self._index is not None or action not in _NEED_A_LIBRARY

    def applies_now(self, action: str) -> bool:
        if self._tool:
            return action in ("choose", "put_tool_down", "change_mover", "undo", "edit", "app.help")
        if action.startswith("next_point"):
            return bool(self.thinking.points)
        if action == "undo":
            return self.editor.can_undo
        return action not in ("choose", "change_mover")

    # Showing the position

    def redraw(self) -> None:
        line, thinking = self.line, self.thinking
        red = line[-1].state.seat_of(Colour.RED)
        points = [at for at, node in enumerate(line) if node in thinking.points]
        self._graph = [thinking.chance_at(node, red) for node in line], points
        self._show_position()

    def _show_position(self) -> None:
        """A step along the line leaves its graph as it is."""
        node, line = self.node, self.line
        here, is_wide = line.index(node), self._shows_numbers or bool(node.state.rules.weights)
        self.set_needs(Needs(wide_cells=is_wide), node.state)
        self.board.is_open = not self.is_too_small
        self.board.show(node.state, self._notes())
        is_main = all(a.children[0] is b for a, b in pairwise(line[: here + 1]))
        self._heading.show(words.heading(self.record, line, is_main))
        self._chart.show(*self._graph, here)
        self._show_choices()
        self._moves.show(line, here, self._sign_of)
        self.show_message()

    def _sign_of(self, node: Node) -> str:
        point = self.thinking.points.get(node.parent) if node.parent else None
        return words.sign_of(node, point is not None and node in self.thinking.reviewed)

    def _show_choices(self) -> None:
        analysis, found = self.thinking.analysis_of(self.node), self._explored
        if self._explores:
            heading, rows = words.explorer_heading(found), words.explorer_rows(found or ())
            self._choices.show("In my games", heading, rows)
        elif analysis and not self.node.state.outcome:
            title = "The engine's moves" if self.thinking.engine else "Best moves"
            rows = words.candidate_rows(analysis, self.thinking.findings.get(self.node.state))
            self._choices.show(title, words.short_verdict(analysis), rows)
        else:
            idle = "Game over" if self.node.state.outcome else "i: the best moves"
            self._choices.show("Best moves", "Thinking…" if self._thinks else idle, {})

    def _candidates(self) -> tuple[Candidate, ...]:
        analysis = self.thinking.analysis_of(self.node)
        return analysis.candidates if analysis else ()

    @property
    def _has_narrow_cells(self) -> bool:
        return bool(self.board.drawing and self.board.drawing.geometry.scale.width < 4)

    def _notes(self) -> dict[Cell, Note]:
        layers = Layers(
            links=self._shows_links,
            numbers=self._shows_numbers,
            letters=self.app.needs_letters,
            narrow=self._has_narrow_cells,
            best=self._shows_best and not (self._tool or self._explores),
            pointed=next((c for c in self._candidates() if c.move == self._pointed), None),
            games={move: games for move, games, _ in self._explored or ()},
        )
        return notes_for(self.node, self.thinking, layers)

    def standing_message(self) -> Content | str:
        state, thinking = self.node.state, self.thinking
        if self._tool:
            return self._tool.reminder
        point, findings = thinking.points.get(self.node), thinking.findings.get(state)
        analysis = thinking.analysis_of(self.node)
        rated = thinking.first_moves.get(state, {})
        shows_map = self._shows_best and not self._explores and rated
        remarks = (
            overlays.intrusion_warning(state) if self._shows_links else "",
            words.proof(state, findings) if findings and self._shows_best else "",
            outcome_of(self.record, state) if state.outcome else "",
            point.summary if point else "",
            words.first_moves_legend(state, rated, self._has_narrow_cells) if shows_map else "",
            words.EXPLORER_LEGEND if self._explored else "",
            f"{analysis.caveat}." if analysis and analysis.rough else "",
        )
        comment = printable_lines(self.node.comment[:_LONGEST_COMMENT_SHOWN].strip())
        lines = (Content.styled(comment, "$foreground"), *map(Content, remarks))
        return Content("\n").join(filter(None, lines))

    # Moving about

    def go(self, node: Node) -> None:
        is_step = node is not self.node and node in self.line
        if node not in self.line:
            self.line = node.end().path()
        self.record.current, self._message = node, ""
        self._pointed = self._explored = None
        self.board.cursor = node.state.last_cell or self.board.cursor
        self._think()
        if is_step:
            self._show_position()
        else:
            self.redraw()
        self.post_message(self.Moved(node))

    def on_move_list_selected(self, event: MoveList.Selected) -> None:
        self.go(event.node)

    def on_chance_chart_selected(self, event: ChanceChart.Selected) -> None:
        self.go(self.line[min(event.index, len(self.line) - 1)])

    def on_move_choices_selected(self, event: MoveChoices.Selected) -> None:
        with self.reporting_errors():
            self.editor.play(event.move, is_look=self._explores)
            self._edited()

    def on_move_choices_pointed(self, event: MoveChoices.Pointed) -> None:
        self._point_at(event.move)

    @on(BoardView.Pointed)
    def _follow_cursor(self, event: BoardView.Pointed) -> None:
        has_map = self.node.state in self.thinking.first_moves
        is_marked = self._shows_best and not (self._tool or self._explores or has_map)
        self._point_at(event.cell if is_marked else None)

    def _point_at(self, move: Action | None) -> None:
        move = move if any(each.move == move for each in self._candidates()) else None
        if move != self._pointed:
            self._pointed = move
            self.board.show(self.node.state, self._notes())

    def action_next_candidate(self) -> None:
        moves: list[Action | None] = [None, *(each.move for each in self._candidates())]
        at = moves.index(self._pointed) if self._pointed in moves else 0
        move = moves[(at + 1) % len(moves)]
        if isinstance(move, Cell):
            self.board.cursor = move
        self._point_at(move)

    @on(events.Click, "#message")
    def _read_whole_comment(self) -> None:
        if self.node.comment:
            self.action_comment()

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-1)

    def on_mouse_scroll_down(self) -> None:
        self.action_step(1)

    def on_paste(self, event: events.Paste) -> None:
        self.post_message(OpenPasted(event.text))

    def action_step(self, moves: int) -> None:
        self.go(self.line[max(0, min(len(self.line) - 1, self.line.index(self.node) + moves))])

    def action_switch(self, direction: int) -> None:
        """Take the neighbouring branch: of the next move if it has several, else the last fork."""
        upcoming = self.line[: self.line.index(self.node) + 2]
        for node in [self.node, upcoming[-1], *reversed(upcoming)]:
            siblings = node.parent.children if node.parent else []
            if len(siblings) > 1:
                self.go(siblings[(siblings.index(node) + direction) % len(siblings)])
                return
        raise Refused("there are no variations here; place a stone to try one")

    def action_main_line(self) -> None:
        self.line = self.record.root.end().path()
        on_main_line = set(self.line)
        self.go(next(node for node in reversed(self.node.path()) if node in on_main_line))
        self.redraw()

    def action_next_point(self, direction: int) -> None:
        here, points = self.line.index(self.node), list(self.thinking.points.items())[::direction]
        if not points:
            raise Refused("no turning points are known; press a to analyse the game")
        later = (node for node, point in points if (point.index - here) * direction > 0)
        self.go(next(later, points[0][0]))

    def action_toggle_numbers(self) -> None:
        self._shows_numbers = not self._shows_numbers
        self.redraw()

    def action_toggle_links(self) -> None:
        self._shows_links = not self._shows_links
        self.redraw()

    # Editing

    def _edited(self) -> None:
        """After any use of the editor, which may have changed nothing but the position."""
        path, self._saved_at = self._saved_at, self.file and self.file.path
        if self.editor.revision != self._saved_revision:
            self._saved_revision, self.line = self.editor.revision, self.node.end().path()
            self.thinking.forget_what_changed()
            self.refresh_bindings()
        cursor = self.board.cursor
        self.go(self.node)
        if self._tool:
            self.board.point_at(cursor)
        elif self.file and self.file.is_copy and self.file.path != path:
            self.say("Saved in My games as a study, beside the game as it was played.")

    def play(self, move: Move) -> None:
        places = self._tool.places if self._tool else None
        if places is None or not isinstance(move, Cell):
            self.editor.play(move, is_look=self._explores)
        elif isinstance(places, Colour):
            self.editor.toggle_stone(move, places)
        elif places is not Shape.LABEL:
            self.editor.toggle_mark(move, Mark(places))
        elif move in marks_of(self.node):
            self.editor.toggle_mark(move, None)
        else:
            self._prompts.ask_for_label(move)
        self._edited()

    def action_edit(self) -> None:
        self._prompts.offer_edits()

    def action_pick_up(self, name: str) -> None:
        self._tool = None if self._tool is TOOLS[name] else TOOLS[name]
        self.refresh_bindings()
        self.go(self.node)

    def action_put_tool_down(self) -> None:
        self._tool = None
        self.refresh_bindings()
        self.go(self.node)

    def action_undo(self) -> None:
        self.editor.undo()
        self._edited()

    def action_redo(self) -> None:
        self.editor.redo()
        self._edited()

    def action_pass(self) -> None:
        self.editor.play(Special.PASS)
        self._edited()

    def action_delete(self) -> None:
        gone = sum(1 for _ in self.node.walk())
        self.editor.delete()
        self._edited()
        self.say(f"Deleted {counted(gone, 'move')}; u brings back what went.")

    def action_promote(self) -> None:
        self.editor.promote()
        self._edited()

    def action_judge(self, name: str) -> None:
        self.editor.toggle_judgement(Judgement[name])
        self._edited()

    def action_change_mover(self) -> None:
        self.editor.change_mover()
        self._edited()

    def action_clear_board(self) -> None:
        self.editor.clear_board()
        self._edited()

    def action_comment(self) -> None:
        self._prompts.ask_for_comment()

    def action_game_info(self) -> None:
        self._prompts.ask_for_game_info()

    # Analysis

    @property
    def _thinks(self) -> bool:
        is_wanted = self._shows_best or self.file is not None
        return is_wanted and not (self._tool or self.node.state.outcome)

    def _say_engine_failed(self, failure: PlayerFailed) -> None:
        self.app.call_later(self.app.show_notice, "Our analysis takes over", sentence(failure))

    @work(group="position", exclusive=True)
    async def _think(self) -> None:
        state = self.node.state
        with self.reporting_errors():
            if self._explores and self._index:
                self._explored = await asyncio.to_thread(self._index.explore, state)
                self.redraw()
            elif self._thinks:
                await self.thinking.analyse(state)

    def action_toggle_best(self) -> None:
        self._shows_best, self._explores = self._explores or not self._shows_best, False
        self.go(self.node)

    def action_solve(self) -> None:
        if not self.thinking.can_solve(self.node.state):
            raise Refused("the solver needs unfinished standard Hex, with the swap decided")
        self._shows_best, self._explores, self._tool = True, False, None
        self.go(self.node)
        self.say("Solving…")
        self._solve()

    @work(group="position", exclusive=True)
    async def _solve(self) -> None:
        with self.reporting_errors():
            await self.thinking.solve(self.node.state)
            self.say("")
            await self.thinking.analyse(self.node.state)

    def action_report(self) -> None:
        self._coach.report(self.line)

    def action_practise(self) -> None:
        self._coach.practise(self.line)

    # The library, and leaving

    def action_toggle_explorer(self) -> None:
        self._explores = not self._explores
        if self._explores:
            self._refresh_index()
        self.go(self.node)

    @work(group="library")
    async def _refresh_index(self) -> None:
        assert self._index
        with self.reporting_errors():
            has_changed = await asyncio.to_thread(self._index.refresh)
            if has_changed and self._explores:
                self._think()

    def action_find_games(self) -> None:
        self.post_message(FindGames(self.node.state))

    async def action_add_to_library(self) -> None:
        assert self._index and self.file
        is_new = self.file.path is None
        if is_new:
            is_new = bool((await asyncio.to_thread(self._index.add, [self.record.copy()])).new)
            self.file.is_copy = True
        self.say("Added to My games." if is_new else "This is in My games already.")

    @work(group="origin")
    async def action_save_to_origin(self) -> None:
        assert self.file and self._origin
        with self.reporting_errors():
            try:
                async with self._saving_to_origin:
                    await asyncio.to_thread(self._origin.save, self.record.copy())
            except Conflict as conflict:
                self.file.save()
                text = f"{sentence(conflict)} It stays as it is, and your version is in My games."
                self.app.show_notice("Both versions are kept", text)
            else:
                self.say(f"Saved to {clean_name(self._origin.file.path.name)}.")

    def action_play_on(self) -> None:
        from hex_tui.ui.dialogs.play_on import PlayOnDialog

        if self.node.state.outcome:
            raise GameOver("the game is over here; step back first")

        def play(record: Record | None) -> None:
            if record:
                self.post_message(PlayGame(record, news="Playing on, as a new game."))

        self.app.push_screen(PlayOnDialog(self.record), play)
