import errno
import json
import os
import subprocess
import sys

import pytest

from hex_tui.engine import parse_move
from hex_tui.play.handle import SeatHandle
from hex_tui.play.match import Match
from hex_tui.play.options import GameOptions
from hex_tui.records.reading import read_game
from hex_tui.records.tree import TimeControl
from hex_tui.storage.autosave import Autosave
from hex_tui.storage.files import StorageError, write_atomically
from hex_tui.storage.index import GameIndex
from hex_tui.storage.library import Library
from hex_tui.storage.preferences import JsonFile, Progress
from hex_tui.storage.sources import export
from hex_tui.storage.writer import BackgroundWriter
from tests.helpers import FakeTime, saved_games


class Sitting:
    def __init__(self, home, moves, record=None, path=None, **options):
        self.warnings, self.time = [], FakeTime()
        self.writer = BackgroundWriter(self.warnings.append)
        match = Match(record or GameOptions(**options).start(), self.time)
        self.handle = SeatHandle(match, match.view.state.seating)
        self.autosave = Autosave(Library(home), self.writer, path)
        match.subscribe(lambda view: self.autosave.save(match.record))
        for name in moves.split():
            self.handle.play(parse_move(name))
            self.writer.flush()

    def end(self, age=None):
        path = self.autosave.path
        self.handle.match.bank_time()
        self.autosave.save(self.handle.match.record)
        self.autosave.close()
        if age:
            os.utime(path, (1e9 - age, 1e9 - age))
        return path


def test_a_game_resumes_with_names_clocks_and_redo_line(home):
    sitting = Sitting(home, "a1 b2 c3", names=("Ann", "Bo"), control=TimeControl(60))
    sitting.handle.undo()
    sitting.time.now += 7
    sitting.end()
    resumed, problems = Library(home).resume_latest()
    again = Sitting(home, "", resumed.record, resumed.path)
    view = again.handle.view
    assert (view.names, view.clocks.banked, view.paused) == (("Ann", "Bo"), (53, 60), True)
    again.handle.redo()
    assert again.handle.view.state.moves_played == 3 and not problems
    again.end()
    assert len(saved_games(home)) == 1


def test_finished_and_abandoned_games_are_kept_but_not_resumed(home):
    oldest = Sitting(home, "a1", names=("]RE[B+]", "]HXSHELVED[]")).end(age=3)
    Sitting(home, "a1 b1 a2", size=2).end(age=2)
    abandoned = Sitting(home, "b2")
    abandoned.autosave.shelve(abandoned.handle.match.record)
    abandoned.end(age=1)
    assert Library(home).resume_latest()[0].path == oldest and len(saved_games(home)) == 3


def test_collected_games_are_counted_but_never_resumed(home):
    mine = Sitting(home, "a1").end(age=1)
    library = Library(home)
    GameIndex(library.folder).add([read_game("c2"), read_game("c3")])
    (library.folder / "theirs.sgf").write_text("(;FF[4]GM[11];B[a1]\n)")
    (library.folder / "match.sgf").write_text(mine.read_text() * 2)
    resumed, problems = library.resume_latest()
    assert resumed.path == mine and not problems
    assert library.count() == 5
    GameIndex(library.folder).refresh()
    assert library.count() == 6


def test_a_large_folder_is_listed_only_once(home):
    old = Sitting(home, "a1").end(age=2)
    for number in range(600):
        (home / "games" / f"{number}.hsgf").touch()
    assert [game.path for game in Library(home).games()] == [old]
    new = Sitting(home, "b2").end(age=1)
    (home / "games" / "unseen.sgf").touch()
    assert [game.path for game in Library(home).games()] == [new, old]


def test_a_rematch_gets_its_own_file(home):
    sitting = Sitting(home, "a1 b1 a2", size=2)
    sitting.handle.rematch()
    sitting.handle.play(parse_move("b2"))
    sitting.end()
    assert len(saved_games(home)) == 2


