"""The studied line gone through as a whole: its turning points, its report and its cards."""

from collections.abc import Callable

from hex_tui.ai.reports import Analysis, TurningPoint, turning_points
from hex_tui.coach import Card, GameReport, cards_from, game_report
from hex_tui.engine import GameState, Seat
from hex_tui.records.tree import Node, Record
from hex_tui.text import clean_name
from hex_tui.ui.study.analysis import Analyst


class Review:
    """It has hindsight, so where it and the live analysis both know a position, it is believed."""

    def __init__(self, record: Record, analyst: Analyst) -> None:
        self._record, self._analyst = record, analyst
        self.analyses: dict[Node, Analysis] = {}
        # By the position before the move.
        self.points: dict[Node, TurningPoint] = {}
        self._states: list[GameState] = []
        self._was_by_engine = False

    def covers(self, line: list[Node], by_engine: bool) -> bool:
        return list(self.analyses) == line and (self._was_by_engine or not by_engine)

    async def run(self, line: list[Node], progress: Callable[[int], None], by_engine: bool) -> None:
        """Raises `PlayerFailed`."""
        states = [node.state for node in line]
        analyses = await self._analyst.review(states, progress, by_engine)
        self.analyses, self._states = dict(zip(line, analyses)), states
        self.points = {line[point.index]: point for point in turning_points(states, analyses)}
        self._was_by_engine = by_engine
        self.forget_if_edited()

    def forget_if_edited(self) -> None:
        """It is void once one of its positions has been set up anew or deleted."""
        if any(
            node.state is not state or (node.parent and node not in node.parent.children)
            for node, state in zip(self.analyses, self._states)
        ):
            self.analyses, self.points = {}, {}

    def blames(self, node: Node) -> bool:
        return node.parent in self.points and node in self.analyses

    def report(self) -> GameReport:
        return game_report(self._states, list(self.analyses.values()))

    def cards_of(self, seat: Seat) -> list[Card]:
        record = self._record
        players = " v ".join(clean_name(record.name_of(s)) for s in self._states[-1].seating)
        game = f"{players} {clean_name(record.date)}".strip()
        return cards_from(self._states, list(self.analyses.values()), seat, game)
