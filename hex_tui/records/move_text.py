"""Move lists as people type them, with optional header lines such as `size: 13`."""

import re
import textwrap
from collections.abc import Iterator

from hex_tui.engine import SWAP, Cell, Colour, Concede, Ending, HexError, OffBoard, Seat, new_game
from hex_tui.records.errors import RecordError
from hex_tui.records.lines import single_line
from hex_tui.records.sgf_grammar import MOST_NODES
from hex_tui.records.tree import Action, Node, Record, Special
from hex_tui.text import printable

_HEADER = re.compile(r"(size|variant|seed|swap|first|red|blue|green)\s*[:=]\s*(.*)", re.IGNORECASE)
_SIZE_PREFIX = re.compile(r"(?:size\s+(\d+(?:x\d+)?)|(\d+x\d+))\b[:,]?", re.IGNORECASE)
_SEPARATORS = re.compile(r"[\s,;\"']+|(?<![\w-])\d+\s*[.):](?!\d)|(?<=\d)[-.]")
_RUN_OF_CELLS = re.compile(r"(?:[a-z][0-9]{1,2})++")
_CELL = re.compile(r"[a-z][0-9]+")
_HERE = "|"
_REASONS = {
    str(Concede(Colour.RED, reason)): reason for reason in Ending if reason is not Ending.CONNECTED
}
_ACTIONS: dict[str, Action] = {
    "swap": SWAP,
    "swap-sides": SWAP,
    **{str(special): special for special in Special},
    **{
        f"{colour.name.lower()}-{word}": Concede(colour, reason)
        for colour in Colour
        for word, reason in _REASONS.items()
    },
}


def _words(line: str) -> list[str]:
    words = (word for word in _SEPARATORS.split(line.lower()) if word and not word.isdigit())
    return [
        part for w in words for part in (_CELL.findall(w) if _RUN_OF_CELLS.fullmatch(w) else [w])
    ]


def _is_move(word: str) -> bool:
    return word in _ACTIONS or word in (_HERE, "resign", "forfeit") or bool(_CELL.fullmatch(word))


def looks_like_moves(text: str) -> bool:
    first = text.strip()[:200]
    return bool(
        _HEADER.match(first) or _SIZE_PREFIX.match(first) or any(map(_is_move, _words(first)[:1]))
    )


def read_move_lists(text: str, size: int | None = None) -> Iterator[Record | RecordError]:
    """A second `size` starts another game. Prose before or after the moves is kept as a comment."""
    game = _Game(size)
    for number, found in enumerate(re.finditer(r"^.*$", text, re.MULTILINE), 1):
        line = found[0].strip()
        header, prefix = _HEADER.fullmatch(line), _SIZE_PREFIX.match(line)
        if (prefix or (header and header[1].lower() == "size")) and game.has_begun:
            yield game.finish()
            game = _Game(size)
        if line and not game.error:
            try:
                game.read(line, header, prefix)
            except HexError as error:
                game.error = RecordError(f"line {number}: {error}")
        if game.error and not game.has_begun:
            break
    yield game.finish()


class _Game:
    def __init__(self, size: int | None) -> None:
        self.headers: dict[str, str] = {}
        self.default_size = size
        self.record: Record | None = None
        self.here: Node | None = None
        self.prose: list[str] = []
        self.count = 0
        self.error: RecordError | None = None

    @property
    def has_begun(self) -> bool:
        return self.record is not None or "size" in self.headers

    def read(self, line: str, header: re.Match[str] | None, prefix: re.Match[str] | None) -> None:
        self.count += 1
        if self.count > MOST_NODES or len(line) > MOST_NODES:
            raise RecordError("this is too long to be a move list")
        if header and self.record is None:
            self.headers[header[1].lower()] = header[2]
            return
        if prefix:
            self.headers["size"], line = prefix[1] or prefix[2], line[prefix.end() :]
        words = _words(line)
        if words and not any(map(_is_move, words)) and (len(words) > 1 or self.record is None):
            self.prose.append(line)
            return
        if words and self.prose and self.record:
            raise RecordError(f"{self.prose[0][:30]!r}, above, is not a move")
        for word in words:
            self._play(self.record or self._start(), word)

    def _number(self, name: str, text: str) -> int:
        if not re.fullmatch(r"-?[0-9]{1,30}", text.strip()):
            raise RecordError(f"{name} must be a whole number, not {text[:20]!r}")
        return int(text)

    def _start(self) -> Record:
        headers = self.headers
        lengths = [self._number("size", n) for n in headers.get("size", "0").lower().split("x", 1)]
        first = self._number("first", headers.get("first", "1"))
        if not 1 <= first <= len(Seat):
            raise RecordError(f"there is no player {first}")
        state = new_game(
            (lengths[0], lengths[-1]) if "size" in headers else self.default_size,
            variant=headers.get("variant", "standard").lower(),
            swap=headers.get("swap", "on").lower() != "off",
            seed=self._number("seed", headers["seed"]) if "seed" in headers else None,
            first=Seat(first - 1),
        )
        if state.rules.variant.has_seed and "seed" not in headers:
            raise RecordError("the seed of the layout is missing; add a line like 'seed: 7'")
        self.record = record = Record.starting_at(state)
        colours = (state.colour_of(seat) for seat in sorted(state.seating))
        record.names = tuple(headers.get(colour.name.lower(), "") for colour in colours)
        record.root.comment, self.prose = "\n".join(self.prose), []
        return record

    def _play(self, record: Record, word: str) -> None:
        state = record.current.state
        self.count += 1
        try:
            if word == _HERE:
                self.here = record.current
            elif word in ("resign", "forfeit"):
                loser = state.winner.rival if state.winner is not None else state.to_move
                record.append(Concede(loser or Colour.RED, _REASONS[word]))
            else:
                record.append(_ACTIONS.get(word) or Cell.parse(word))
        except HexError as error:
            unsized = isinstance(error, OffBoard) and "size" not in self.headers
            advice = "; give the size first, as in '13x13 c2 d4'" * unsized
            raise RecordError(f"move {state.moves_played + 1}: {error}{advice}") from None

    def finish(self) -> Record | RecordError:
        if self.error:
            return self.error
        if not self.has_begun:
            return RecordError("line 1: found no SGF record, HexWorld link or move list")
        try:
            record = self.record or self._start()
        except HexError as error:
            return RecordError(f"in the header: {error}")
        end = record.current
        end.comment = "\n".join(filter(None, (end.comment, *self.prose)))
        record.current = self.here or end
        return record


def _word(action: Action) -> str:
    if isinstance(action, Concede):
        return f"{action.colour.name.lower()}-{action}"
    return "swap-sides" if action == SWAP else str(action)


def write_move_list(record: Record) -> str:
    state = record.root.state
    board, rules = state.board, state.rules
    headers = {
        "size": board.size if board.columns == board.rows else board.label,
        "variant": rules.variant.name * (rules.variant.name != "standard"),
        "seed": "" if rules.seed is None else rules.seed,
        "swap": "off" * (rules.variant.has_swap and not rules.swap),
        "first": state.seating[0] + 1 if state.seating[0] else "",
        **{c.name.lower(): printable(record.names[state.seat_of(c)]) for c in rules.colours},
    }
    played, ahead = single_line(record, "a move list")
    words = [*map(_word, played), *[_HERE] * bool(ahead), *map(_word, ahead)]
    lines = [f"{name}: {value}" for name, value in headers.items() if value != ""]
    return "\n".join([*lines, *textwrap.wrap(" ".join(words), 78, break_on_hyphens=False)]) + "\n"