def test_a_game_open_elsewhere_goes_on_in_a_copy(home):
    path = Sitting(home, "a1").end(age=1)
    before = path.read_bytes()
    hold = (
        "import sys, pathlib; from hex_tui.storage.claims import claim;"
        "print(claim(pathlib.Path(sys.argv[1])), flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", hold, path], stdin=-1, stdout=-1, text=True
    ) as other:
        assert other.stdout.readline() == "True\n"
        library = Library(home)
        index = GameIndex(library.folder)
        with pytest.raises(StorageError):
            index.delete(index.page()[0])
        resumed, _ = library.resume_latest()
        copy = Sitting(home, "b2", resumed.record, resumed.path)
        copy.handle.resign()
        copy.end()
        other.communicate("\n")
    assert path.read_bytes() == before and len(saved_games(home)) == 2
    assert library.resume_latest()[0] is None


@pytest.mark.parametrize(
    ("contents", "cause"), [("(;GM[11];B[a", "cut short"), ("(;GM[11]HXFORMAT[9];B[a1])", "newer")]
)
def test_an_unreadable_file_is_named_and_untouched(home, contents, cause):
    good = Sitting(home, "a1").end(age=1)
    bad = home / "games" / "bad.sgf"
    bad.write_text(contents)
    resumed, (problem,) = Library(home).resume_latest()
    Sitting(home, "b2", resumed.record, resumed.path).end()
    assert resumed.path == good and bad.read_text() == contents
    assert "bad.sgf" in str(problem) and cause in str(problem)


def test_a_full_disk_warns_once_keeps_the_old_file_and_recovers(home, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    sitting = Sitting(home, "a1")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        for name in ("b2", "c3"):
            sitting.handle.play(parse_move(name))
            sitting.writer.flush()
    assert len(sitting.warnings) == 1 and "no space" in sitting.warnings[0]
    assert read_game(sitting.autosave.path.read_bytes()).current.state.moves_played == 1
    sitting.handle.play(parse_move("d4"))
    assert read_game(sitting.end().read_bytes()).current.state.moves_played == 4
    assert not list(home.glob("games/*.part"))


def test_data_is_synced_before_it_replaces_the_old_file(home, monkeypatch):
    seen, path = [], home / "file"
    write_atomically(path, "old")
    monkeypatch.setattr(os, "fsync", lambda _: seen.append(path.read_text()))
    write_atomically(path, "new")
    assert seen == ["old", "new"]


def test_settings_keep_what_they_do_not_know(home):
    path, writer = home / "settings.json", BackgroundWriter()
    write_atomically(path, '{"mine": 1}')
    JsonFile(path, writer).update(palette="light")
    writer.flush()
    assert json.loads(path.read_text()) == {"version": 1, "mine": 1, "palette": "light"}


@pytest.mark.parametrize("contents", ["{oops", "[]", '{"version": 2}'])
def test_damaged_or_newer_settings_are_never_rewritten(home, contents):
    path, writer = home / "settings.json", BackgroundWriter()
    write_atomically(path, contents)
    settings = JsonFile(path, writer)
    settings.update(palette="light")
    writer.flush()
    assert path.read_text() == contents and "settings.json" in settings.problem


def test_progress_from_two_copies_is_merged(home):
    writer = BackgroundWriter()
    first, second = (Progress(JsonFile(home / "progress.json", writer)) for _ in range(2))
    for progress, puzzle in ((first, "a"), (second, "b")):
        progress.finish("puzzles", puzzle)
        writer.flush()
    assert Progress(JsonFile(home / "progress.json", writer)).done("puzzles") == {"a", "b"}


def test_an_export_never_overwrites_and_falls_back(tmp_path):
    (tmp_path / "blocked").write_text("")
    paths = {export(read_game("a1"), [tmp_path / "blocked", tmp_path]) for _ in range(2)}
    assert len(paths) == 2 and {path.parent for path in paths} == {tmp_path}
