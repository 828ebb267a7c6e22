"""The new-game dialog."""

from collections.abc import Callable
from functools import partial

from hex_tui.engine import VARIANTS, Seat
from hex_tui.play.options import DEFAULT_LEVEL, ENGINE, LEVELS, GameOptions, computer, default_name
from hex_tui.records.tree import HUMAN, TimeControl
from hex_tui.ui.palettes import Palette
from hex_tui.ui.screens.form import Choice, Field, Form, Number, Text
from hex_tui.ui.spans import Action, Line, Span

KINDS_OF_PLAYER = {HUMAN: "person"} | {computer(level): f"L{level}" for level in LEVELS}


class PlayerChoice(Choice[str]):
    """A person, or the computer at some level. A digit picks the level."""

    def press(self, key: str) -> None:
        if key in map(str, LEVELS):
            self.select(computer(int(key)))
        elif self.value == HUMAN and key in ("right", "l", " "):
            self.select(computer(DEFAULT_LEVEL))
        else:
            super().press(key)

    def items(self, focused: bool, palette: Palette) -> list[Line]:
        person, *others = super().items(focused, palette)
        return [person, [Span(" computer:", palette.muted)], *others]


class NewGameDialog(Form):
    heading = "New game"
    submit_hint = "start"

    def __init__(self, options: GameOptions, on_start: Callable[[GameOptions], None]) -> None:
        self.on_start = on_start
        self._sized_for = VARIANTS[options.variant]
        size = options.size if isinstance(options.size, int) else self._sized_for.default_size
        self.variant = Choice("Variant", {name: name for name in VARIANTS}, options.variant)
        self.board_size = Number("Size", {}, size)
        self.swap = Choice("Swap rule", {True: "on", False: "off"}, options.swap)
        self.seed = Text("Seed", "", "a new layout", limit=9)
        self.clock = Text("Clock", str(options.control or ""), "off, or minutes+seconds like 5+3")
        self.first: Choice[Seat | None] = Choice("Opens", {}, options.first)
        kinds = KINDS_OF_PLAYER | ({ENGINE: "engine"} if ENGINE in options.controllers else {})
        controllers = (*options.controllers, *[HUMAN] * len(Seat))
        names = (*options.names, *[""] * len(Seat))
        self.kinds = [PlayerChoice(" who", kinds, controllers[seat]) for seat in Seat]
        self.names = [
            Text(seat.label, "" if name == default_name(controller) else name, "name")
            for seat, name, controller in zip(Seat, names, controllers)
        ]
        super().__init__(self.board_size)

    def fields(self) -> list[Field]:
        variant = VARIANTS[self.variant.value]
        if variant.common_sizes != self._sized_for.common_sizes:
            self.board_size.select(variant.default_size)
        self._sized_for = variant
        seats = list(Seat)[: variant.players]
        self.board_size.options = {size: str(size) for size in variant.common_sizes}
        self.first.options = {**{seat: seat.label for seat in seats}, None: "random"}
        if self.first.value not in self.first.options:
            self.first.select(Seat.ONE)
        return [
            self.variant,
            self.board_size,
            *[self.swap] * variant.has_swap,
            *[self.seed] * variant.has_seed,
            self.clock,
            *(field for seat in seats for field in self.seat_fields(seat)),
            self.first,
        ]

    def seat_fields(self, seat: Seat) -> list[Field]:
        return [self.names[seat], self.kinds[seat]]

    def submit(self) -> Action:
        variant = VARIANTS[self.variant.value]
        seed = self.seed.value.strip() if variant.has_seed else ""
        if seed and not seed.isdecimal():
            raise ValueError("a seed is a whole number")
        clock = self.clock.value.strip()
        options = GameOptions(
            variant=variant.name,
            size=self.board_size.value,
            swap=self.swap.value,
            seed=int(seed) if seed else None,
            first=self.first.value,
            names=tuple(field.value for field in self.names[: variant.players]),
            controllers=tuple(field.value for field in self.kinds[: variant.players]),
            control=None if clock in ("", "off") else TimeControl.parse(clock),
        )
        options.start()
        return partial(self.on_start, options)
