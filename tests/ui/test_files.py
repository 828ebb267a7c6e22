"""Open, Import and Save as."""

import re
from pathlib import Path

import pytest

from hex_tui.records.reading import read_game
from hex_tui.storage.index.search_text import parse_query
from tests.helpers import saved_games
from tests.ui.harness import DOWN, ESCAPE, game, pasted, typed

OPEN, SAVE_AS = "\x0f", "\x1bOQ"
GOLEM = "(;FF[4]EV[hex.ch.{0}]PB[Ann]PW[Bo]SZ[5]GC[ game #70{0}]GM[11];B[a{0}])"


async def test_a_file_is_opened_by_mouse_and_saved_back_to():
    Path("[b]old").mkdir()
    (path := Path("[b]old/lesson.sgf")).write_text(GOLEM.format(1))
    async with game() as player:
        await player.click_text("Menu")
        await player.click_text("Open a file")
        for name in ("[b]old", "lesson.sgf"):
            await player.see(name)
            await player.click_text(name)
        await player.see("Ann – Bo")
        await player.type(typed("e5") + "S")
        await player.see("Saved to lesson.sgf")
    assert "W[e5]" in path.read_text()


async def test_a_missing_or_unreadable_file_gets_a_message():
    Path("notes.txt").write_text("just words here")
    async with game() as player:
        await player.type(OPEN)
        await player.see("notes.txt")
        await player.type("nothing\r")
        await player.see("There is no nothing here")
        await player.type(DOWN + "\r")
        await player.see("Cannot open that file")


async def test_save_as_asks_before_it_replaces_a_file():
    async def save_as(name):
        await player.type(SAVE_AS)
        await player.see("Folder above")
        await player.type(f"{name}\r")

    (theirs := Path("theirs.sgf")).write_text("precious")
    async with game(swap=False) as player:
        await player.type(typed("a1") + "v ")
        await save_as("theirs")
        await player.see("Replace this file?")
        await player.type("\r")
        assert theirs.read_text() == "precious"
        await save_as("theirs.sgf")
        await player.see("Replace this file?")
        theirs.write_text("changed meanwhile")
        await player.type("y")
        await player.see("Nothing was saved")
        assert theirs.read_text() == "changed meanwhile"
        await player.type(ESCAPE)
        await save_as("theirs.sgf")
        await player.see("Replace this file?")
        await player.type("y")
        await player.see("Saved as theirs.sgf")
        await player.type(typed("b2") + "S")
        await player.see("Saved to theirs.sgf")
    assert read_game(theirs.read_bytes()).root.end().state.moves_played == 2


async def test_an_imported_folder_is_found_by_event_and_game_number(home):
    Path("golem").mkdir()
    Path("golem/all.hsgf").write_text("".join(map(GOLEM.format, (1, 2, 3, 3))))
    Path("golem/bad.sgf").write_text("(;GM[11]SZ[99])")
    async with game() as player:
        await player.type("g")
        await player.click_text("Import")
        await player.see("golem")
        await player.type("golem\r")
        await player.see("Added 3 games; skipped 1 duplicate; 1 could not be read.")
        assert player.reads("100%") and player.reads("bad.sgf") and saved_games(home)
        await player.type("\r")
        await player.see("#702 hex.ch.2")
        assert "Event" in player.lines[1] and "Date" not in player.lines[1]
        found = {"hex.ch": 3, "event:CH.2": 1, "event:ann": 0, "#703": 1, "702": 1, "game:70": 0}
        index = player.services.index
        assert {text: index.count(parse_query(text)) for text in found} == found


@pytest.mark.parametrize("form", ["'{}'", '"{}" ', "escaped", "uri"])
@pytest.mark.parametrize("before", ["", OPEN, OPEN + DOWN])
async def test_a_dropped_file_opens_however_the_terminal_types_it(form, before):
    (path := Path("my game (é).sgf").absolute()).write_text(GOLEM.format(1))
    forms = {"escaped": re.sub(r"([ ()\\])", r"\\\1", str(path)), "uri": path.as_uri()}
    async with game() as player:
        for keys in filter(None, (before[:1], before[1:])):
            await player.type(keys)
            await player.see("my game")
        await player.type(pasted(forms.get(form) or form.format(path)))
        await player.type("\r" * bool(before))
        await player.see("Ann – Bo")


async def test_an_empty_folder_is_called_empty():
    Path("bare").mkdir()
    async with game() as player:
        await player.type(OPEN)
        await player.see("bare")
        await player.type("bare\r")
        await player.see("This folder is empty.")
