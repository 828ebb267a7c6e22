"""Analyses a whole game from its end, so that what later moves reveal reaches earlier ones."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from hex_tui.ai.analyser import MOST_CANDIDATES, Analyser, ignore, with_swap
from hex_tui.ai.reports import Analysis, Candidate, Choice, is_opening, move_between
from hex_tui.engine import SWAP, GameState
from hex_tui.solver import Stop, never

GAME_SECONDS, POSITION_SECONDS = 22.0, 0.35
# A move that seems to cost this much is blamed only after a closer look at the better ones.
SUSPICIOUS_LOSS = 0.1
SECOND_LOOKS = 2
# Bad news that the search missed after the move played, it will mostly have missed after the
# others too. With this share passed on, such news alone is never a turning point.
SHARED_BAD_NEWS = 0.82


def review(
    analyser: Analyser,
    states: Sequence[GameState],
    stop: Stop = never,
    progress: Callable[[int], None] = ignore,
    seconds: float | None = None,
) -> list[Analysis]:
    """An analysis of each position, in at most about `seconds`; none if stopped."""
    deadline = time.monotonic() + (seconds or min(GAME_SECONDS, POSITION_SECONDS * len(states)))
    analyses: list[Analysis] = []
    # The next position as the search saw it, and as it turned out.
    seen = known = None
    for index, state in reversed(list(enumerate(states))):
        # Some time is kept back for second looks.
        share = max(0.0, deadline - time.monotonic()) / (1.15 * (index + 1) + SECOND_LOOKS)
        share = min(share, seconds or 2 * POSITION_SECONDS)
        played = move_between(state, states[index + 1]) if analyses else None
        # A graph kept from later positions would know the move played better than the others.
        analyser.search.clear()
        if played is None or seen is None or known is None or not state.rules.variant.is_classic:
            seen = known = analyser.analyse(state, share, stop)
        else:
            reply = states[index + 1]
            expected, actual = (_as_move(state, played, reply, each) for each in (seen, known))
            seen, known = _look_back(analyser, state, expected, actual, share, stop)
        if stop():
            return []
        analyses.append(known)
        progress(len(analyses))
    return analyses[::-1]


def _as_move(state: GameState, move: Choice, after: GameState, analysis: Analysis) -> Candidate:
    """What the analysis of the position after a move says of that move."""
    assert state.seat_to_move is not None
    chance = analysis.chance_of(after.colour_of(state.seat_to_move))
    line = analysis.candidates[0].line if analysis.candidates else ()
    if move == SWAP and not after.swapped:
        # This record mirrors the board at the swap, so its later moves do not fit here.
        line = ()
    return Candidate(move, chance, (move, *line[:11]), analysis.proved is not None)


def _look_back(
    analyser: Analyser,
    state: GameState,
    expected: Candidate,
    actual: Candidate,
    seconds: float,
    stop: Stop,
) -> tuple[Analysis, Analysis]:
    """The position as the search sees it, and in the light of the move that was played."""
    if is_opening(state):
        seen = analyser.analyse(state, seconds, stop)
        # Another first move is another game, of which this one says nothing.
        return seen, with_hindsight(seen, actual, actual.chance)
    seen = analyser.analyse_stones(state, seconds, stop)
    if actual.move == SWAP:
        # The rival got this very position, and the game has shown what it is worth.
        best = replace(seen.candidates[0], chance=1 - actual.chance, proved=actual.proved)
        known = _ranked(seen, [best, *_capped(seen.candidates[1:], best.chance)])
        if actual.proved:
            known = replace(known, proved=seen.mover.rival if actual.chance else seen.mover)
    else:
        if seen.proved is None:
            seen = _second_look(analyser, state, seen, expected, seconds, stop)
        known = with_hindsight(seen, actual, expected.chance)
    return (with_swap(seen), with_swap(known)) if state.can_swap else (seen, known)


def _second_look(
    analyser: Analyser,
    state: GameState,
    seen: Analysis,
    played: Candidate,
    seconds: float,
    stop: Stop,
) -> Analysis:
    """Search the moves that seem much better as deeply as the one that was played."""
    checked: list[Candidate] = []
    others = [each for each in seen.candidates if each.move != played.move]
    while others and len(checked) < SECOND_LOOKS:
        best_so_far = max(each.chance for each in (played, *checked))
        if others[0].chance - best_so_far < SUSPICIOUS_LOSS:
            break
        move = others.pop(0).move
        after = state.play(move)
        checked.append(_as_move(state, move, after, analyser.analyse(after, seconds, stop)))
    if not checked:
        return seen
    # The rest seemed worse than these at a glance, and a glance is all that they have had.
    ceiling = max(each.chance for each in checked)
    return _ranked(seen, [played, *checked, *_capped(others, ceiling)])


def with_hindsight(seen: Analysis, actual: Candidate, expected: float) -> Analysis:
    """Revise an analysis, now that the move played has proved worth `actual`, not `expected`."""
    if seen.proved is seen.mover.rival:
        return seen
    news = SHARED_BAD_NEWS * min(0.0, actual.chance - expected)
    others = [
        each if each.proved else replace(each, chance=max(0.0, each.chance + news))
        for each in seen.candidates
        if each.move != actual.move
    ]
    proved = [each for each in seen.candidates if each.move == actual.move and each.proved]
    return _ranked(seen, [*(proved or [actual]), *others])


def _capped(candidates: Sequence[Candidate], ceiling: float) -> list[Candidate]:
    return [replace(each, chance=min(each.chance, ceiling)) for each in candidates]


def _ranked(analysis: Analysis, candidates: list[Candidate]) -> Analysis:
    """The earlier of two equal candidates stays first."""
    ranked = sorted(candidates, key=lambda each: (-each.chance, not (each.proved and each.chance)))
    best = ranked[0]
    return replace(
        analysis,
        chance=best.chance,
        candidates=tuple(ranked[:MOST_CANDIDATES]),
        proved=analysis.mover if best.proved and best.chance else analysis.proved,
    )
