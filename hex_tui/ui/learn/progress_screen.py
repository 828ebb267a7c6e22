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

from hex_tui.coach.deck import Deck
from hex_tui.coach.progress import Result, Tally, even_level, periods, tallies
from hex_tui.coach.topics import TOPICS
from hex_tui.engine import HexError
from hex_tui.play.options import DEFAULT_LEVEL, LEVEL_WORDS, LEVELS
from hex_tui.play.words import counted
from hex_tui.storage.writer import Writer
from hex_tui.tactics.reasons import Kind
from hex_tui.text import sentence
from hex_tui.ui.common.footer import KeyFooter
from hex_tui.ui.common.keys import BACK, HELP
from hex_tui.ui.common.navigation import OpenLesson, OpenPuzzles
from hex_tui.ui.common.panels import Panel, clickable
from hex_tui.ui.common.screen import Availability, HexScreen, Parameters, available

if TYPE_CHECKING:
    from hex_tui.storage.index.game_index import GameIndex

_NO_GAMES = "Finish a game against the computer, and your results will show here."
_NO_MISTAKES = "After a game, press a for its report. Your kinds of mistake are counted here."
_MOST_KINDS = 4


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


def _score(tally: Tally | None, width: int) -> Content:
    if tally is None:
        return Content.styled("·".rjust(width), "$faint")
    losses = tally.games - tally.wins
    style = "$success" if tally.wins > losses else "$error" if tally.wins < losses else ""
    return Content.styled(f"{tally.wins}–{losses}".rjust(width), style)


def _table(title: str, rows: Iterable[tuple[str, Mapping[int, Tally]]]) -> Content:
    rows = list(rows)
    levels = sorted({*LEVELS, *(level for _, by_level in rows for level in by_level)})
    width = 64 // len(levels)
    headings = "".join(f"L{level}".rjust(width) for level in levels)
    lines = [Content.assemble((f"{title:<10}", "bold"), (headings, "$muted"))]
    for label, by_level in rows:
        scores = (_score(by_level.get(level), width) for level in levels)
        lines.append(Content.assemble(f"{label:<10}", *scores))
    return Content("\n").join(lines)


def _mistakes(recurring: list[tuple[Kind, int]]) -> Content:
    if not recurring:
        return Content.styled(_NO_MISTAKES, "$muted")
    lines = [Content.styled("Mistakes that recur in your games", "bold")]
    for rank, (kind, count) in enumerate(recurring[:_MOST_KINDS]):
        topic, keys = TOPICS[kind], ("L ", "P ") if not rank else ("  ", "  ")
        offers = [
            clickable(Content.styled(f"{keys[0]}Lesson", "$accent"), f"screen.lesson({rank})")
        ]
        if topic.puzzles:
            label = Content.styled(f"{keys[1]}Puzzles", "$accent")
            offers.append(clickable(label, f"screen.puzzles({rank})"))
        lines.append(Content("  ").join([Content(f"{count:>4}×  {topic.title:<28}"), *offers]))
    return Content("\n").join(lines)


class ProgressScreen(HexScreen):
    CSS_PATH = "learn.tcss"
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "play", "Play that level", tooltip="Play the suggested level"),
        Binding("s", "next_size", "Size", tooltip="Show one board size"),
        Binding("L", "lesson", "Lesson", tooltip="The lesson on your commonest mistake"),
        Binding("P", "puzzles", "Puzzles", tooltip="Puzzles on your commonest mistake"),
        HELP,
        *BACK,
    ]

    def __init__(self, index: "GameIndex", writer: Writer, deck: Deck) -> None:
        super().__init__()
        self._recurring, self._mistakes = deck.recurring(), Panel()
        self._writer = writer
        self._index, self._results, self._level = index, list[Result](), DEFAULT_LEVEL
        self._board_size: int | None = None
        self._advice, self._by_size, self._by_time = Panel(id="advice"), Panel(), Panel()
        self._trend, self._trend_title = Sparkline(), Panel(id="trend")

    def compose(self) -> ComposeResult:
        yield (title := Panel(id="title"))
        title.show("Progress: wins–losses against the computer")
        with VerticalScroll():
            yield from (self._advice, self._mistakes, self._by_size, self._by_time)
            yield from (self._trend_title, self._trend)
        yield KeyFooter()

    def on_mount(self) -> None:
        self._trend.display = False
        self._mistakes.show(_mistakes(self._recurring))
        self.say("Reading your games…")
        self._read()

    def availability(self, action: str, parameters: Parameters) -> Availability:
        topic = TOPICS[self._recurring[0][0]] if self._recurring else None
        needs = {"lesson": topic, "puzzles": parameters or (topic and topic.puzzles)}
        return available(needs.get(action, True))

    def action_lesson(self, rank: int = 0) -> None:
        self.post_message(OpenLesson(TOPICS[self._recurring[rank][0]].lesson))

    def action_puzzles(self, rank: int = 0) -> None:
        self.post_message(OpenPuzzles(TOPICS[self._recurring[rank][0]].puzzles))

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
