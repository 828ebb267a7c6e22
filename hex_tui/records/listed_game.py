"""The lines of one game of a move list, and the signs that they are really several games."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from hex_tui.engine import Colour, Concede, Ending, HexError, Seat, new_game
from hex_tui.records.errors import RecordError
from hex_tui.records.limits import MOST_NODES
from hex_tui.records.move_words import CELL, COLOURS, SWAPS, Word, is_move, play_words
from hex_tui.records.sgf_grammar import whole_number
from hex_tui.records.tree import Record

SPELLINGS = {"resigns": "resign", "resigned": "resign", "passes": "pass", "swaps": "swap"}
_NAMES = ("red", "blue", "green")
# Shorter lines are the moves, or pairs of moves, of one game.
_SHORTEST_GAME = 3
# Two games this long almost always share a cell.
_TELLING_LENGTH = 16


@dataclass
class Gap:
    """The lines since the last move that hold none."""

    prose: list[str] = field(default_factory=list)
    # The first line that is neither a heading nor a rule, with its number.
    sentence: tuple[int, str] | None = None
    has_heading: bool = False
    has_rule: bool = False


@dataclass
class ListedGame:
    headers: dict[str, str] = field(default_factory=dict)
    words: list[Word] = field(default_factory=list)
    # Words that name the player of the move at that index.
    players: dict[int, str] = field(default_factory=dict)
    played: set[str] = field(default_factory=set)
    title: Gap = field(default_factory=Gap)
    remarks: list[str] = field(default_factory=list)
    is_numbered: bool = False
    # Until the numbers have reached 2, another 1 may be the reply, as in "1... f6".
    has_counted: bool = False
    # The index in `words` at which each later line, and each later paragraph, starts.
    lines: list[int] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)
    # The colour that a line names after its last move.
    winner: str = ""
    has_clash: bool = False
    notes: dict[str, None] = field(default_factory=dict)
    error: RecordError | None = None

    @property
    def has_begun(self) -> bool:
        return bool(self.words) or "size" in self.headers

    @property
    def is_over(self) -> bool:
        return bool(self.winner) or self.words[-1].text.endswith(("resign", "forfeit"))

    @property
    def rules(self) -> dict[str, str]:
        """The headers that also hold for the games that follow."""
        return {name: value for name, value in self.headers.items() if name not in _NAMES}

    def starts_paragraph(self, line: int) -> bool:
        return line > self.words[-1].line + 1

    def add(self, words: list[str], line: int) -> None:
        if self.words:
            self.lines.append(len(self.words))
            if self.starts_paragraph(line):
                self.paragraphs.append(len(self.words))
        for word, following in zip(words, [*words[1:], ""]):
            if word in COLOURS and is_move(SPELLINGS.get(following, following)):
                self.players[len(self.words)] = word
            else:
                self.words.append(Word(SPELLINGS.get(word, word), line))
        self.played.update(filter(CELL.fullmatch, words))
        if len(self.words) > MOST_NODES:
            raise RecordError("this is too long to be a move list")

    def ends_at(self, gap: Gap, number: int | None, words: list[str]) -> bool:
        """Whether these moves, after that gap, begin another game."""
        if self.is_numbered and self.has_counted and number is not None:
            return number == 1
        if not (gap.has_heading or gap.has_rule):
            return False
        is_new = number == 1 or not self.played.isdisjoint(words)
        if not is_new:
            is_new = gap.has_heading and (gap.has_rule or self.title.has_heading)
            reading = "another game" if is_new else "the same game"
            self.notes[f"the moves after a heading or a rule were read as {reading}"] = None
        return is_new

    def unit_shown_by(self, words: list[str], line: int) -> str | None:
        """Whether each "line" or "paragraph" is a game, if these moves cannot continue this one."""
        if self.has_clash or not _clashes(self.words[:2], self.played, words):
            return None
        self.has_clash = True
        starts = [*self.paragraphs, *([len(self.words)] if self.starts_paragraph(line) else [])]
        if starts and starts[-1] >= _SHORTEST_GAME * len(starts):
            last = self.words[starts[-1] :]
            if not (last and _clashes(last[:2], {word.text for word in last}, words)):
                return "paragraph"
        is_long = len(self.words) >= _SHORTEST_GAME * (len(self.lines) + 1)
        return "line" if is_long and len(words) > 1 else None

    def cut(self, starts: list[int]) -> list["ListedGame"]:
        """Into the games that start at these words."""
        games = []
        for start, end in itertools.pairwise([0, *starts, len(self.words)]):
            words = self.words[start:end]
            game = replace(self, title=Gap(), headers=self.rules) if start else replace(self)
            game.words, game.played = words, {w.text for w in words if CELL.fullmatch(w.text)}
            game.players = {
                i - start: self.players[i] for i in range(start, end) if i in self.players
            }
            game.lines = [i for i in range(1, len(words)) if words[i].line != words[i - 1].line]
            game.paragraphs, game.notes, game.has_clash = [], dict(self.notes), False
            if end < len(self.words):
                game.remarks, game.winner = [], ""
            games.append(game)
        return games

    def records(self, default_size: int | tuple[int, int] | None) -> Iterator[Record | RecordError]:
        """More than one if a line ends with a connection, and stones follow on the next."""
        record = self._record(default_size)
        if isinstance(record, Record) and self.lines and not self.is_numbered:
            if record.current.state.outcome:
                line = record.current.path()
                end = next(index for index, node in enumerate(line) if node.state.outcome)
                if end in self.lines and any(CELL.fullmatch(w.text) for w in self.words[end:]):
                    for game in self.cut([end]):
                        yield from game.records(default_size)
                    return
            if self._may_be_several(record):
                record.notes.append(
                    "the lines were read as one game; if each is a game, start it with its size,"
                    " as in '11x11 c2 d4'"
                )
        yield record

    def _may_be_several(self, record: Record) -> bool:
        outcome = record.root.end().state.outcome
        if outcome and outcome.reason is Ending.CONNECTED:
            return False
        return _SHORTEST_GAME <= self.lines[0] < min(_TELLING_LENGTH, len(self.words) - 1)

    def _record(self, default_size: int | tuple[int, int] | None) -> Record | RecordError:
        if self.error:
            return self.error
        try:
            record = self._start(default_size)
        except HexError as error:
            return RecordError(f"in the header: {error}")
        # Beside R for Red, B is Blue.
        uses_red = not {"r", "red"}.isdisjoint(self.players.values())
        colours = {**COLOURS, "b": Colour.BLUE} if uses_red else COLOURS
        for index, player in self.players.items():
            self.words[index] = self.words[index]._replace(colour=colours[player])
        advice = "" if "size" in self.headers else "; give the size first, as in '13x13 c2 d4'"
        try:
            play_words(record, self.words, self.is_numbered, advice)
        except RecordError as error:
            return error
        if self.winner:
            _honour_winner(record, colours[self.winner])
        record.root.comment = "\n".join(self.title.prose)
        end = record.root.end()
        end.comment = "\n".join(filter(None, (end.comment, *self.remarks)))
        record.notes += self.notes
        return record

    def _start(self, default_size: int | tuple[int, int] | None) -> Record:
        headers = self.headers
        lengths = [whole_number(n, "size") for n in headers.get("size", "0").lower().split("x", 1)]
        first = whole_number(headers.get("first", "1"), "first")
        if not 1 <= first <= len(Seat):
            raise RecordError(f"there is no player {first}")
        state = new_game(
            (lengths[0], lengths[-1]) if "size" in headers else default_size,
            variant=headers.get("variant", "standard").lower(),
            swap=headers.get("swap", "on").lower() != "off",
            seed=whole_number(headers["seed"], "seed") if "seed" in headers else None,
            first=Seat(first - 1),
        )
        if state.rules.variant.has_seed and "seed" not in headers:
            raise RecordError("the seed of the layout is missing; add a line like 'seed: 7'")
        record = Record.starting_at(state)
        colours = (state.colour_of(seat) for seat in sorted(state.seating))
        record.names = tuple(headers.get(colour.name.lower(), "") for colour in colours)
        return record


def _clashes(opening: list[Word], played: set[str], words: list[str]) -> bool:
    """Whether a line repeats a cell, or has a swap of its own."""
    repeated = set(filter(CELL.fullmatch, played.intersection(words)))
    if len(opening) == 2 and opening[1].text in ("swap", "swap-pieces"):
        # The swap may have moved that stone away.
        repeated.discard(opening[0].text)
    moves = [word for word in words[:4] if word not in COLOURS]
    return bool(repeated) or (len(moves) > 1 and moves[1] in SWAPS)


def _honour_winner(record: Record, winner: Colour) -> None:
    end = record.root.end()
    if end.state.outcome is None and len(record.names) == 2:
        conceded = end.add(winner.rival, Concede(winner.rival, Ending.UNSTATED))
        record.current = conceded if record.current is end else record.current
    elif end.state.winner is not winner:
        record.notes.append(f"the moves do not show the stated win for {winner.label}")
