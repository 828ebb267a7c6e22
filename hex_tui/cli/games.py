"""`hex-tui games`: add to the library, list it and explore its openings."""

import argparse
import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from hex_tui.cli.arguments import Parser, add_size, complain
from hex_tui.cli.progress import ShowProgress, progress_bar
from hex_tui.cli.tables import print_games, print_table
from hex_tui.engine import GameState, HexError, new_game
from hex_tui.records.errors import NoGame, RecordError
from hex_tui.records.reading import read_games
from hex_tui.records.tree import Record
from hex_tui.storage.archives import COLLECTED
from hex_tui.storage.files import data_folder
from hex_tui.storage.index.folder import record_files
from hex_tui.storage.index.game_index import GameIndex
from hex_tui.storage.index.query import Query
from hex_tui.storage.library import Library
from hex_tui.storage.sources import read_source, source_contents, split_sources
from hex_tui.text import sentence

_Size = tuple[int, int] | None

# Rows fetched at a time, so that a long listing starts at once and stays small in memory.
_PAGE = 2000
# What each format has once a game. The count only sizes the progress bar.
_ONCE_A_GAME = re.compile(rb"SZ\[|boardsize|<hexboard|#[0-9]|size:")
_ACTIONS = {
    "add": "add games, skipping duplicates",
    "list": "list the games, newest first",
    "next": "show what was played after some moves",
}


def _parser(action: str) -> Parser:
    parser = Parser(f"games {action}", sentence(_ACTIONS[action]))
    add = parser.add_argument
    if action == "add":
        add("source", nargs="+", metavar="SOURCE", help="a file, folder, zip, link, moves, or -")
    elif action == "list":
        add("--player", metavar="NAME", help="a whole name, in any case, with or without accents")
    else:
        add("moves", nargs="*", metavar="MOVES", help="moves, a link or a file")
    size_help = "only games on this board" if action == "list" else "the board of a move list"
    add_size(parser, size_help)
    if action != "add":
        add("--to", choices=("text", "json"), default="text")
    return parser


def _refresh(index: GameIndex) -> None:
    with progress_bar("Indexing") as show:
        index.refresh(lambda done, total: show(done / total))


def _sources(words: Sequence[str]) -> list[str]:
    """A folder stands for the records in it, and each quoted list of moves is a game."""
    are_separate = all(len(word.split()) > 1 for word in words) or any(map(os.path.isdir, words))
    sources = []
    for source in words if are_separate else split_sources(words):
        names = sorted(record_files(Path(source), COLLECTED)) if os.path.isdir(source) else []
        sources += [os.path.join(source, name) for name in names] or [source]
    return sources


def _read(source: str, size: _Size) -> Iterator[tuple[str, Record | RecordError, float]]:
    """Each game, with its file's name and a guess at the share of the source that has been read."""
    files = list(source_contents(source))
    for done, file in enumerate(files):
        if isinstance(file, RecordError):
            yield source, file, (done + 1) / len(files)
            continue
        name, data = file
        expected = sum(1 for _ in _ONCE_A_GAME.finditer(data)) if isinstance(data, bytes) else 1
        for number, game in enumerate(read_games(data, size), 1):
            named = type(game)(f"{name}: {game}") if isinstance(game, RecordError) else game
            yield name, named, (done + number / max(number, expected)) / len(files)


def _add(index: GameIndex, flags: argparse.Namespace) -> int:
    sources, noted, bad = _sources(flags.source), set[str](), 0

    def good_games(show: ShowProgress) -> Iterator[Record]:
        nonlocal bad
        for done, source in enumerate(sources):
            for name, game, share in _read(source, flags.size):
                show((done + share) / len(sources))
                if isinstance(game, RecordError):
                    # Such as the README.txt of a folder or a zip file.
                    is_prose = isinstance(game, NoGame) and name.lower().endswith(".txt")
                    is_skipped = is_prose and name not in flags.source
                    bad += not is_skipped
                    complain(f"note: {name} holds no game" if is_skipped else game)
                    continue
                for note in sorted(set(game.notes) - noted):
                    noted.add(note)
                    complain(f"note: {note}" if flags.source == [name] else f"note: {name}: {note}")
                yield game

    _refresh(index)
    with progress_bar("Adding") as show:
        new, duplicates = index.add(good_games(show))
    report = [f"Added {new:,} {'game' if new == 1 else 'games'}"]
    if duplicates:
        report.append(f"skipped {duplicates:,} {'duplicate' if duplicates == 1 else 'duplicates'}")
    if bad:
        report.append(f"{bad:,} could not be read")
    print(f"{'; '.join(report)}.")
    return 1 if bad else 0


def _list(index: GameIndex, flags: argparse.Namespace) -> int:
    _refresh(index)
    for problem in index.problems():
        complain(f"note: {problem}")
    size = flags.size
    ids = index.find(Query(player=flags.player, size=size))
    pages = (ids[start : start + _PAGE] for start in range(0, len(ids), _PAGE))
    if flags.to == "json":
        for page in pages:
            print("\n".join(index.summaries(page)))
    elif ids:
        print_games(map(index.rows, pages))
    elif flags.player and (near := index.page(Query(names=(flags.player,), size=size), limit=1)):
        print(f"No games. --player takes a whole name, as in {' v '.join(near[0].names)}.")
    else:
        print("No games.")
    return 0


def _position(words: Sequence[str], size: _Size) -> GameState:
    if not "".join(words).strip():
        return new_game(size)
    games = read_source(words, size)
    game = next(games)
    if isinstance(game, RecordError):
        raise game
    if next(games, None) is not None:
        raise HexError("that is more than one game; give the moves of one")
    for note in game.notes:
        complain(f"note: {note}")
    return game.current.played_line()[-1].state


def _next(index: GameIndex, flags: argparse.Namespace) -> int:
    state = _position(flags.moves, flags.size)
    _refresh(index)
    moves = index.explore(state)
    if flags.to == "json":
        for move, games, wins in moves:
            print(json.dumps({"move": str(move), "games": games, "wins": wins}))
    elif moves:
        rows = ((move, f"{n:,}", f"{wins:,}", f"{wins / n:.0%}") for move, n, wins in moves)
        print_table(("Move", "Games", "Wins", "Won"), rows, right={"Games", "Wins", "Won"})
    else:
        print(f"No game in the library goes on from this position ({state.board.label}).")
    return 0


def run(arguments: list[str]) -> int:
    actions = "\n".join(f"  {name:<6}{summary}" for name, summary in _ACTIONS.items())
    parser = Parser("games", epilog=f"actions, each with its own --help:\n{actions}")
    parser.add_argument("action", nargs="?", choices=list(_ACTIONS), default="list")
    action = parser.parse_args(arguments[:1]).action
    flags = _parser(action).parse_args(arguments[1:])
    index = GameIndex(Library(data_folder()).folder)
    return {"add": _add, "list": _list, "next": _next}[action](index, flags)
