"""`hex-tui games`: add to the library, list it and explore its openings."""

import argparse
import json
from collections.abc import Iterator, Sequence

from hex_tui.cli.arguments import Parser, add_size, complain
from hex_tui.cli.progress import ShowProgress, progress_bar
from hex_tui.cli.tables import print_games, print_table
from hex_tui.engine import GameState, HexError, new_game
from hex_tui.records.errors import RecordError
from hex_tui.records.tree import Record
from hex_tui.storage.files import data_folder
from hex_tui.storage.importing import Import
from hex_tui.storage.index.game_index import GameIndex
from hex_tui.storage.index.query import Query
from hex_tui.storage.library import Library
from hex_tui.storage.sources import read_source
from hex_tui.text import sentence

_Size = tuple[int, int] | None

# Rows fetched at a time, so that a long listing starts at once and stays small in memory.
_PAGE = 2000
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


def _add(index: GameIndex, flags: argparse.Namespace) -> int:
    job = Import(flags.source, flags.size, complain)

    def games(show: ShowProgress) -> Iterator[Record]:
        for game in job.games():
            show(job.share)
            yield game

    _refresh(index)
    with progress_bar("Adding") as show:
        added = index.add(games(show))
    print(job.report(added))
    return 1 if job.unreadable else 0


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
