"""What a puzzle is about, read from its main line."""

from collections.abc import Sequence
from enum import Enum
from itertools import combinations

from hex_tui.engine import Cell, Colour, GameState
from hex_tui.engine.editing import place_as
from hex_tui.tactics.chains import linked_gaps
from hex_tui.tactics.patterns import intrusions, patterns


class Theme(Enum):
    """The most telling first. The values are the tags of the data files."""

    LADDER = "ladder"
    IGNORE = "ignore the threat"
    INTRUSION = "intrusion"
    FORK = "fork"
    EDGE = "edge template"
    BLOCK = "block"
    LEAP = "leap"
    BRIDGE = "bridge"
    SOLID = "solid move"

    @property
    def label(self) -> str:
        return self.value.capitalize()


def themes_of(state: GameState, line: Sequence[Cell]) -> list[Theme]:
    """The themes of a winning line of play. There is always one, for the first stone's shape."""
    mover, key = state.to_move, line[0]
    assert mover is not None
    after = state.play(key)
    made = [link for link in patterns(after) if key in (link.stone, link.other)]
    touches = any(state.stone_at(near) is mover for near in key.around())
    bridges = any(link.other for link in made)
    rescues = [link.gaps[0] for link in intrusions(state) if len(link.gaps) == 1]
    holds = {
        Theme.LADDER: _has_ladder(line, mover),
        Theme.IGNORE: bool(rescues) and key not in rescues,
        Theme.INTRUSION: bool(intrusions(after)),
        Theme.FORK: not _threats(state, mover) and _has_two_threats(after, mover),
        Theme.EDGE: any(link.other is None for link in made),
        Theme.BLOCK: bool(_threats(state, mover.rival)),
        Theme.LEAP: not touches and not bridges,
        Theme.BRIDGE: bridges,
        Theme.SOLID: touches and not bridges,
    }
    return [theme for theme in Theme if holds[theme]]


def _threats(state: GameState, colour: Colour) -> dict[int, int]:
    """Each stone that would link the colour's sides, with the gaps that it would need."""
    board = state.board
    return {
        board.bits[cell]: gaps
        for cell in board.cells_in(state.empty_mask)
        if (gaps := linked_gaps(place_as(state, colour, cell), colour)) is not None
    }


def _has_two_threats(state: GameState, colour: Colour) -> bool:
    """Whether two stones would each link the sides, without needing the other's cell."""
    pairs = combinations(_threats(state, colour).items(), 2)
    return any(not (one & needs or other & gaps) for (one, gaps), (other, needs) in pairs)


def _has_ladder(line: Sequence[Cell], first: Colour) -> bool:
    """Whether a player pushes three times along one of their sides, and is blocked each time."""
    for at in range(len(line) - 4):
        pusher = first.rival if at % 2 else first
        # Mirrored, Blue's ladders run along a row too.
        run = [cell if pusher is Colour.RED else cell.mirrored() for cell in line[at : at + 5]]
        steps = {(b.column - a.column, b.row - a.row) for a, b in zip(run, run[2:])}
        if steps in ({(1, 0)}, {(-1, 0)}) and abs(run[0].row - run[1].row) == 1:
            return True
    return False
