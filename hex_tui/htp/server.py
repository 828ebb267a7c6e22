"""Answers Hex Text Protocol commands."""

import math
from collections.abc import Callable

from hex_tui import __version__
from hex_tui.ai.levels import time_for_move
from hex_tui.engine import SWAP, Cell, Colour, GameState, HexError, Move, editing, new_game
from hex_tui.records.diagram import diagram
from hex_tui.text import printable, to_ascii

_COLOURS = {
    **dict.fromkeys(("b", "black", "red"), Colour.RED),
    **dict.fromkeys(("w", "white", "blue"), Colour.BLUE),
}


class BadCommand(HexError):
    pass


def _colour(word: str) -> Colour:
    if word.lower() not in _COLOURS:
        raise BadCommand(f"invalid color {word[:20]!r}")
    return _COLOURS[word.lower()]


def _number(word: str) -> float:
    try:
        number = float(word)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise BadCommand(f"invalid number {word[:20]!r}")
    # A controller reports an overrun as negative time.
    return max(0.0, number)


class Engine:
    """`choose(state, seconds)` supplies the moves."""

    def __init__(
        self, choose: Callable[[GameState, float], Move], seconds: float, swap: bool
    ) -> None:
        self._choose, self._seconds, self._swap = choose, seconds, swap
        self._history = [new_game(swap=swap)]
        self._time_left: dict[Colour, tuple[float, int]] = {}
        self.finished = False
        # Each command, with the numbers of arguments that it takes.
        self._commands: dict[str, tuple[Callable[..., str | None], tuple[int, ...]]] = {
            "protocol_version": (lambda: "2", (0,)),
            "name": (lambda: "hex-tui", (0,)),
            "version": (lambda: __version__, (0,)),
            "known_command": (lambda name: str(name in self._commands).lower(), (1,)),
            "list_commands": (lambda: "\n".join(self._commands), (0,)),
            "hexgui-analyze_commands": (lambda: "", (0,)),
            "quit": (self._quit, (0,)),
            "boardsize": (self._resize, (1, 2)),
            "clear_board": (self._clear, (0,)),
            "play": (self._play, (2,)),
            "genmove": (self._generate, (1,)),
            "undo": (self._undo, (0,)),
            "showboard": (lambda: "\n" + diagram(self._history[-1]), (0,)),
            "final_score": (self._final_score, (0,)),
            "time_settings": (self._set_time, (3,)),
            "time_left": (self._set_time_left, (2, 3)),
        }

    def answer(self, line: str) -> str:
        """The framed reply, or nothing for an empty line."""
        words = printable(line.partition("#")[0]).split()
        if not words:
            return ""
        number = words.pop(0) if words[0].isascii() and words[0].isdigit() else ""
        try:
            if not words or words[0] not in self._commands:
                raise BadCommand("unknown command")
            command, counts = self._commands[words[0]]
            if len(words) - 1 not in counts:
                raise BadCommand(f"{words[0]} takes {' or '.join(map(str, counts))} argument(s)")
            return f"={number} {command(*words[1:]) or ''}\n\n"
        except HexError as error:
            return f"?{number} {to_ascii(str(error))}\n\n"

    def _quit(self) -> None:
        self.finished = True

    def _resize(self, *lengths: str) -> None:
        if not all(length.isascii() and length.isdigit() and len(length) < 9 for length in lengths):
            raise BadCommand("unacceptable size")
        self._history = [new_game((int(lengths[0]), int(lengths[-1])), swap=self._swap)]

    def _clear(self) -> None:
        del self._history[1:]

    def _play(self, player: str, move: str) -> None:
        colour, state, move = _colour(player), self._history[-1], move.lower()
        if move == "pass":
            state = editing.pass_as(state, colour)
        elif move in ("swap", "swap-sides"):
            state = state.play(SWAP)
        elif move == "swap-pieces":
            state.play(SWAP)
            state = editing.swap_pieces(state)
        elif move != "resign":
            state = editing.place_as(state, colour, Cell.parse(move))
        self._history.append(state)

    def _generate(self, player: str) -> str:
        colour, state = _colour(player), self._history[-1]
        if state.outcome:
            return "resign"
        seconds = self._seconds
        if colour in self._time_left:
            left, stones = self._time_left[colour]
            cells = state.empty_mask.bit_count()
            seconds = (
                min(seconds, 0.8 * left / stones)
                if stones
                else time_for_move(seconds, left, 0, cells)
            )
        move = self._choose(editing.with_turn(state, colour), seconds)
        reply = "swap-pieces" if move == SWAP else str(move)
        self._play(player, reply)
        return reply

    def _undo(self) -> None:
        if len(self._history) == 1:
            raise BadCommand("cannot undo")
        self._history.pop()

    def _final_score(self) -> str:
        winner = self._history[-1].winner
        if winner is None:
            raise BadCommand("cannot score")
        return "B+" if winner is Colour.RED else "W+"

    def _set_time(self, *numbers: str) -> None:
        main, period, stones = map(_number, numbers)
        allowance = (main, 0) if main else (period, int(stones))
        unlimited = not any(allowance) or (period and not stones)
        self._time_left = {} if unlimited else dict.fromkeys((Colour.RED, Colour.BLUE), allowance)

    def _set_time_left(self, player: str, seconds: str, stones: str = "0") -> None:
        self._time_left[_colour(player)] = (_number(seconds), int(_number(stones)))
