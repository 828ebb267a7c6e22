"""What lessons and puzzles are made of."""

from dataclasses import dataclass
from enum import Enum

from hex_tui.engine import Cell, GameState
from hex_tui.learn.themes import Theme


class Kind(Enum):
    """What the learner does in a step."""

    READ = "read"
    FILL = "fill"  # Watch the board fill at random.
    PICK = "pick"  # Find every cell of `answers`; no stones are placed.
    SWAP = "swap"  # Take the first stone, or answer it.
    PLAY = "play"  # Win as the player to move, against the best defence.


@dataclass(frozen=True, slots=True)
class Step:
    """A position and a task. `pointed` holds the cells that the text speaks of."""

    kind: Kind
    text: str
    state: GameState
    pointed: frozenset[Cell] = frozenset()
    answers: frozenset[Cell] = frozenset()
    # What is said on success, and after a wrong pick.
    praise: str = ""
    correction: str = ""


@dataclass(frozen=True, slots=True)
class Lesson:
    id: str
    title: str
    steps: tuple[Step, ...]


@dataclass(frozen=True, slots=True)
class Puzzle:
    """`id` follows from the position alone, so saved progress outlives a new order or set.

    `level` runs from 1 to 10, and the most telling of the `themes` comes first. `winning_moves` is
    for checking the data: the judge never reads it.
    """

    id: str
    level: int
    step: Step
    winning_moves: tuple[Cell, ...]
    themes: tuple[Theme, ...]

    @property
    def title(self) -> str:
        """Short enough for one line of the list at 80 columns."""
        size, last = self.step.state.board.size, self.step.state.last_cell
        return f"{self.themes[0].label} after {last}, {size}×{size}, level {self.level}"
