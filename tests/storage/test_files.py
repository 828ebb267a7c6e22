import errno
import os
import sqlite3
import stat
import sys
from pathlib import Path

import pytest

from hex_tui.cli import main
from hex_tui.records import sgf_writer
from hex_tui.records.editor import Editor
from hex_tui.records.errors import TooLarge
from hex_tui.records.limits import MOST_NODES
from hex_tui.records.reading import read_game
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.storage.exports import export
from hex_tui.storage.files import Conflict, StorageError, append_file, write_file
from hex_tui.storage.index.game_index import GameIndex
from hex_tui.storage.index.query import Query
from tests.helpers import cells

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs modes and links")


def test_nothing_is_replaced_that_was_not_read():
    path = Path("game.sgf")
    write_file(path, b"one")
    for over in (None, b"two"):
        with pytest.raises(Conflict):
            write_file(path, b"new", over)
    assert path.read_bytes() == b"one" and os.listdir() == ["game.sgf"]
    write_file(path, b"new", b"one")
    assert path.read_bytes() == b"new"


@posix_only
def test_a_replaced_file_keeps_its_mode_and_its_links_and_a_read_only_one_stays():
    path, link = Path("game.sgf"), Path("link.sgf")
    path.write_bytes(b"one")
    path.chmod(0o662)
    link.symlink_to(path)
    write_file(link, b"two", b"one")
    assert link.is_symlink() and stat.S_IMODE(path.stat().st_mode) == 0o662
    path.chmod(0o444)
    with pytest.raises(Conflict, match="read-only"):
        write_file(path, b"three", b"two")
    assert path.read_bytes() == b"two"


@pytest.mark.skipif(sys.platform != "linux", reason="counts Linux's calls")
def test_data_is_synced_before_it_replaces_the_old_file(monkeypatch):
    seen, path = [], Path("file")
    write_file(path, b"old")
    monkeypatch.setattr(os, "fsync", lambda _: seen.append(path.read_text()))
    write_file(path, b"new", b"old")
    assert seen == ["old", "new"]


@posix_only
def test_macos_is_asked_for_a_full_sync(monkeypatch):
    import fcntl

    asked = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        patch.setattr(fcntl, "fcntl", lambda handle, command: asked.append(command))
        write_file(Path("file"), b"new")
    assert asked == [51, 51]


def test_a_failed_append_leaves_no_half_game(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    append_file(Path("old.sgf"), b"one")
    monkeypatch.setattr("hex_tui.storage.files.sync", full)
    for name in ("old.sgf", "new.sgf"):
        with pytest.raises(OSError):
            append_file(Path(name), b"two")
    assert os.listdir() == ["old.sgf"] and Path("old.sgf").read_bytes() == b"one"


def test_an_export_to_a_full_disk_leaves_no_file(disk):
    disk.is_full = True
    with pytest.raises(StorageError, match="no space"):
        export(read_game("a1"), [Path()])
    assert os.listdir() == []


@pytest.mark.parametrize("code", [sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE])
def test_games_are_listed_when_the_index_cannot_be_written(home, monkeypatch, capsys, code):
    def connect(path, real=sqlite3.connect, **options):
        if isinstance(path, Path):
            error = sqlite3.OperationalError("the disk is full")
            error.sqlite_errorcode = code
            raise error
        return real(path, **options)

    main(["games", "add", "(;GM[11]PB[Ann];B[a1])"])
    monkeypatch.setattr(sqlite3, "connect", connect)
    assert main(["games", "list"]) == 0 and "Ann" in capsys.readouterr().out
    assert (home / "games" / "index.sqlite").exists()


def test_deleting_one_game_keeps_every_other_byte_and_the_mode(home):
    games = [f"(;GM[11]CA[Shift_JIS]PB[{name}]\r\n;B[a1])".encode("sjis") for name in "能甲乙"]
    path = home / "games" / "theirs.sgf"
    around = [b"From \x82\xa0\r\n", b"\r\n(;GM[11];B[z99])\r\n", b"\r\n", b"\r\nThe end"]
    write_file(path, b"".join(a + b for a, b in zip(around, [*games, b""])), mode=0o600)
    mode, index = path.stat().st_mode, GameIndex(path.parent)
    for number in (1, 2):
        index.delete(index.page(Query(player="能甲乙"[number]))[0])
        games[number] = b""
        assert path.read_bytes() == b"".join(a + b for a, b in zip(around, [*games, b""]))
    assert path.stat().st_mode == mode and index.load(index.page()[0]).names[0] == "能"


def test_deleting_the_last_game_keeps_the_text_around_it(home):
    path = home / "games" / "theirs.sgf"
    write_file(path, b"My notes\n(;GM[11];B[a1])\n")
    index = GameIndex(path.parent)
    index.delete(index.page()[0])
    assert not path.exists() and path.with_name("theirs.sgf.txt").read_text() == "My notes\n\n"


def test_an_edit_past_the_limit_of_nodes_is_refused():
    record = read_game("(;GM[11]" + ";" * (MOST_NODES - 2) + ")")
    changes = Editor(record)
    changes.play(*cells("a1"))
    with pytest.raises(TooLarge, match="100,000 nodes"):
        changes.play(*cells("b1"))
    assert read_game(write_sgf(record)).current.state == record.current.state
    assert record.current.state.moves_played == 1 and not record.current.children


def test_an_edit_that_cannot_be_saved_readably_is_taken_back(monkeypatch):
    monkeypatch.setattr(sgf_writer, "MOST_BYTES", 200)
    record = read_game("a1")
    changes = Editor(record, lambda: write_sgf(record))
    changes.set_comment("short")
    with pytest.raises(TooLarge):
        changes.set_comment("é" * 100)
    assert record.current.comment == "short"
