"""Games from outside the library, and copies handed back out."""

import gzip
import itertools
import os
import sys
import zlib
from collections.abc import Iterator, Sequence

from hex_tui.records.errors import RecordError
from hex_tui.records.hexworld import SITES, has_link
from hex_tui.records.htp_script import COMMAND
from hex_tui.records.limits import MOST_BYTES
from hex_tui.records.move_text import looks_like_moves
from hex_tui.records.reading import is_zip, read_games
from hex_tui.records.tree import Record
from hex_tui.storage.files import reason

MOST_OFFERED = 5000

_SIGNS_OF_TEXT = ("(;", "#", "\n", "://", "<hexboard", '"moves"', *(f"{site}/" for site in SITES))


def _is_text(source: str) -> bool:
    """Whether an argument that names no file is meant as a game, and not a mistyped name."""
    if any(sign in source.lower() for sign in _SIGNS_OF_TEXT) or not source.strip():
        return True
    looks_like_a_file = os.path.splitext(source)[1][1:].isalpha() or set(source) & set("/\\")
    is_numbered = source.lstrip().startswith("1.") and len(source.split()) > 1
    if looks_like_a_file and not is_numbered:
        return False
    return looks_like_moves(source) or has_link(source) or bool(COMMAND.match(source))


def split_sources(words: Sequence[str]) -> Sequence[str]:
    """Files, or else the words of one typed game."""
    are_files = any(word == "-" or os.path.isfile(word) for word in words)
    return words if are_files else [" ".join(words)]


def _contents(source: str) -> tuple[str, bytes | str]:
    """What to call it, and what it holds. Raises `RecordError`."""
    if source == "-":
        return "standard input", sys.stdin.buffer.read(MOST_BYTES + 1) if sys.stdin else b""
    if _is_text(source) and not os.path.exists(source):
        return "the argument", source
    # PlayHex's archive is downloaded as .json.gz.
    opener = gzip.open if source.lower().endswith(".gz") else open
    try:
        with opener(os.path.expanduser(source), "rb") as file:
            return source, file.read(MOST_BYTES + 1)
    except OSError as error:
        raise RecordError(f"{source[:200]}: {reason(error)}") from None
    except (EOFError, zlib.error):
        raise RecordError(f"{source[:200]}: the archive is damaged or cut short") from None


def source_contents(source: str) -> Iterator[tuple[str, bytes | str] | RecordError]:
    """What to call it and what it holds; for a zip file, the same of each record in it."""
    try:
        name, data = _contents(source)
    except RecordError as error:
        yield error
        return
    if isinstance(data, bytes) and is_zip(data):
        from hex_tui.storage.archives import unzipped

        yield from unzipped(name, data)
    else:
        yield name, data


def read_source(
    words: Sequence[str], size: int | tuple[int, int] | None = None
) -> Iterator[Record | RecordError]:
    """The games of some files, `-`, a link or typed moves. Each error names its source."""
    for found in itertools.chain.from_iterable(map(source_contents, split_sources(words))):
        if isinstance(found, RecordError):
            yield found
            continue
        name, data = found
        for game in read_games(data, size):
            yield RecordError(f"{name}: {game}") if isinstance(game, RecordError) else game


def show_marked_position(record: Record) -> None:
    """Go to the node that SGF's IP marks, unless the record has a current move of its own."""
    if record.current is record.root.end():
        marked = (node for node in record.root.walk() if "IP" in node.extra)
        record.current = next(marked, record.current)


def first_games(games: Iterator[Record | RecordError]) -> list[Record | RecordError]:
    """As many as are worth holding for a person to choose from, each at the position to show."""
    offered = list(itertools.islice(games, MOST_OFFERED + 1))
    if len(offered) > MOST_OFFERED:
        offered[-1] = RecordError(f"only {MOST_OFFERED:,} games are listed; convert reads them all")
    for game in offered:
        if isinstance(game, Record):
            show_marked_position(game)
    return offered


def read_pasted(text: str) -> list[Record | RecordError]:
    """A file dropped on a terminal arrives as its path, often in quotes."""
    path = text.strip().strip("'\"")
    return first_games(read_source([path]) if os.path.isfile(path) else read_games(text))
