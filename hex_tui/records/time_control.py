"""How much time the players get."""

import math
import re
from typing import NamedTuple

DAY = 86_400
FORMS = "MINUTES+SECONDS like 5+3, byo-yomi like 10+5x30s, or days like 3d, 3d+1d or 3d+1d/10d"
# Those that a form offers.
LIVE_CLOCKS = ("3+2", "5+3", "10+5", "15+10", "30+30", "10+5x30s")
SLOW_CLOCKS = ("1d", "3d", "7d", "3d+1d/10d")

_NUMBER = r"([0-9]*\.?[0-9]+(?:e-?[0-9]+)?|[0-9]+\.)"
_FISCHER = re.compile(rf"{_NUMBER}m?(?:\+{_NUMBER}s?)?")
_BYO_YOMI = re.compile(rf"{_NUMBER}m?\+([0-9]{{1,9}})[x×*]{_NUMBER}s?")
_DAYS = re.compile(rf"{_NUMBER}d(?:\+{_NUMBER}d(?:/{_NUMBER}d)?)?")


class TimeControl(NamedTuple):
    """In seconds. A player's time is one number, which includes their periods of byo-yomi."""

    base: float
    increment: float = 0.0
    cap: float = math.inf
    is_correspondence: bool = False
    periods: int = 0
    period: float = 0.0

    @classmethod
    def parse(cls, text: str) -> "TimeControl":
        """Read one of the `FORMS`, or raise ValueError."""
        plain = re.sub(r" *([+x×*/]) *", r"\1", text[:100].strip().lower())
        if found := _DAYS.fullmatch(plain):
            base, increment, cap = (float(days or "inf") * DAY for days in found.groups())
            if not found[2]:
                increment = cap = base
            if not (0 < base <= 30 * DAY and increment <= 30 * DAY):
                raise ValueError("a clock of days needs more than 0 and up to 30 days a move")
            if cap < base:
                raise ValueError("the cap of a clock cannot be less than the days it starts with")
            return cls(base, increment, cap, is_correspondence=True)
        if found := _BYO_YOMI.fullmatch(plain):
            control = cls(float(found[1]) * 60, periods=int(found[2]), period=float(found[3]))
            if not (0 < control.periods <= 99 and 0.001 <= control.period <= 3600):
                raise ValueError("byo-yomi needs 1 to 99 periods, of more than 0 and up to 3600 s")
        elif found := _FISCHER.fullmatch(plain):
            control = cls(float(found[1]) * 60, float(found[2] or 0))
        else:
            raise ValueError(f"a clock is {FORMS}, not {text[:20]!r}")
        if not (control.at_start > 0 and control.base <= 600_000 and control.increment <= DAY):
            raise ValueError("a clock needs more than 0 and up to 10000 minutes, plus 0 to 86400 s")
        return control

    def __str__(self) -> str:
        if self.periods:
            return f"{self.base / 60:.10g}+{self.periods}x{self.period:.10g}s"
        if not self.is_correspondence:
            return f"{self.base / 60:.10g}+{self.increment:.10g}"
        base, increment, cap = (f"{seconds / DAY:.10g}d" for seconds in self[:3])
        if base == increment == cap:
            return base
        return f"{base}+{increment}/{cap}" if self.cap < math.inf else f"{base}+{increment}"

    @property
    def in_words(self) -> str:
        if self.is_correspondence:
            days = f"{self.base / DAY:g} day{'s' * (self.base != DAY)}"
            if self.increment >= self.cap == self.base:
                return f"{days} a move"
            cap = f", up to {self.cap / DAY:g}" if self.cap < math.inf else ""
            return f"{days}, and {self.increment / DAY:g} more a move{cap}"
        if self.periods:
            return f"{self.base / 60:g} min, then {self.periods} periods of {self.period:g} s"
        return f"{self.base / 60:g} min, and {self.increment:g} s a move"

    @property
    def at_start(self) -> float:
        return self.base + self.periods * self.period

    def periods_left(self, left: float) -> int:
        """The one that is running counts."""
        return min(self.periods, math.ceil(round(left / self.period, 9))) if self.periods else 0

    def on_face(self, left: float) -> float:
        """The main time while there is any, and then what is left of the period."""
        if (main := left - self.periods * self.period) > 0:
            return main
        return left - max(0, self.periods_left(left) - 1) * self.period

    def after_move(self, left: float) -> float:
        """A period that was not used up is whole again."""
        return min(self.cap, max(left + self.increment, self.periods_left(left) * self.period))
