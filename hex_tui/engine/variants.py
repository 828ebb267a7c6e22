"""A variant is a board shape, a weight for each cell and an outcome rule."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from types import MappingProxyType

from hex_tui.engine.board import MAX_SIZE, MIN_SIZE, Board, Cell, hexagon, rhombus
from hex_tui.engine.errors import InvalidRules
from hex_tui.engine.moves import Ending, Outcome
from hex_tui.engine.paths import flood, joins, shortest_chain
from hex_tui.engine.players import Colour


class Variant:
    """Standard Hex. Other variants override what differs."""

    name = "standard"
    title = "Hex"
    players = 2
    default_size = 11
    max_size = MAX_SIZE
    has_swap = True
    has_seed = False
    has_points = False
    # Joining your sides wins and every cell is alike: Hex theory and other programs apply.
    is_classic = True
    # A few words that stay on screen when the goal is not the usual one.
    reminder = ""
    # How a player's sides are described; `{}` is "top to bottom" or the like.
    goal = "{}"
    description: tuple[str, ...] = (
        "Take turns to put one stone on any empty cell. Red joins the two red sides, Blue the"
        " two blue ones, and the first unbroken chain wins. A corner cell belongs to both its"
        " sides. Stones never move, nobody passes, and there are no draws.",
    )

    def board(self, columns: int, rows: int) -> Board:
        return rhombus(columns, rows)

    def weights(self, board: Board, seed: int) -> dict[Cell, int]:
        """The marks that each heavy cell needs. Any other cell needs one."""
        return {}

    def connection(self, rules: "Rules", colour: Colour, group: int) -> Outcome:
        """The result when `group`, of `colour`, joins that colour's sides."""
        chain = rules.board.cells_in(shortest_chain(rules.board, colour, group))
        return Outcome(colour, Ending.CONNECTED, frozenset(chain))

    def cut_off(self, board: Board, masks: tuple[int, ...]) -> tuple[Colour, ...]:
        """The colours that these stones put out of the game."""
        return ()

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return variant_named, (self.name,)

    def __repr__(self) -> str:
        return f"<Variant {self.name}>"


class Reverse(Variant):
    name = "reverse"
    title = "Reverse"
    is_classic = False
    reminder = "Connect and you LOSE"
    goal = "avoid {}"
    description = (
        "The goal is upside down: whoever joins their own two sides LOSES. You must place a"
        " stone every turn, and a full board always holds a chain, so someone is forced to.",
        "Spend your stones on cells that help nobody, keep your groups apart, and leave your"
        " rival only the cells that link theirs.",
    )

    def connection(self, rules: "Rules", colour: Colour, group: int) -> Outcome:
        chain = super().connection(rules, colour, group).chain
        return Outcome(colour.rival, Ending.CONNECTED, chain)


class Misere(Reverse):
    name = "misere"
    title = "Misère"
    description = (
        "The last player to move LOSES. A game of Hex ends with the stone that joins a"
        " player's sides, so this is reverse Hex under its other name: do not join yours.",
        Reverse.description[1],
    )


class ThreePlayer(Variant):
    name = "three"
    title = "Three"
    players = 3
    default_size = 5
    max_size = 13
    has_swap = False
    is_classic = False
    description = (
        "Red, Blue and Green move in turn on a hexagon, and each owns two opposite sides. The"
        " first to join theirs wins. There is no swap.",
        "A player who could not connect even with every empty cell is out at once, as is one"
        " who resigns or runs out of time. Their stones stay, and the last player left wins.",
    )

    def board(self, columns: int, rows: int) -> Board:
        if columns != rows:
            raise InvalidRules("the three-player board is a regular hexagon")
        return hexagon(columns)

    def cut_off(self, board: Board, masks: tuple[int, ...]) -> tuple[Colour, ...]:
        empty = board.everything & ~sum(masks)
        return tuple(c for c in Colour if not joins(board, c, masks[c] | empty))


