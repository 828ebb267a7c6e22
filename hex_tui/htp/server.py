"""Answers Hex Text Protocol commands."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from hex_tui import __version__
from hex_tui.ai.levels import time_for_move
from hex_tui.engine import SWAP, Cell, Colour, Concede, GameState, HexError, Move, editing, new_game
from hex_tui.htp.info_lines import SCALES
from hex_tui.records.diagram import diagram
from hex_tui.records.move_words import COLOURS
from hex_tui.text import printable, to_ascii

if TYPE_CHECKING:
    from hex_tui.htp.analysis_commands import AnalysisCommands

# HexGui's menu: how to show the reply, a title, and the command with the colour to move.
_MENU = """\
pspairs/Candidates/candidates %m
var/Best line/best-line %m
string/Verdict/verdict %m
plist/Winning moves (proved)/winning-moves %m
pspairs/Wins and losses (proved)/proofs %m"""
_DEFAULT_INTERVAL = 1.0
_SYMMETRIES = {"0": (0,), "1": (1,), "all": (0, 1)}


class BadCommand(HexError):
    pass


class _Step(NamedTuple):
    state: GameState
    is_own_move: bool = False
    # After `swap-pieces`: the position if the controller meant a swap of sides, as HexGui 0.9 does.
    as_sides: GameState | None = None
    resigned: Colour | None = None


def _colour(word: str) -> Colour:
    if word.lower() not in COLOURS:
        raise BadCommand(f"invalid color {word[:20]!r}")
    return COLOURS[word.lower()]


def _number(word: str) -> float:
    try:
        number = float(word)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise BadCommand(f"invalid number {word[:20]!r}")
    # A controller reports an overrun as negative time.
    return max(0.0, number)


def _analysis_arguments(words: list[str]) -> tuple[Colour | None, float]:
    """`[COLOUR] [[interval] CENTISECONDS]`. Other options are ignored."""
    colour = COLOURS.get(words[0].lower()) if words else None
    words = words if colour is None else words[1:]
    if "interval" in words[:-1]:
        return colour, _number(words[words.index("interval") + 1]) / 100
    if len(words) % 2:
        return colour, _number(words[0]) / 100
    return colour, _DEFAULT_INTERVAL


class Engine:
    """`choose(state, seconds)` supplies the moves, and may concede. With `old_swap`, the word
    `swap-pieces` means a swap of sides.
    """

    def __init__(
        self,
        choose: Callable[[GameState, float], Move],
        seconds: float,
        swap: bool,
        old_swap: bool = False,
        analysis: "AnalysisCommands | None" = None,
    ) -> None:
        self._choose, self._seconds, self._swap, self._old_swap = choose, seconds, swap, old_swap
        self._analysis = analysis
        self._history = [_Step(new_game())]
        # Set by a command whose reply goes on until the next one arrives.
        self._stream: Callable[[Callable[[], bool], Callable[[str], None]], None] | None = None
        self._time_left: dict[Colour, tuple[float, int]] = {}
        self.finished = False
        # Each command, with the numbers of arguments that it takes.
        self._commands: dict[str, tuple[Callable[..., str | None], Sequence[int]]] = {
            "protocol_version": (lambda: "2", (0,)),
            "name": (lambda: "hex-tui", (0,)),
            "version": (lambda: __version__, (0,)),
            "known_command": (lambda name: str(name in self._commands).lower(), (1,)),
            "list_commands": (lambda: "\n".join(self._commands), (0,)),
            "hexgui-analyze_commands": (lambda: _MENU if analysis else "", (0,)),
            "quit": (self._quit, (0,)),
            "boardsize": (self._resize, (1, 2)),
            "clear_board": (self._clear, (0,)),
            "play": (self._play, (2,)),
            "genmove": (self._generate, (1,)),
            "undo": (self._undo, (0,)),
            "showboard": (lambda: "\n" + diagram(self._history[-1].state), (0,)),
            "final_score": (self._final_score, (0,)),
            "time_settings": (self._set_time, (3,)),
            "time_left": (self._set_time_left, (2, 3)),
            "param_game": (self._set_parameter, (0, 2)),
        }
        if analysis:
            for name, reply in (
                ("candidates", analysis.candidates),
                ("best-line", analysis.best_line),
                ("verdict", analysis.verdict),
                ("winning-moves", analysis.winning_moves),
                ("proofs", analysis.proofs),
                # What HexGui's own Solve command sends.
                ("dfpn-solve-state", analysis.winner),
            ):
                self._commands[name] = (partial(self._report, reply), (0, 1))
            for name, scale in SCALES.items():
                self._commands[name] = (partial(self._start_stream, scale), range(40))
            self._commands["kata-raw-nn"] = (self._raw_output, (1,))

    def respond(self, line: str, write: Callable[[str], None], stop: Callable[[], bool]) -> None:
        """Write the reply to a line. `stop` says when more input has come, which ends a stream."""
        reply = self.answer(line)
        stream, self._stream = self._stream, None
        if stream is None:
            write(reply)
            return
        write(f"{reply.rstrip()}\n")
        stream(stop, lambda info: write(f"{info}\n"))
        write("\n")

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
                numbers = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
                raise BadCommand(f"{words[0]} takes {numbers} argument(s)")
            return f"={number} {command(*words[1:]) or ''}\n\n"
        except HexError as error:
            return f"?{number} {to_ascii(str(error))}\n\n"

    def _quit(self) -> None:
        self.finished = True

    def _resize(self, *lengths: str) -> None:
        if not all(length.isascii() and length.isdigit() and len(length) < 9 for length in lengths):
            raise BadCommand("unacceptable size")
        self._history = [_Step(new_game((int(lengths[0]), int(lengths[-1]))))]

    def _clear(self) -> None:
        self._history = [_Step(self._history[0].state)]

    def _set_parameter(self, name: str = "", value: str = "") -> str:
        if not name:
            return f"\n[bool] allow_swap {int(self._swap)}"
        if name != "allow_swap" or value not in ("0", "1"):
            raise BadCommand("the only parameter is allow_swap, 0 or 1")
        self._swap = value == "1"
        return ""

    def _position_for(self, colour: Colour) -> GameState:
        """If White moves again after its `swap-pieces`, that was a swap of sides."""
        last = self._history[-1]
        state = last.as_sides if last.as_sides and colour is Colour.BLUE else last.state
        # The history always allows the swap, as `param_game` may switch it on at any time.
        if self._swap:
            return state
        return replace(state, rules=replace(state.rules, swap=False))

    def _play(self, player: str, move: str, is_own_move: bool = False) -> None:
        colour, move, as_sides = _colour(player), move.lower(), None
        state = self._position_for(colour)
        if move == "pass":
            state = editing.pass_as(state, colour)
        elif move in ("swap", "swap-sides") or (move == "swap-pieces" and self._old_swap):
            state = state.play(SWAP)
        elif move == "swap-pieces":
            as_sides, state = state.play(SWAP), editing.swap_pieces(state)
        elif move != "resign":
            state = editing.place_as(state, colour, Cell.parse(move))
        state = replace(state, rules=replace(state.rules, swap=True))
        # The stones stay open to play and analysis, and a further move withdraws a resignation.
        resigned = colour if move == "resign" else None
        self._history.append(_Step(state, is_own_move, as_sides, resigned))

    def _to_analyse(self, colour: Colour | None) -> GameState:
        if colour is None:
            return self._history[-1].state
        return editing.with_turn(self._position_for(colour), colour)

    def _report(self, reply: Callable[[GameState], str], player: str = "") -> str:
        return reply(self._to_analyse(_colour(player) if player else None))

    def _raw_output(self, symmetry: str) -> str:
        assert self._analysis
        if symmetry not in _SYMMETRIES:
            raise BadCommand("the symmetry is 0, 1 or all")
        state = self._to_analyse(None)
        return "\n".join(self._analysis.raw_output(state, each) for each in _SYMMETRIES[symmetry])

    def _start_stream(self, scale: int, *words: str) -> None:
        assert self._analysis
        colour, interval = _analysis_arguments(list(words))
        state = self._to_analyse(colour)
        if state.outcome:
            raise BadCommand("the game is over")
        self._stream = partial(self._analysis.stream, state, scale, interval)

    def _generate(self, player: str) -> str:
        colour = _colour(player)
        state = editing.with_turn(self._position_for(colour), colour)
        if state.can_swap and self._history[-1].is_own_move:
            # Asked to answer our own opening: it was swapped, which HexGui does not send.
            state = state.play(SWAP)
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
        move = self._choose(state, seconds)
        if isinstance(move, Concede):
            # Not a step of its own: HexGui sends no `undo` to take a resignation back.
            self._history[-1] = self._history[-1]._replace(resigned=colour)
            return "resign"
        reply = "swap-pieces" if move == SWAP else str(move)
        self._play(player, reply, is_own_move=True)
        return reply

    def _undo(self) -> None:
        if len(self._history) == 1:
            raise BadCommand("cannot undo")
        self._history.pop()

    def _final_score(self) -> str:
        last = self._history[-1]
        winner = last.state.winner
        if winner is None and last.resigned is not None:
            winner = last.resigned.rival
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
