"""Find the large puzzles in games between the computer's levels.

    python -m hex_tui.learn.harvest > hex_tui/learn/data/game_puzzles.jsonl

Every limit is a count, never a time, so the speed of the machine does not change the result.
"""

import argparse
import json
import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

from hex_tui.ai.chooser import Chooser
from hex_tui.ai.evaluator import position_of
from hex_tui.ai.network import default_network, move_priors
from hex_tui.ai.searchers import Searchers, mover_of
from hex_tui.engine import Cell, GameState, new_game
from hex_tui.engine.editing import with_turn
from hex_tui.engine.paths import gaps_on_best_paths
from hex_tui.learn.attempt import JUDGE_NODES
from hex_tui.learn.generate import LEVELS, Candidate, Entry, graded, main_line
from hex_tui.solver import Findings, Solver
from hex_tui.tactics.chains import is_linked
from hex_tui.tactics.patterns import intrusions

COUNTS = {9: 60, 11: 60}
# Between even levels one side soon leads by so much that many moves win. With the leader at the
# lower level, a game stays close until it is full enough to prove.
LEADING_LEVEL, TRAILING_LEVEL, LEAD = 2, 5, 0.3
MOST_WINNING_MOVES = 3
# The winner's moves before the rest is only bridges and edge templates.
FEWEST_MOVES = 3
# The network's expected result above which a position is taken for won, or for not yet lost.
WON, ALIVE = 0.4, -0.3
TOP_MOVES = 10


class Unproved(Exception):
    """The judge could not settle a position, and is unlikely to settle earlier ones."""


def _values(states: Sequence[GameState]) -> list[float]:
    positions = [position_of(state) for state in states]
    return list(default_network().evaluate_positions(states[0].board, positions)[1].tolist())


def games(size: int, seed: int) -> Iterator[list[GameState]]:
    """An endless supply of games from a random first stone, as their positions up to a link."""
    chooser = Chooser(Searchers(seed))
    while True:
        state, states = new_game(size, swap=False), []
        state = state.play(chooser.rng.choice(state.board.cells))
        while not any(is_linked(state, colour) for colour in state.rules.colours):
            states.append(state)
            level = LEADING_LEVEL if _values([state])[0] > LEAD else TRAILING_LEVEL
            # Stopped from the start, a level plays by the network alone.
            state = state.play(chooser.choose(state, level, math.inf, lambda: True))
        yield states


def _is_obvious(state: GameState, move: Cell) -> bool:
    """Whether a move only saves a bridge, stops a win in one, or links the sides at once."""
    mover = mover_of(state)
    rival = mover.rival
    return (
        gaps_on_best_paths(state.board, rival, state.masks[rival], state.empty_mask)[0] == 1
        or any(link.gaps == (move,) for link in intrusions(state))
        or is_linked(state.play(move), mover)
    )


def _looks_sharp(state: GameState) -> bool:
    """The network's guess, far cheaper than a proof: a few moves win, and a pass loses."""
    value, rivals_value = _values([state, with_turn(state, mover_of(state).rival)])
    if value < ALIVE or rivals_value < 0.9:
        return False
    priors = move_priors(state)
    moves = sorted(priors, key=priors.__getitem__, reverse=True)[:TOP_MOVES]
    values = [-value for value in _values([state.play(move) for move in moves])]
    return (
        max(values) > WON
        and sum(value > ALIVE for value in values) <= MOST_WINNING_MOVES
        and not _is_obvious(state, moves[values.index(max(values))])
    )


def examine(state: GameState) -> Candidate | None:
    """The position as a puzzle, if it is one. Raises `Unproved`."""
    solver, steps = Solver(), [Findings()]
    spent = solver.after_nodes(JUDGE_NODES)

    def too_easy() -> bool:
        return len(steps[-1].winning_moves) > MOST_WINNING_MOVES

    found = solver.examine(state, lambda: spent() or too_easy(), steps.append)
    if not found.complete and not too_easy():
        raise Unproved
    winning, nodes = found.winning_moves, solver.nodes
    if too_easy() or not winning or any(_is_obvious(state, move) for move in winning):
        return None
    decoys = min(map(solver.natural_moves(state).index, winning))
    length = min((len(main_line(state, move)) + 1) // 2 for move in winning)
    return Candidate(state, winning, length, decoys, nodes) if length >= FEWEST_MOVES else None


def best_in(game: list[GameState]) -> Candidate | None:
    """The hardest puzzle of a game."""
    found = []
    with suppress(Unproved):
        for state in filter(_looks_sharp, reversed(game[len(game[0].board.cells) // 5 :])):
            found.append(examine(state))
    return max(filter(None, found), key=lambda candidate: candidate.difficulty, default=None)


def harvest(seed: int, counts: Mapping[int, int]) -> list[Entry]:
    """The entries of the data file, easiest first. `counts` says how many of each size."""
    chosen: list[Candidate] = []
    for size, count in counts.items():
        for candidate in islice(filter(None, map(best_in, games(size, seed * 100 + size))), count):
            chosen.append(candidate)
            print(f"{len(chosen)} of {sum(counts.values())}", file=sys.stderr)
    return graded(chosen, first_level=LEVELS + 1)


def main() -> None:
    parser = argparse.ArgumentParser(description="Print proved puzzles from games, as JSON lines.")
    parser.add_argument("--seed", type=int, default=1)
    for entry in harvest(parser.parse_args().seed, COUNTS):
        print(json.dumps(entry))


if __name__ == "__main__":
    main()