class Weighted(Variant):
    name = "weighted"
    title = "Weighted"
    has_seed = True
    has_points = True
    is_classic = False
    description = (
        "A cell that shows 2 or 3 is heavy. A turn spent on it adds one mark, and the first"
        " player with as many marks as its weight gets the stone. Until then it joins nothing.",
        "Red's marks show left of the weight and Blue's right of it: a small letter for one"
        " mark, a capital for two. So r3B has one red mark and two blue.",
        "Whoever joins their sides wins, and scores 1 plus the weights of the heavy stones in"
        " the winning group. Scores add up over rematches.",
    )

    def board(self, columns: int, rows: int) -> Board:
        if columns != rows:
            raise InvalidRules("a weighted board has as many rows as columns")
        return rhombus(columns, rows)

    def weights(self, board: Board, seed: int) -> dict[Cell, int]:
        # Saved games store only the seed, and only `random()` is stable across Python versions.
        rng = random.Random(seed).random
        last = board.size - 1
        orbits = set()
        for cell in board.cells:
            opposite = Cell(last - cell.column, last - cell.row)
            orbits.add(tuple(sorted({cell, cell.mirrored(), opposite, opposite.mirrored()})))
        wanted = len(board.cells) / 6
        weights: dict[Cell, int] = {}
        for orbit in sorted(sorted(orbits), key=lambda _: rng()):
            if not weights or len(weights) + len(orbit) / 2 <= wanted:
                weights.update(dict.fromkeys(orbit, 2 if rng() < 0.6 else 3))
        return weights

    def connection(self, rules: "Rules", colour: Colour, group: int) -> Outcome:
        cells = frozenset(rules.board.cells_in(group))
        bonus = sum(weight for cell, weight in rules.weights.items() if cell in cells)
        return Outcome(colour, Ending.CONNECTED, cells, 1 + bonus)


VARIANTS: Mapping[str, Variant] = MappingProxyType(
    {kind.name: kind() for kind in (Variant, Reverse, Misere, ThreePlayer, Weighted)}
)


def variant_named(name: str) -> Variant:
    if name not in VARIANTS:
        raise InvalidRules(f"{name[:20]!r} is not a variant; choose from {', '.join(VARIANTS)}")
    return VARIANTS[name]


@lru_cache(maxsize=64)
def _layout(variant: Variant, board: Board, seed: int) -> Mapping[Cell, int]:
    return MappingProxyType(variant.weights(board, seed))


@dataclass(frozen=True, slots=True)
class Rules:
    """Everything that is settled before the first move."""

    variant: Variant
    board: Board
    swap: bool
    seed: int | None = None
    weights: Mapping[Cell, int] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "weights", _layout(self.variant, self.board, self.seed or 0))

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return Rules, (self.variant, self.board, self.swap, self.seed)

    @classmethod
    def make(
        cls, size: int | tuple[int, int] | None, variant: str, swap: bool, seed: int | None
    ) -> "Rules":
        """Check the options that `new_game` takes, or raise `InvalidRules`."""
        kind = variant_named(variant)
        size = kind.default_size if size is None else size
        columns, rows = size if isinstance(size, tuple) else (size, size)
        for length in (columns, rows):
            if not isinstance(length, int) or not MIN_SIZE <= length <= kind.max_size:
                whose = "" if kind.max_size == MAX_SIZE else f" for the {kind.name} variant"
                raise InvalidRules(
                    f"size must be from {MIN_SIZE} to {kind.max_size}{whose}, not {length}"
                )
        if seed is not None and not kind.has_seed:
            raise InvalidRules(f"a seed lays out heavy cells, and the {kind.name} variant has none")
        if seed is None and kind.has_seed:
            seed = random.randrange(1, 100_000)
        return cls(kind, kind.board(columns, rows), swap and kind.has_swap, seed)

    @property
    def colours(self) -> tuple[Colour, ...]:
        return tuple(Colour)[: self.variant.players]

    def judge(self, colour: Colour, stones: int, newest: int) -> Outcome | None:
        """The outcome if the group of the `newest` stone joins its sides."""
        first, last = self.board.sides[colour]
        if stones & first and stones & last:
            group = flood(self.board, newest, stones)
            if group & first and group & last:
                return self.variant.connection(self, colour, group)
        return None
