"""Scripts and logs of the Hex Text Protocol."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from hex_tui.engine import Colour, HexError, new_game
from hex_tui.records.errors import RecordError
from hex_tui.records.limits import MOST_NODES
from hex_tui.records.move_words import COLOURS, Word, play_words
from hex_tui.records.sgf_grammar import whole_number
from hex_tui.records.tree import Record

COMMAND = re.compile(
    r"^[ \t]*+(?:[0-9]++[ \t]++)?(?:boardsize[ \t]++[0-9]|clear_board[ \t]*+$|play-game[ \t]"
    rf"|play[ \t]++(?:{'|'.join(COLOURS)})[ \t]++(?:[a-z][0-9]|swap|pass))",
    re.IGNORECASE | re.MULTILINE,
)
_LINE = re.compile(r"^[ \t]*+(?:[0-9]++[ \t]++)?([^#\n]*+)", re.MULTILINE)


@dataclass
class _Board:
    """The commands from one empty board to the next."""

    size: int | tuple[int, int] | None
    words: list[Word] = field(default_factory=list)
    # The colour of a `genmove` whose answer may follow.
    asked: Colour | None = None
    lacks_answers: bool = False
    error: RecordError | None = None

    def read(self, command: str, arguments: list[str], line: int) -> None:
        asked, self.asked = self.asked, None
        if asked is not None and command.startswith("=") and len(arguments) == 1:
            self.words.append(Word(arguments[0], line, asked))
            return
        self.lacks_answers |= asked is not None
        match command, arguments:
            case "boardsize", [_] | [_, _]:
                lengths = [whole_number(length, "the size") for length in arguments]
                self.size = (lengths[0], lengths[-1])
                new_game(self.size)
            case "play", [colour, move] if colour in COLOURS:
                self.words.append(Word(move, line, COLOURS[colour]))
            case "play-game", _:
                self.words += [Word(move, line) for move in arguments]
            case "genmove", [colour] if colour in COLOURS:
                self.asked = COLOURS[colour]
            case "undo", _:
                if not self.words:
                    raise RecordError("there is no move to undo")
                self.words.pop()
            case "loadsgf", _:
                raise RecordError("this script loads another file; open that one")
            case "boardsize" | "play", _:
                raise RecordError(f"cannot read {' '.join([command, *arguments])[:30]!r}")
        if len(self.words) > MOST_NODES:
            raise RecordError(f"a game may have at most {MOST_NODES:,} moves")

    def finish(self) -> Record | RecordError:
        if self.error:
            return self.error
        try:
            record = Record.starting_at(new_game(self.size))
            play_words(record, self.words)
        except HexError as error:
            return RecordError(str(error))
        if self.lacks_answers or self.asked is not None:
            record.notes.append("the script does not hold the engine's answer to genmove")
        return record


def read_script(
    text: str, size: int | tuple[int, int] | None = None
) -> Iterator[Record | RecordError]:
    """Each `boardsize` or `clear_board` after a move starts another game."""
    board, is_first = _Board(size), True
    for line, found in enumerate(_LINE.finditer(text), 1):
        words = found[1].lower().split(maxsplit=MOST_NODES + 1)
        if not words:
            continue
        if words[0] in ("boardsize", "clear_board") and board.words:
            yield board.finish()
            board, is_first = _Board(board.size), False
        try:
            if not board.error:
                board.read(words[0], words[1:], line)
        except HexError as error:
            board.error = RecordError(f"line {line}: {error}")
    if board.words or board.error or is_first:
        yield board.finish()
