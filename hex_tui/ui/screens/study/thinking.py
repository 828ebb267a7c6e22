"""What is known about the positions under study, and the jobs that find it out."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from hex_tui.ai.reports import (
    Analysis,
    Candidate,
    TurningPoint,
    caveat_for,
    is_opening,
    turning_points,
)
from hex_tui.engine import Cell, GameState, Seat
from hex_tui.play.bot import PlayerFailed
from hex_tui.records.tree import Node

if TYPE_CHECKING:
    from hex_tui.ai.pool import Pool
    from hex_tui.htp.client import OutsideEngine
    from hex_tui.solver import Findings

LIVE_SECONDS, SOLVING_SECONDS, ENGINE_SECONDS_A_MOVE = 10.0, 60.0, 0.5
# Someone who steps on within this time wants no analysis of the positions on the way.
_PAUSE_SECONDS = 0.15
# Up to this size the winning cells are proved without being asked for.
_SMALL_BOARD_CELLS = 49
_MOST_CANDIDATES, _MOST_REMEMBERED = 8, 5000


def _best_first_moves(state: GameState, rated: dict[Cell, Candidate]) -> Analysis:
    assert state.to_move is not None
    worth = [each.under_swap() if is_opening(state) else each for each in rated.values()]
    best = tuple(sorted(worth, key=lambda each: -each.chance)[:_MOST_CANDIDATES])
    winner = None
    if best[0].proved and best[0].chance == 1:
        winner = state.to_move
    elif len(worth) == len(state.board.cells) and all(each.proved for each in worth):
        winner = state.to_move.rival
    return Analysis(state.to_move, best[0].chance, best, winner, caveat_for(state))


class Thinking:
    """Its coroutines may be cancelled, and raise `PlayerFailed` if our own worker fails.

    `changed` is called when there is more to show, and `engine_failed` when ours takes over.
    """

    def __init__(
        self,
        pool: "Pool",
        engine: "OutsideEngine | None",
        changed: Callable[[], None],
        engine_failed: Callable[[PlayerFailed], None],
    ) -> None:
        self.pool, self.engine = pool, engine
        self._changed, self._engine_failed = changed, engine_failed
        self._live: dict[GameState, Analysis] = {}
        self._finished: set[GameState] = set()
        self.first_moves: dict[GameState, dict[Cell, Candidate]] = {}
        self.findings: dict[GameState, Findings] = {}
        # The line that was last gone through as a whole, with hindsight.
        self.reviewed: dict[Node, Analysis] = {}
        self.points: dict[Node, TurningPoint] = {}
        self.was_by_engine = False
        self._reviewed_states: list[GameState] = []

    def analysis_of(self, node: Node) -> Analysis | None:
        return self._live.get(node.state) or self.reviewed.get(node)

    def chance_at(self, node: Node, seat: Seat) -> float | None:
        state = node.state
        if analysis := self.reviewed.get(node) or self._live.get(state):
            return analysis.chance_of(state.colour_of(seat))
        return None if state.winner is None else float(state.seat_of(state.winner) is seat)

    def _note(self, state: GameState, analysis: Analysis) -> None:
        if len(self._live) > _MOST_REMEMBERED:
            self._live, self._finished = {}, set()
        self._live[state] = analysis
        self._changed()

    async def analyse(self, state: GameState) -> None:
        if state.outcome or state in self._finished:
            return
        await asyncio.sleep(_PAUSE_SECONDS)
        is_empty = not any(state.masks) and not state.marks
        analysis = await self._ask_engine(state, LIVE_SECONDS)
        if analysis is None and is_empty:
            await self._map_first_moves(state)
        elif analysis is None:
            analysis = await self.pool.analyse(state, LIVE_SECONDS, lambda a: self._note(state, a))
            self._note(state, analysis)
            is_small = len(state.board.cells) <= _SMALL_BOARD_CELLS
            is_won = analysis.proved is state.to_move and state not in self.findings
            if is_small and is_won and self.can_solve(state):
                await self.solve(state)
        self._finished.add(state)

    async def _ask_engine(self, state: GameState, seconds: float) -> Analysis | None:
        if self.engine is None or not state.rules.variant.is_classic:
            return None
        try:
            analysis = await self.engine.analyse(state, seconds, lambda a: self._note(state, a))
        except PlayerFailed as failure:
            self.close()
            self._engine_failed(failure)
            return None
        self._note(state, analysis)
        return analysis

    async def _map_first_moves(self, state: GameState) -> None:
        def note(rated: dict[Cell, Candidate]) -> None:
            if rated:
                self.first_moves[state] = rated
                self._note(state, _best_first_moves(state, rated))

        note(await self.pool.first_moves(state, 2 * LIVE_SECONDS, note))

    @staticmethod
    def can_solve(state: GameState) -> bool:
        """The solver knows neither the variants nor the swap."""
        return state.rules.variant.is_classic and not state.outcome and not state.can_swap

    async def solve(self, state: GameState) -> "Findings":
        def note(findings: "Findings") -> None:
            self.findings[state] = findings
            self._changed()

        note(await self.pool.solve(state, SOLVING_SECONDS, note))
        return self.findings[state]

    async def review(
        self, line: list[Node], progress: Callable[[int], None], by_engine: bool = False
    ) -> None:
        states, analyses = [node.state for node in line], list[Analysis]()
        for state in states if by_engine else ():
            if (analysis := await self._ask_engine(state, ENGINE_SECONDS_A_MOVE)) is None:
                break
            analyses.append(analysis)
            progress(len(analyses))
        self.was_by_engine = by_engine
        if len(analyses) < len(states):
            analyses = await self.pool.review(states, progress)
        self.reviewed, self._reviewed_states = dict(zip(line, analyses)), states
        self.points = {line[point.index]: point for point in turning_points(states, analyses)}
        self._changed()

    def forget_what_changed(self) -> None:
        """A review is void once one of its positions has been set up anew or deleted."""
        if any(
            node.state is not state or (node.parent and node not in node.parent.children)
            for node, state in zip(self.reviewed, self._reviewed_states)
        ):
            self.reviewed, self.points = {}, {}

    def close(self) -> None:
        engine, self.engine = self.engine, None
        if engine:
            engine.close()
