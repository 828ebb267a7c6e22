"""Finds the moves of a game that show a beginner's habit, even where the game was already lost."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, groupby, pairwise

from hex_tui.ai.blame import STILL_WINNING, log_odds
from hex_tui.ai.reports import Analysis, Habit, move_between
from hex_tui.engine import Cell, GameState
from hex_tui.tactics import habits
from hex_tui.tactics.position import Tactics
from hex_tui.tactics.reasons import Kind, Reason

# Below this chance the search cannot tell a good move from a bad one.
_HOPELESS = 0.03
# What the moves of a run must lose together, as a share of the doubt.
_COSTLY = 0.6
_RUNS = {
    Kind.LADDER: "push a ladder that has no escape, and build {}'s wall.",
    Kind.SLOW: "creep one cell at a time, where bridges go twice as far and are as safe.",
    Kind.CLOSE_BLOCK: "block right beside {}'s last stone, which can step round: too close.",
    Kind.WASTED: "defend links that were already safe, and give {} free moves.",
}


class _Game:
    def __init__(self, states: Sequence[GameState], analyses: Sequence[Analysis]) -> None:
        self.states, self._analyses = states, analyses
        self.moves = [move_between(*pair) for pair in pairwise(states)]

    def kept(self, index: int) -> float:
        """The mover's chance after that move."""
        return self._analyses[index + 1].estimate_of(self._analyses[index].mover)

    def is_costly(self, run: Sequence[int], kind: Kind) -> bool:
        befores = [self._analyses[index] for index in run]
        loss = sum(
            log_odds(before.estimate_of(before.mover)) - log_odds(self.kept(index))
            for index, before in zip(run, befores)
            if before.advice != self.moves[index]
        )
        # In a lost game one such move may be as good as any, but a slow one is never a try.
        is_lost = (len(run) > 1 or kind is Kind.SLOW) and self.kept(run[-1]) < _HOPELESS
        return is_lost or loss >= _COSTLY * befores[0].doubt

    def shape_at(self, index: int) -> Reason | None:
        state, played, analysis = self.states[index], self.moves[index], self._analyses[index]
        if not isinstance(played, Cell) or played == analysis.advice or state.can_swap:
            return None
        if self.states[index + 1].outcome or self.kept(index) > STILL_WINNING:
            return None
        before, after = Tactics(state), Tactics(self.states[index + 1])
        better = analysis.candidates[0].cell if analysis.candidates else None
        replies = (*self.moves[index + 1 : index + 2], self._analyses[index + 1].advice)
        blocks = (
            habits.close_block(state, played, reply, better)
            for reply in replies
            if isinstance(reply, Cell)
        )
        return (
            next(filter(None, blocks), None)
            or habits.slow_move(before, played)
            or habits.needless_defence(before, after, played)
        )

    def habit(self, run: Sequence[int], reason: Reason) -> Habit:
        first, last = (self.states[index + 1].moves_played for index in (run[0], run[-1]))
        mover = self._analyses[run[0]].mover
        if len(run) > 1:
            text = f"Moves {first} to {last} {_RUNS[reason.kind].format(mover.rival.label)}"
            cells = tuple(move for index in run if isinstance(move := self.moves[index], Cell))
            reason = replace(reason, text=text, cells=cells)
        return Habit(tuple(run), mover, reason)

    def ladders(self) -> Iterator[Habit]:
        for pushes in habits.failed_ladders(self.states):
            run = list(dropwhile(lambda index: self.kept(index) > 0.5, pushes))
            if len(run) > 1 and self.kept(run[-1]) < 0.5 and self.is_costly(run, Kind.LADDER):
                yield self.habit(run, Reason(Kind.LADDER, ""))

    def close_answers(self, taken: set[int]) -> Iterator[Habit]:
        """Where the search is hopeless, its better moves say nothing, and only the shape can."""
        for run in habits.close_answers(self.states):
            if taken.isdisjoint(run) and max(self.kept(run[0]), self.kept(run[-1])) < _HOPELESS:
                yield self.habit(run, Reason(Kind.CLOSE_BLOCK, ""))


def habits_in(states: Sequence[GameState], analyses: Sequence[Analysis]) -> list[Habit]:
    """In the order of play. A player's successive moves of one kind make one habit."""
    if not states[0].rules.variant.is_classic:
        return []
    game = _Game(states, analyses)
    found = list(game.ladders())
    found += game.close_answers({index for habit in found for index in habit.indices})
    taken = {index for habit in found for index in habit.indices}
    shapes = [None if at in taken else game.shape_at(at) for at in range(len(game.moves))]
    for first in (0, 1):
        turns = list(enumerate(shapes))[first::2]
        for _, group in groupby(turns, lambda turn: turn[1] and turn[1].kind):
            run, (reason, *_) = zip(*group)
            if reason and game.is_costly(run, reason.kind):
                found.append(game.habit(run, reason))
    return sorted(found, key=lambda habit: habit.indices)
