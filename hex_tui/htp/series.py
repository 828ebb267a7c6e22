"""A series of games between two players, from paired openings."""

import math
import time
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, replace

from hex_tui.engine import Cell, Concede, Ending, GameState, Move, Seat
from hex_tui.play.bot import Player, PlayerFailed, Turn
from hex_tui.play.options import GameOptions
from hex_tui.records.tree import Record


class InProcess:
    """A player that thinks on the spot."""

    def __init__(self, choose: Callable[[GameState], Move]) -> None:
        self._choose = choose

    async def choose(self, turn: Turn) -> Move:
        return self._choose(turn.node.state)

    def close(self) -> None:
        pass


@dataclass
class Entrant:
    name: str
    player: Player
    wins: int = 0
    forfeits: int = 0
    moves: int = 0
    seconds: float = 0.0


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """The 95% confidence interval of a winning rate."""
    z, rate = 1.96, wins / games
    centre = (rate + z * z / (2 * games)) / (1 + z * z / games)
    margin = z * math.sqrt(rate * (1 - rate) / games + z * z / (4 * games**2)) / (1 + z * z / games)
    return max(0.0, centre - margin), min(1.0, centre + margin)


def distinct_openings(state: GameState, ranked: Sequence[Cell], wanted: int) -> list[Cell]:
    """The first of `ranked` that are not half turns of each other, from its fairer third."""
    board, openings = state.board, list[Cell]()
    for cell in ranked:
        if Cell(board.columns - 1 - cell.column, board.rows - 1 - cell.row) not in openings:
            openings.append(cell)
    return openings[: min(wanted, max(2, len(board.cells) // 6))]


async def play_series(
    options: GameOptions, entrants: Sequence[Entrant], openings: Sequence[Cell], games: int
) -> AsyncIterator[Record]:
    """Each opening is played once by each seat. With three seats, the second entrant has two."""
    seats = len(options.start().names)
    seated = [entrants[min(seat, 1)] for seat in range(seats)]
    names = tuple(entrant.name for entrant in seated)
    for game in range(games):
        record = replace(options, first=Seat(game % seats), names=names).start()
        node = record.root.play(openings[game // seats % len(openings)])
        while (mover := node.state.to_move) is not None:
            entrant, started = seated[node.state.seat_of(mover)], time.monotonic()
            try:
                node = node.play(await entrant.player.choose(Turn(node)))
            except PlayerFailed as failure:
                if not entrant.moves:
                    raise PlayerFailed(f"{entrant.name}: {failure}") from None
                node = node.play(Concede(mover, Ending.FORFEIT))
                node.comment = f"{entrant.name}: {failure}"
                entrant.forfeits += 1
            entrant.moves += 1
            entrant.seconds += time.monotonic() - started
        assert node.state.winner is not None
        seated[node.state.seat_of(node.state.winner)].wins += 1
        record.current = node
        yield record
