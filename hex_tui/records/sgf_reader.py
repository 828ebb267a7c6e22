"""Reads SGF in the dialects of HexGui, Benzene, PlayHex, Little Golem and this program."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache

from hex_tui.engine import (
    SWAP,
    Cell,
    Colour,
    Concede,
    Ending,
    GameState,
    HexError,
    NotAMove,
    Seat,
    new_game,
)
from hex_tui.records import sgf_names as names
from hex_tui.records.errors import Places, RecordError
from hex_tui.records.sgf_grammar import RawNode, SgfFault, parse_tree, unescape
from hex_tui.records.swaps import check_bare_swap
from hex_tui.records.tree import HUMAN, Action, Node, Record, Setup, Special, TimeControl

GAME_START = re.compile(r"\(\s*+;")
_ROOT = re.compile(r"\(\s*+;[^;()]{0,400}?(?<![A-Za-z])(?:FF|GM|SZ)\s*+\[", re.IGNORECASE)
_STRAY_MOVE = re.compile(r";\s*+[BW]\[")
_TWO_LETTERS = re.compile("[a-z]{2}")
_SETUP = frozenset((*names.STONES, "AE", "PL"))
_SWAPS = ("swap", "swap-sides", "swap-pieces")
_CONCESSIONS = {"resign": Ending.RESIGNED, "forfeit": Ending.FORFEIT}
_OTHER_GAMES = {"1": "Go", "2": "Othello", "3": "chess", "4": "Gomoku", "6": "backgammon"}

Properties = dict[str, list[str]]


def read_sgf(text: str) -> Iterator[Record | RecordError]:
    """Each game, or what is wrong with it."""
    places, at, rereading = Places(text), 0, 0
    while True:
        found = GAME_START.search(text, at)
        if stray := _STRAY_MOVE.search(text, at, found.start() if found else len(text)):
            yield places.error(stray.start(), "these moves stand outside any game")
        if found is None:
            return
        start, end = found.start(), None
        try:
            root, end = parse_tree(text, start)
            yield _Reader(root).record()
            at = end
        except SgfFault as fault:
            yield places.error(fault.offset, fault)
            # A damaged game may have swallowed the start of the next.
            following = _ROOT.search(text, start + 1, len(text) if end is None else end)
            at = following.start() if following else end or len(text)
            swallowed = end or (fault.offset if text.find("]", fault.offset) >= 0 else len(text))
            rereading += max(0, swallowed - at)
            if rereading > 2 * len(text) + 100_000:
                yield places.error(at, "the rest is too damaged to read")
                return


@lru_cache(maxsize=2048)
def _cell(word: str) -> Cell:
    if _TWO_LETTERS.fullmatch(word):
        return Cell(ord(word[0]) - ord("a"), ord(word[1]) - ord("a"))
    return Cell.parse(word)


def _cells(value: str) -> list[Cell]:
    """One cell, or a block of them given by two corners."""
    corners = [_cell(word.strip().lower()) for word in value.split(":", 1) if value.strip()]
    if len(corners) < 2:
        return corners
    columns, rows = (range(min(pair), max(pair) + 1) for pair in zip(*corners))
    return [Cell(column, row) for row in rows for column in columns]


def _take(properties: Properties, name: str) -> str:
    values = properties.pop(name, [""])
    if len(set(values)) > 1:
        raise RecordError(f"{name} has more than one value")
    return unescape(values[0])


def _whole(text: str, what: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,30}", text.strip()):
        raise RecordError(f"{what} must be a whole number, not {text[:20]!r}")
    return int(text)


def _moves_from(node: RawNode) -> Iterator[tuple[str, str]]:
    """(property, word) of each move down the main line."""
    while True:
        for name in names.MOVES:
            if name in node.properties:
                yield name, node.properties[name][0].strip().lower()
        if not node.children:
            return
        node = node.children[0]


class _Reader:
    def __init__(self, root: RawNode) -> None:
        self.root = root
        self.current: Node | None = None
        self.is_ours = self.is_golem = False
        self.seats = 2

    def record(self) -> Record:
        raw = self.root
        try:
            record = self._header(raw.properties)
            move = {n: raw.properties.pop(n) for n in names.MOVES if n in raw.properties}
            if move:
                raw.children = [RawNode(raw.offset, move, raw.children)]
            record.root.setup = self._setup(raw.properties)
            if record.root.setup:
                record.root.state = record.root.setup.apply(record.root.state)
            self._annotate(record.root, raw.properties)
            pending = [(child, record.root) for child in reversed(raw.children)]
            while pending:
                raw, parent = pending.pop()
                node = self._node(raw, parent)
                pending += [(child, node) for child in reversed(raw.children)]
        except HexError as error:
            raise SgfFault(raw.offset, error) from None
        self._honour_result(record.root)
        record.current = self.current or record.root.end()
        return record

    def _header(self, properties: Properties) -> Record:
        self._check_dialect(properties)
        record = Record.starting_at(self._empty_board(properties))
        state = record.root.state
        self.seats = len(state.seating)
        by_colour = [_take(properties, name) for name in names.NAMES[: self.seats]]
        record.names = tuple(by_colour[state.colour_of(Seat(seat))] for seat in range(self.seats))
        record.date = _take(properties, "DT")
        if controllers := self._by_seat(properties, "HXPLAYERS"):
            if not all(re.fullmatch(f"{HUMAN}|engine|computer:[1-8]", who) for who in controllers):
                raise RecordError("HXPLAYERS names an unknown kind of player")
            record.controllers = tuple(controllers)
        if score := self._by_seat(properties, "HXSCORE"):
            record.score = tuple(_whole(points, "a score") for points in score)
        if clock := _take(properties, "HXCLOCK"):
            try:
                record.control = TimeControl.parse(clock)
            except ValueError as error:
                raise RecordError(str(error)) from None
        record.times = self._times(properties, "HXLEFT")
        return record

    def _check_dialect(self, properties: Properties) -> None:
        version = _whole(_take(properties, "HXFORMAT") or "0", "the format version")
        if version > names.FORMAT_VERSION:
            raise RecordError(f"this is format {version}, from a newer hex-tui; upgrade to open it")
        self.is_ours = version > 0
        game = _take(properties, "GM").strip()
        if game not in ("", "11"):
            raise RecordError(
                f"this is a record of {_OTHER_GAMES.get(game, 'another game')}, not Hex"
            )
        if not game:
            first = next((m for m in _moves_from(self.root) if _TWO_LETTERS.fullmatch(m[1])), None)
            if first and first[0] == "B":
                raise RecordError("this looks like a record of Go, not Hex (it has no GM[11])")
            self.is_golem = (
                bool(first) or "littlegolem" in "".join(properties.get("SO", [])).lower()
            )
        for name in ("FF", "CA"):
            properties.pop(name, None)
        if properties.get("AP", [""])[0].startswith("hex-tui"):
            del properties["AP"]

    @staticmethod
    def _empty_board(properties: Properties) -> GameState:
        lengths = [_whole(n, "the size") for n in (_take(properties, "SZ") or "11").split(":", 1)]
        seed, first = (
            _take(properties, "HXSEED"),
            _whole(_take(properties, "HXFIRST") or "1", "HXFIRST"),
        )
        if not 1 <= first <= len(Seat):
            raise RecordError(f"there is no player {first}")
        state = new_game(
            (lengths[0], lengths[-1]),
            variant=_take(properties, "HXVARIANT").lower() or "standard",
            swap=_take(properties, "HXSWAP").lower() != "off",
            seed=_whole(seed, "the seed") if seed else None,
            first=Seat(first - 1),
        )
        if state.rules.variant.has_seed and not seed:
            raise RecordError("the seed of the layout, HXSEED, is missing")
        return state

    def _by_seat(self, properties: Properties, name: str) -> list[str]:
        values = properties.pop(name, [])
        if values and len(values) != self.seats:
            raise RecordError(f"{name} needs one value for each player")
        return [value.lower() for value in values]

    def _times(self, properties: Properties, name: str) -> tuple[float, ...] | None:
        try:
            times = tuple(map(float, self._by_seat(properties, name)))
        except ValueError:
            times = (math.nan,)
        if not all(0 <= seconds < 1e9 for seconds in times):
            raise RecordError(f"{name} must hold numbers of seconds")
        return times or None

    def _colour(self, index: int) -> Colour:
        if index >= self.seats:
            raise RecordError("Green is not in this game")
        return Colour(index).rival if self.is_golem else Colour(index)

    def _setup(self, properties: Properties) -> Setup | None:
        if _SETUP.isdisjoint(properties):
            return None
        changes: dict[Cell, Colour | None] = {}
        for index, name in enumerate(("AE", *names.STONES), -1):
            for value in dict.fromkeys(properties.pop(name, [])):
                colour = None if index < 0 else self._colour(index)
                for cell in _cells(value):
                    if changes.get(cell) not in (None, colour):
                        raise RecordError(f"{cell} is set up in two colours")
                    changes[cell] = colour
        turn = _take(properties, "PL").strip().upper()
        turns = {"B": 0, "BLACK": 0, "1": 0, "W": 1, "WHITE": 1, "2": 1, "G": 2}
        if turn and turn not in turns:
            raise RecordError(f"PL must be B or W, not {turn[:10]!r}")
        setup = Setup(tuple(sorted(changes.items())), self._colour(turns[turn]) if turn else None)
        return None if setup == Setup() else setup

    def _node(self, raw: RawNode, parent: Node) -> Node:
        properties = raw.properties
        played = [name for name in names.MOVES if name in properties]
        if len(played) > 1:
            raise RecordError("one node holds two moves")
        colour = action = None
        if played:
            colour = self._colour(names.MOVES.index(played[0]))
            if properties[played[0]][0].strip().lower() == "swap":
                check_bare_swap(parent.state)
            action = self._action(raw, played[0], colour)
        node = parent.add(colour, action, self._setup(properties))
        if properties:
            self._annotate(node, properties)
        return node

    def _action(self, raw: RawNode, name: str, colour: Colour) -> Action:
        word = _take(raw.properties, name).strip().lower()
        if word in ("", "pass"):
            return Special.PASS
        if word in _CONCESSIONS:
            reasons = {"time": Ending.TIME, "unstated": Ending.UNSTATED}
            return Concede(colour, reasons.get(_take(raw.properties, "HXWHY"), _CONCESSIONS[word]))
        if word not in _SWAPS:
            try:
                return _cell(word)
            except NotAMove:
                raise RecordError(f"{word[:20]!r} is not a move") from None
        if self.is_golem:
            return Special.SWAP_PIECES
        # Old files mislabel the swap, but the next move shows what was meant.
        following = next((n for n, w in _moves_from(raw) if w not in _CONCESSIONS), None)
        if following is None or self.is_ours:
            return Special.SWAP_PIECES if word == "swap-pieces" else SWAP
        return SWAP if following == name else Special.SWAP_PIECES

    def _annotate(self, node: Node, properties: Properties) -> None:
        node.comment = "\n".join(map(unescape, properties.pop("C", [])))
        node.times = self._times(properties, "HXTIMES")
        if properties.pop("HXHERE", None):
            self.current = node
        node.extra = properties

    def _honour_result(self, root: Node) -> None:
        """A result that the moves do not show becomes a last node."""
        text, end = root.extra.get("RE", [""])[0], root.end()
        if (result := names.read_result(text)) and not end.state.outcome and self.seats == 2:
            winner, reason = result
            end = end.add(winner.rival, Concede(winner.rival, reason))
        if end.state.outcome and root.extra.get("RE") == [names.result_text(end.state.outcome)]:
            del root.extra["RE"]
