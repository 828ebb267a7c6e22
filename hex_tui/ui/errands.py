"""Ways from one local screen to another. Screens are imported on use, to keep the launch fast."""

from collections.abc import Callable
from pathlib import Path

from hex_tui.desk import Desk
from hex_tui.records.errors import RecordError
from hex_tui.records.tree import Record
from hex_tui.ui.app import HexApp
from hex_tui.ui.commands import Command
from hex_tui.ui.screens.base import BaseScreen
from hex_tui.ui.screens.dialog import Notice


def open_game(app: HexApp, desk: Desk, record: Record, path: Path | None, message: str) -> None:
    from hex_tui.ui.screens.local_game import LocalGameScreen

    fits = len(message) < app.size.width
    app.open_alone(LocalGameScreen(desk, record, path, message if fits else ""))
    if not fits and message:
        app.open(Notice("Before you play", message))


def open_review(app: HexApp, desk: Desk, record: Record, analyse: bool = False) -> None:
    from hex_tui.ui.screens.review import ReviewScreen

    review = ReviewScreen(desk, record)
    app.open(review)
    if analyse:
        review.perform(review.analyse_game)


def open_games(app: HexApp, desk: Desk, games: list[Record | RecordError]) -> None:
    """Review a single game, or offer a choice of many."""
    from hex_tui.ui.screens.library import CollectionScreen

    if len(games) > 1:
        app.open(CollectionScreen(desk, games))
    elif isinstance(games[0], RecordError):
        raise games[0]
    else:
        open_review(app, desk, games[0])


def open_pasted(app: HexApp, desk: Desk, text: str) -> None:
    from hex_tui.records.reading import read_games
    from hex_tui.storage.sources import first_games, read_source

    # Dropping a file on a terminal pastes its path.
    path = text.strip().strip("'\"")
    is_file = len(path) < 1000 and "\0" not in path and "/" in path and _is_file(path)
    try:
        open_games(app, desk, first_games(read_source([path]) if is_file else read_games(text)))
    except RecordError as error:
        app.open(Notice("Cannot open what was pasted", f"{error}."))


def _is_file(path: str) -> bool:
    try:
        return Path(path).is_file()
    except OSError:
        return False


def open_library(screen: BaseScreen, desk: Desk) -> None:
    from hex_tui.ui.screens.library import LibraryScreen

    desk.writer.flush()
    screen.host.open(LibraryScreen(desk))


def open_lessons(app: HexApp, desk: Desk) -> None:
    from hex_tui.ui.screens.lesson import LessonScreen, lesson_course

    app.open(LessonScreen(desk.progress, lesson_course()))


def open_puzzles(app: HexApp, desk: Desk) -> None:
    from hex_tui.ui.screens.lesson import LessonScreen, puzzle_course

    app.open(LessonScreen(desk.progress, puzzle_course()))


def show_link(app: HexApp, record: Record) -> None:
    from hex_tui.records.hexworld import write_link
    from hex_tui.ui.screens.link import LinkDialog

    app.open(LinkDialog(write_link(record)))


def sharing_commands(
    screen: BaseScreen,
    desk: Desk,
    record: Callable[[], Record],
    on_saved: Callable[[], None] = lambda: None,
) -> list[Command]:
    def save_copy() -> None:
        from hex_tui.storage.sources import export

        path = export(record(), (Path(), desk.home / "exports"))
        on_saved()
        screen.host.open(Notice("Saved a copy", str(path), 78))

    return [
        Command(("s",), save_copy, help="save a copy as SGF"),
        Command(("w",), lambda: show_link(screen.host, record()), help="copy the HexWorld link"),
    ]
