"""Results against the computer, and the level that should give an even game."""

import asyncio
import contextlib
from collections.abc import Iterable, Mapping
from datetime import date
from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Sparkline

from hex_tui.coach import Result, Tally, even_level, periods, tallies
from hex_tui.engine import HexError
from hex_tui.play.options import DEFAULT_LEVEL, LEVEL_WORDS, LEVELS
from hex_tui.play.words import counted
from hex_tui.storage.writer import Writer
from hex_tui.text import sentence
from hex_tui.ui.common.footer import KeyFooter
from hex_tui.ui.common.keys import BACK, HELP
from hex_tui.ui.common.panels import Panel
from hex_tui.ui.common.screen import HexScreen

if TYPE_CHECKING:
    from hex_tui.storage.index.game_index import GameIndex

_NO_GAMES = "Finish a game against the computer, and your results will show here."


def _results(index: "GameIndex", writer: Writer) -> list[Result]:
    """A game without a whole date, or on a rectangle, has no place on this page."""
    writer.wait()
    index.refresh()
    results = []
    for day, level, size, games, wins in index.results_against_computer():
        columns, _, rows = size.partition("x")
        with contextlib.suppress(ValueError):
            if columns == rows:
                when = date.fromisoformat(day)
                results += [Result(when, level, int(rows), n < wins) for n in range(games)]
    return results


def _score(tally: Tally | None) -> Content:
    if tally is None:
        return Content.styled(f"{'·':>8}", "$faint")
    losses = tally.games - tally.wins
    style = "$success" if tally.wins > losses else "$error" if tally.wins < losses else ""
    return Content.styled(f"{f'{tally.wins}–{losses}':>8}", style)


def _table(title: str, rows: Iterable[tuple[str, Mapping[int, Tally]]]) -> Content:
    levels = "".join(f"{f'L{level}':>8}" for level in LEVELS)
    lines = [Content.assemble((f"{title:<10}", "bold"), (levels, "$muted"))]
    for label, by_level in rows:
        lines.append(Content.assemble(f"{label:<10}", *map(_score, map(by_level.get, LEVELS))))
    return Content("\n").join(lines)


class ProgressScreen(HexScreen):
    CSS_PATH = "learn.tcss"
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "play", "Play that level", tooltip="Play the suggested level"),
        Binding("s", "next_size", "Size", tooltip="Show one board size"),
        HELP,
        *BACK,
    ]

    def __init__(self, index: "GameIndex", writer: Writer) -> None:
        super().__init__()
        self._writer = writer
        self._index, self._results, self._level = index, list[Result](), DEFAULT_LEVEL
        self._board_size: int | None = None
        self._advice, self._by_size, self._by_time = Panel(id="advice"), Panel(), Panel()
        self._trend, self._trend_title = Sparkline(), Panel(id="trend")

    def compose(self) -> ComposeResult:
        yield (title := Panel(id="title"))
        title.show("Progress: wins–losses against the computer")
        with VerticalScroll():
            yield from (self._advice, self._by_size, self._by_time, self._trend_title, self._trend)
        yield KeyFooter()

    def on_mount(self) -> None:
        self._trend.display = False
        self.say("Reading your games…")
        self._read()

    def say(self, message: str) -> None:
        self._advice.show(message)

    @work
    async def _read(self) -> None:
        try:
            self._results = await asyncio.to_thread(_results, self._index, self._writer)
        except HexError as error:
            self.say(sentence(error))
        else:
            self._show()

    def _show(self) -> None:
        results, size = self._results, self._board_size
        if (even := even_level(results, size)) is None:
            self.say(_NO_GAMES)
            return
        self._level, where = even.level, f" on {size}×{size}" if size else ""
        self._advice.show(
            Content.assemble(
                (f"Level {even.level}, {LEVEL_WORDS[even.level][0]},", "bold $accent"),
                f" should give you the most even game{where}.\n",
                (f"Your chance is about {even.chance:.0%}, from ", "$muted"),
                (f"{counted(len(results), 'game')}; the latest count most.", "$muted"),
            )
        )
        self._by_size.show(_table("Board", ((f"{n}×{n}", t) for n, t in tallies(results).items())))
        history = periods(results, size)
        self._by_time.show(_table("When", ((p.label, p.levels) for p in history[::-1])))
        strengths = self._trend.data = [period.strength for period in history]
        self._trend.display = len(history) > 1
        change = f"Your strength, from level {strengths[0]:.1f} to {strengths[-1]:.1f}"
        self._trend_title.show(change if len(history) > 1 else "")

    def action_next_size(self) -> None:
        sizes = [None, *tallies(self._results)]
        self._board_size = sizes[(sizes.index(self._board_size) + 1) % len(sizes)]
        self._show()

    async def action_play(self) -> None:
        await self.app.run_action(f"play_computer({self._level})")
