"""The one door for input: bytes as people save them, in any format that we read."""

import itertools
import re
from collections.abc import Iterator

from hex_tui.records import hexwiki, hexworld, htp_script, playhex
from hex_tui.records.decoding import Decoded, Piece, decode
from hex_tui.records.errors import RecordError
from hex_tui.records.limits import MOST_BYTES
from hex_tui.records.move_text import read_move_lists
from hex_tui.records.sgf_reader import locate_games
from hex_tui.records.tree import Record

_SGF = re.compile(r"\(\s*+;\s*+(?:[A-Za-z]++\s*+\[|[;()]|\Z)|\A\s*+\(\s*+;|;\s*+[BW]\[")
_NAME_LINE = re.compile(r"^(?:red|blue|green):.*", re.MULTILINE)


def decoded(data: bytes | str) -> Decoded:
    """Raises `RecordError` if the input is empty or too long."""
    if len(data) > MOST_BYTES:
        raise RecordError(f"the input is over the limit of {MOST_BYTES // 10**6} MB")
    if isinstance(data, str):
        # An argument may hold lone surrogates, which could not be written out again.
        source = Decoded([Piece(data.encode("utf-8", "replace"), "utf-8")])
    else:
        source = decode(data)
    if not source.text.strip():
        raise RecordError("the input is empty")
    return source


def as_text(data: bytes | str) -> str:
    return decoded(data).text


def _without_names(text: str) -> str:
    """A name in a move list's header may itself look like SGF or a link."""
    return _NAME_LINE.sub("", text) if text.startswith("size:") else text


def is_zip(data: bytes | str) -> bool:
    return data[:4] in (b"PK\3\4", b"PK\5\6")


def is_sgf(text: str) -> bool:
    return not playhex.is_archive(text) and bool(_SGF.search(_without_names(text)))


def read_games(
    data: bytes | str, size: int | tuple[int, int] | None = None
) -> Iterator[Record | RecordError]:
    """Each game in the input, or what is wrong with it; always at least one item.

    `size` is the board of a move list that does not give its own.
    """
    try:
        source = decoded(data)
    except RecordError as error:
        return iter([error])
    if is_sgf(source.text):
        return (_noted(game, source.notes(place)) for place, game in locate_games(source.text))
    notes = source.notes()
    return (_noted(game, notes) for game in _read_other_formats(source.text, size))


def _noted(game: Record | RecordError, notes: list[str]) -> Record | RecordError:
    if isinstance(game, Record):
        game.notes += notes
    return game


def _read_other_formats(
    text: str, size: int | tuple[int, int] | None
) -> Iterator[Record | RecordError]:
    if playhex.is_archive(text):
        return playhex.read_archive(text)
    unnamed = _without_names(text)
    if hexwiki.DIAGRAM.search(unnamed) or hexworld.has_link(unnamed):
        return itertools.chain(hexwiki.read_diagrams(text), hexworld.read_links(text))
    if htp_script.COMMAND.search(unnamed):
        return htp_script.read_script(text, size)
    return read_move_lists(text, size)


def read_game(data: bytes | str) -> Record:
    """The only game in the input, or a `RecordError`."""
    games = read_games(data)
    game = next(games)
    if isinstance(game, RecordError):
        raise game
    if next(games, None) is not None:
        raise RecordError("there is more than one game here")
    return game
