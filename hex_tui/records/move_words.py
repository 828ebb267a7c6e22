"""Plays moves given as words, for the formats that are lists of them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hex_tui.engine import SWAP, Cell, Colour, Concede, Ending, HexError, OffBoard
from hex_tui.records.errors import RecordError
from hex_tui.records.swaps import check_bare_swap, reading_note
from hex_tui.records.tree import Action, Record, Special

HERE = "|"
CELL = re.compile(r"[a-z][0-9]+")
COLOURS = {
    **dict.fromkeys(("b", "black", "r", "red"), Colour.RED),
    **dict.fromkeys(("w", "white", "blue"), Colour.BLUE),
}

SWAPS = ("swap", "swap-sides", "swap-pieces")
_OWN_CONCESSIONS = {"resign": Ending.RESIGNED, "forfeit": Ending.FORFEIT}
_ACTIONS: dict[str, Action] = {
    "pass": Special.PASS,
    **{
        f"{colour.name.lower()}-{Concede(colour, reason)}": Concede(colour, reason)
        for colour in Colour
        for reason in Ending
        if reason is not Ending.CONNECTED
    },
}
_NAMED = frozenset((HERE, *SWAPS, *_OWN_CONCESSIONS, *_ACTIONS))


class Word(NamedTuple):
    """A move in lower case, its line in the input, and its player if that was given."""

    text: str
    line: int
    colour: Colour | None = None


def is_move(text: str) -> bool:
    return text in _NAMED or bool(CELL.fullmatch(text))


def play_words(
    record: Record, words: Sequence[Word], numbered: bool = False, size_advice: str = ""
) -> None:
    """Raises a `RecordError` that names the line and the move. `numbered` lists are taken to be
    Little Golem's, whose `swap` mirrors the stone.
    """
    here = None
    for index, (text, line, colour) in enumerate(words):
        state = record.current.state
        try:
            if text == HERE:
                here = record.current
                continue
            if text in SWAPS:
                action = _swap(record, words, index, numbered)
            elif text in _OWN_CONCESSIONS:
                loser = state.winner.rival if state.winner is not None else state.to_move
                loser = loser if colour is None else colour
                action = Concede(loser or Colour.RED, _OWN_CONCESSIONS[text])
            else:
                action = _ACTIONS.get(text) or Cell.parse(text)
            if colour is None or isinstance(action, Concede):
                record.append(action)
            else:
                record.current = record.current.add(colour, action)
        except HexError as error:
            advice = size_advice if isinstance(error, OffBoard) else ""
            place = f"line {line}: move {state.moves_played + 1}"
            raise RecordError(f"{place}: {error}{advice}") from None
    record.current = here or record.current


def _swap(record: Record, words: Sequence[Word], index: int, numbered: bool) -> Action:
    word, state = words[index], record.current.state
    if word.text == "swap":
        check_bare_swap(state)
    swapper = state.to_move if word.colour is None else word.colour
    following = words[index + 1] if index + 1 < len(words) else None
    if following and following.colour is not None and following.text not in _OWN_CONCESSIONS:
        pieces = following.colour is not swapper
    elif word.text != "swap":
        pieces = word.text == "swap-pieces"
    else:
        pieces, stone = numbered, state.last_cell
        if stone and state.can_swap and stone != stone.mirrored():
            # Under one reading a later move may fall on the swapped stone.
            later = {each.text for each in words[index:]}
            pieces = str(stone) in later or (numbered and str(stone.mirrored()) not in later)
        other = "swap-sides" if pieces else "swap-pieces"
        record.notes = [f"{reading_note(pieces)}; write {other} if that was meant"]
    return Special.SWAP_PIECES if pieces else SWAP
