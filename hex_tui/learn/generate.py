"""Make the puzzles: `python -m hex_tui.learn.generate > hex_tui/learn/data/puzzles.jsonl`.

Loosely played games are searched for positions with one or two winning moves. Every limit is
a count, never a time, so a seed gives the same puzzles on a fast machine and a slow one.
"""

import argparse
import hashlib
import json
import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from hex_tui.engine import Cell, Colour, GameState, new_game
from hex_tui.learn.attempt import Attempt
from hex_tui.learn.steps import Kind, Step
from hex_tui.learn.themes import themes_of
from hex_tui.solver import Solver
from hex_tui.tactics.chains import is_linked

COUNTS = {4: 15, 5: 30, 6: 35, 7: 40}
# The fewest and most stones. With fewer, the judge could keep the learner waiting.
STONES = {4: (2, 7), 5: (4, 11), 6: (8, 16), 7: (13, 22)}
LEVELS = 5
SOLVE_NODES = 150
# Each puzzle is picked from this many, so that every size has easy ones and hard ones.
CHOICE = 2
FEWEST_MOVES = 3

Entry = dict[str, str | int | float | list[str]]


@dataclass(frozen=True)
class Candidate:
    state: GameState
    winning: tuple[Cell, ...]
    # The winner's moves against the best defence, and how many losing moves look better.
    length: int
    decoys: int
    nodes: int

    @property
    def difficulty(self) -> float:
        size = self.state.board.size
        depth = math.log2(self.nodes) + 2 * math.log2(1 + self.decoys)
        return round(3 * size + self.length + depth - len(self.winning), 1)


def identify(state: GameState) -> str:
    """A name shared by a position, its half turn, and their mirror images with colours swapped."""
    last = state.board.size - 1
    mover = Colour(state.to_move is Colour.BLUE)
    sides = [state.stones(mover), state.stones(mover.rival)]
    if mover is Colour.BLUE:
        sides = [[cell.mirrored() for cell in side] for side in sides]
    turned = [[Cell(last - cell.column, last - cell.row) for cell in side] for side in sides]
    text = min("/".join(_names(sorted(side)) for side in view) for view in (sides, turned))
    return f"{state.board.label}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"


def main_line(state: GameState, first: Cell) -> list[Cell]:
    """The moves of a learner who takes every hint, until the rest is only links.

    Empty if the judge would hand one of them back.
    """
    attempt, line = Attempt(Step(Kind.PLAY, "", state)), [first]
    assert state.to_move is not None
    while not is_linked(attempt.state.play(line[-1]), state.to_move):
        if not attempt.play(line[-1]).frames:
            return []
        attempt.hint()
        assert attempt.state.last_cell is not None
        line += attempt.state.last_cell, *attempt.marked
    return line


def examine(state: GameState) -> Candidate | None:
    """The position as a puzzle, unless it is lost, too easy to win or too slow to prove."""
    solver = Solver()
    solution = solver.solve(state, solver.after_nodes(SOLVE_NODES))
    if solution is None or not 1 <= len(solution.winning_moves) <= 2:
        return None
    nodes, ranked = solver.nodes, solver.natural_moves(state)
    decoys = min(map(ranked.index, solution.winning_moves))
    # Above the smallest board, an answer that is also the obvious move teaches little.
    if not decoys and state.board.size > min(COUNTS):
        return None
    end = state
    while not end.outcome:
        end = end.play(solver.best_defence(end))
    length = (end.moves_played - state.moves_played + 1) // 2
    if length < FEWEST_MOVES:
        return None
    return Candidate(state, solution.winning_moves, length, decoys, nodes)


def candidates(size: int, rng: random.Random) -> Iterator[Candidate]:
    """An endless supply of different puzzles, at most one from each game."""
    seen, adviser = set(), Solver()
    fewest, most = STONES[size]
    while True:
        state = new_game(size, swap=False)
        first_look = fewest + int(rng.random() * (most - fewest))
        while not state.outcome and state.moves_played <= most:
            due = state.moves_played >= first_look and identify(state) not in seen
            if due and (candidate := examine(state)):
                seen.add(identify(state))
                yield candidate
                break
            # Cubing favours the natural moves and leaves room for odd ones.
            moves = adviser.natural_moves(state)
            state = state.play(moves[int(rng.random() ** 3 * len(moves))])


def generate(seed: int, counts: Mapping[int, int]) -> list[Entry]:
    """The entries of the data file, easiest first. `counts` says how many of each size."""
    chosen = []
    for size, count in counts.items():
        supply = candidates(size, random.Random(seed * 100 + size))
        found = [next(supply) for _ in range(count * CHOICE)]
        chosen += sorted(found, key=lambda candidate: candidate.difficulty)[CHOICE - 1 :: CHOICE]
    return graded(chosen)


def graded(chosen: list[Candidate], first_level: int = 1) -> list[Entry]:
    """Entries for a data file, easiest first, with as many on each level."""
    ranked = enumerate(sorted(chosen, key=lambda candidate: candidate.difficulty))
    return [_entry(one, first_level + place * LEVELS // len(chosen)) for place, one in ranked]


def _entry(candidate: Candidate, level: int) -> Entry:
    state = candidate.state
    themes = themes_of(state, main_line(state, candidate.winning[0]))
    return {
        "id": identify(state),
        "level": level,
        "difficulty": candidate.difficulty,
        "size": state.board.size,
        "red": _names(state.stones(Colour.RED)),
        "blue": _names(state.stones(Colour.BLUE)),
        "last": str(state.last_cell),
        "to_move": "blue" if state.to_move is Colour.BLUE else "red",
        "winning": _names(list(candidate.winning)),
        "themes": [theme.value for theme in themes],
    }


def _names(cells: list[Cell]) -> str:
    return " ".join(map(str, cells))


def main() -> None:
    parser = argparse.ArgumentParser(description="Print a set of proved puzzles as JSON lines.")
    parser.add_argument("--seed", type=int, default=1)
    for entry in generate(parser.parse_args().seed, COUNTS):
        print(json.dumps(entry))


if __name__ == "__main__":
    main()
