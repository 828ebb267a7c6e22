"""What the coach gives for a reason."""

from dataclasses import dataclass
from enum import Enum

from hex_tui.engine import Cell, Swap


class Kind(Enum):
    """The values are those of `analyse --to json` and of practice.json."""

    SWAP = "swap"
    MUST_PLAY = "must_play"
    MISSED_WIN = "missed_win"
    DEAD = "dead"
    WASTED = "wasted"
    NEEDLESS_ANSWER = "needless_answer"
    MISSED_ANSWER = "missed_answer"
    LADDER = "ladder"
    BRIDGE = "bridge"
    TEMPLATE = "template"
    CUT = "cut"
    BLOCK = "block"
    DOUBLE_THREAT = "double_threat"
    INTRUSION = "intrusion"
    SLOW = "slow"
    CLOSE_BLOCK = "close_block"
    EDGE = "edge"
    EMPTY_THREAT = "empty_threat"
    # Only the refutation is known.
    LINE = "line"


@dataclass(frozen=True, slots=True)
class Reason:
    """A sentence and the cells that show it. For a mistake, `line` is the play that punishes it."""

    kind: Kind
    text: str
    cells: tuple[Cell, ...] = ()
    line: tuple[Cell | Swap, ...] = ()
