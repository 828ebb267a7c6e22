"""Brings the index up to date with the folder."""

from collections.abc import Callable, Iterator
from pathlib import Path
from sqlite3 import Connection

from hex_tui.records.errors import RecordError
from hex_tui.records.reading import is_sgf, read_game
from hex_tui.records.sgf_reader import locate_games
from hex_tui.records.tree import Record
from hex_tui.storage.files import reason
from hex_tui.storage.index import tables
from hex_tui.storage.index.database import writing
from hex_tui.storage.index.entries import Entry, entry_of
from hex_tui.storage.index.folder import Stamp, record_files, stamp_of, text_of
from hex_tui.storage.index.tables import Reading

# Games in one transaction: few enough that another copy never waits long for its turn.
BATCH = 500

# Told how much is done, and of how much. It may raise, to stop the work.
Progress = Callable[[int, int], object]


def refresh(database: Connection, folder: Path, progress: Progress | None = None) -> bool:
    """Whether anything had changed."""
    # In this order, a file that another copy adds meanwhile is not taken for a deleted one.
    indexed = tables.indexed_files(database)
    present = record_files(folder)
    gone = indexed.keys() - present.keys()
    stale = {name: stamp for name, stamp in present.items() if indexed.get(name) != stamp}
    if gone:
        with writing(database):
            tables.forget_files(database, gone)
    readings: list[Reading] = []
    waiting, done, total = 0, 0, sum(stamp.length for stamp in stale.values())
    for name in sorted(stale):
        for reading, share in _readings(folder, name, stale[name]):
            readings.append(reading)
            waiting += len(reading.games) or 1
            if waiting >= BATCH:
                _store(database, folder, readings)
                readings, waiting = [], 0
                if progress:
                    progress(done + int(share * stale[name].length), total)
        done += stale[name].length
    if readings:
        _store(database, folder, readings)
    return bool(gone or stale)


def _store(database: Connection, folder: Path, readings: list[Reading]) -> None:
    with writing(database):
        # A file that has changed since it was read is left for the next refresh.
        current = [each for each in readings if stamp_of(folder / each.name) == each.stamp]
        tables.store(database, current)


def _games(text: str) -> Iterator[tuple[slice, Record | RecordError]]:
    return locate_games(text) if is_sgf(text) else iter([(slice(0, len(text)), read_game(text))])


def _readings(folder: Path, name: str, stamp: Stamp) -> Iterator[tuple[Reading, float]]:
    """A file in parts, each with the share of the file that has then been read."""
    games: list[tuple[int, slice, Entry]] = []
    problem = ""
    try:
        text = text_of(folder / name, stamp)
        for number, (place, game) in enumerate(_games(text)):
            if isinstance(game, RecordError):
                problem = problem or str(game)
                continue
            games.append((number, place, entry_of(game)))
            if len(games) == BATCH:
                yield Reading(name, stamp, games, complete=False), place.stop / len(text)
                games = []
    except RecordError as error:
        problem = str(error)
    except OSError as error:
        # It may become readable without changing, so it is tried again each time.
        yield Reading(name, stamp, [], complete=False, problem=reason(error)), 1.0
        return
    yield Reading(name, stamp, games, problem=problem), 1.0
