"""What `games add` takes, and how it is found again."""

import zipfile

import pytest

from hex_tui.cli import main
from hex_tui.records.errors import RecordError
from hex_tui.records.limits import MOST_BYTES
from hex_tui.records.reading import read_game
from hex_tui.records.sgf_collection import replace_game
from hex_tui.storage.index.game_index import GameIndex
from hex_tui.storage.index.search_text import parse_query

FILES = {
    "a.sgf": "(;GM[11];B[a1])",
    "2026/May/b.SGFS": "(;GM[11];B[b1])\n(;GM[11];B[b2])",
    "bots.txt": "c1 c2 resign\nc3 resign",
    "README.txt": "Games of the club.",
    "__MACOSX/._a.sgf": "\0\5\26\7",
    "logo.png": "no record",
}


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


@pytest.mark.parametrize("source", ["club.zip", "loose", "zips"])
def test_a_zip_file_or_a_folder_gives_its_records(source, tmp_path, capsys):
    (tmp_path / "zips").mkdir()
    zipped(tmp_path / "zips" / "club.zip", FILES)
    with zipfile.ZipFile(zipped(tmp_path / "club.zip", FILES)) as archive:
        archive.extractall(tmp_path / "loose")
    assert main(["games", "add", source]) == 0
    output, errors = capsys.readouterr()
    assert output == "Added 5 games.\n"
    assert errors.count("\n") == 1 and "README.txt holds no game" in errors


@pytest.mark.parametrize(
    ("files", "method", "cause"),
    [
        ({"a.png": ""}, zipfile.ZIP_STORED, "holds no .sgf"),
        ({}, zipfile.ZIP_STORED, "holds no .sgf"),
        ({"a.zip": ""}, zipfile.ZIP_STORED, "inside an archive"),
        ({"a.sgf": "(;)"}, zipfile.ZIP_BZIP2, "unusual method"),
        ({"in/a.sgf": "(;B[z99])"}, zipfile.ZIP_STORED, "bad.zip/in/a.sgf: line 1"),
    ],
)
def test_a_zip_file_that_cannot_be_read_says_why(files, method, cause, tmp_path, capsys):
    zipped(tmp_path / "bad.zip", files, method)
    assert main(["games", "add", "bad.zip"]) == 1
    assert cause in capsys.readouterr().err


def test_the_limit_is_on_all_that_is_unpacked(tmp_path, capsys):
    zipped(tmp_path / "big.zip", dict.fromkeys(("a.sgf", "b.sgf"), b" " * (MOST_BYTES // 2 + 1)))
    assert main(["games", "add", "big.zip"]) == 1
    assert "unpacked, the archive is over the limit of 50 MB" in capsys.readouterr().err


def test_any_damage_to_a_zip_file_is_reported(tmp_path):
    data = zipped(tmp_path / "a.zip", {"a.sgf": FILES["a.sgf"]}).read_bytes()
    statuses = set()
    for at in range(4, len(data)):
        (tmp_path / "a.zip").write_bytes(data[:at] + b"\xff" + data[at + 1 :])
        statuses.add(main(["convert", "a.zip"]))
    assert statuses == {0, 1}


def test_a_zip_file_is_never_edited_as_sgf(tmp_path):
    data = zipped(tmp_path / "a.zip", FILES, zipfile.ZIP_STORED).read_bytes()
    with pytest.raises(RecordError, match="not an SGF file"):
        replace_game(data, 0, None)


def test_search_ignores_accents_and_reads_packed_dates(tmp_path):
    index = GameIndex(tmp_path / "games")
    names = ["İpek Dvořák", "Søren Łukasz Weiß", "Yıldız Ærø", "José", "Jose", "ガク", "Ζωή"]
    index.add(read_game(f"(;GM[11]PB[{name}]RE[B+])") for name in names)
    index.add([read_game("(;GM[11]PB[Ann]DT[20261103])")])
    counts = {
        "ipek dvorak": 1, "İPEK": 1, "soren lukasz weiss": 1, "won:yildiz aero": 1, "josé": 2,
        "ガク": 1, "カク": 0, "ζωη": 1, "2026-11-03": 1, "20261103": 1, "2026.11": 1,
        "20261104..": 0,
    }  # fmt: skip
    assert {text: index.count(parse_query(text)) for text in counts} == counts


def test_a_game_from_the_library_names_its_guessed_encoding(tmp_path):
    index = GameIndex(tmp_path)
    games = "(;GM[11]PB[Иван Петров]PW[Ольга])".encode("cp1251") + "(;CA[UTF-8]PB[Ян])".encode()
    (tmp_path / "old.sgf").write_bytes(games)
    index.refresh()
    notes = {game.names[0]: game.notes for game in map(index.load, index.page())}
    assert notes["Ян"] == [] and "WINDOWS-1251" in notes["Иван Петров"][0]
