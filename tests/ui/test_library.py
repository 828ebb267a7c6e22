import pytest

from hex_tui.records.reading import read_game
from hex_tui.storage import listings
from hex_tui.storage.index.database import FILE_NAME
from hex_tui.storage.index.game_index import GameIndex
from hex_tui.storage.library import Library
from hex_tui.ui.library.screen import LibraryScreen
from tests.storage.test_index import CLUB, numbered_games
from tests.ui.harness import COLOUR, DOWN, ESCAPE, NO_COLOUR, game, opening, running, typed

END = "\x1b[F"


@pytest.fixture
def index(home):
    (home / "games").mkdir(parents=True)
    (home / "games" / "club.hsgf").write_text(CLUB, "utf-8")
    return GameIndex(home / "games")


def library(home, position=None, **options):
    def start(app):
        app.push_screen(LibraryScreen(library=Library(home), position=position))

    return running(start, **options)


def table(player):
    """The words of each row."""
    x, y, width, height = player.screen.browser.table.scrollable_content_region
    rows = (line[x : x + width].split() for line in player.lines[y + 1 : y + height])
    return [row for row in rows if row]


async def shows(player, *reds):
    await player.until(lambda: [row[row[0][0].isdigit()] for row in table(player)] == list(reds))


async def test_the_table_names_the_winner_and_describes_the_chosen_game(home, index):
    async with library(home) as player:
        await player.see("Annika wins as Red: Blue resigned.")
        assert table(player)[0] == ["2026-11-09", "Annika", "Bo", "Annika", "13×13"]
        await player.type("jj")
        await player.see("Unfinished, after 1 move.")
        await player.see("3 of 4")


@pytest.mark.parametrize("capabilities", [COLOUR, NO_COLOUR])
async def test_searching(home, index, capabilities):
    async with library(home, capabilities=capabilities) as player:
        await player.type("/won:ann 11")
        await shows(player, "Ann")
        await player.type("[/b]\r")
        await player.see("No game matches.")
        await player.type("/" + ESCAPE)
        await shows(player, "Annika", "Ann", "STRAUSS", "Zoë")


async def test_searching_by_mouse_alone(home, index):
    async def click_in_caption(text):
        await player.see(text)
        x, top = player.screen.browser.caption.region.offset
        y = next(y for y in range(top, len(player.lines)) if text in player.lines[y][x:])
        await player.click(player.lines[y].index(text, x), y)

    async with library(home) as player:
        await player.see("Annika wins")
        await click_in_caption("Bo")
        await shows(player, "Annika", "Ann")
        await click_in_caption("13×13")
        await shows(player, "Annika")
        await player.click_text("clear")
        await shows(player, "Annika", "Ann", "STRAUSS", "Zoë")
        await click_in_caption("2026")
        await shows(player, "Annika", "Ann")
        await click_in_caption("wins")
        await shows(player, "Annika")


async def test_keys_typed_ahead_open_the_game_that_was_searched_for(index):
    async with game() as player:
        await player.type("g/zoë\r\r")
        await player.until(lambda: len(player.app.screens) == 3)
        assert player.screen.record.names == ("Zoë", "ann")


async def test_sorting_by_mouse_and_keys(home, index):
    async with library(home) as player:
        await player.see("1 of 4")
        await player.click(player.lines[1].index("Blue"), 1)
        await shows(player, "STRAUSS", "Zoë", "Ann", "Annika")
        await player.click(player.lines[1].index("Blue"), 1)
        await shows(player, "Ann", "Annika", "Zoë", "STRAUSS")
        await player.type("or")
        await shows(player, "STRAUSS", "Zoë", "Annika", "Ann")


async def test_a_click_chooses_and_a_second_opens(home, index):
    async with library(home) as player:
        await player.see("1 of 4")
        await player.click(3, 3)
        await player.see("2 of 4")
        await player.click(3, 3)
        await player.until(lambda: len(player.app.screens) == 2)
        assert player.screen.record.names == ("Ann", "Bo")


async def test_a_position_narrows_the_list_and_opens_there(home, index):
    async with library(home, read_game("i10").current.state) as player:
        await shows(player, "Ann", "Zoë")
        await player.type("\r")
        await player.until(lambda: len(player.app.screens) == 2)
        assert str(player.screen.state.last_cell) == "c2"
        await player.type("q")
        await player.click_text("this position")
        await shows(player, "Annika", "Ann", "STRAUSS", "Zoë")


async def test_deleting_asks_and_spares_the_game_in_play(index):
    async with game() as player:
        await player.type(typed("a1") + "ngdy")
        await player.see("That game is open.")
        await player.type(DOWN + "dn" + DOWN + "dy")
        await shows(player, "Player", "Annika", "STRAUSS", "Zoë")
        assert "PB[Ann]" not in (index.folder / "club.hsgf").read_text("utf-8")


async def test_an_unfinished_game_of_ours_goes_on(index):
    async with game(swap=False) as player:
        await player.type(typed("a1 b2"))
    async with game() as player:
        await player.type("g\r")
        await player.see("Resumed your game.")
        assert player.state.moves_played == 2


async def test_a_long_list_survives_the_loss_of_its_index(home, index):
    (index.folder / "many.sgf").write_text(numbered_games(700))
    (index.folder / "bad.sgf").write_text("(;GM[11];B[z99])")
    async with library(home) as player:
        await player.see("Cannot read bad.sgf: line 1")
        await player.see("1 of 704")
        (index.folder / FILE_NAME).write_bytes(b"junk" * 999)
        await player.type(END)
        await player.until(lambda: player.screen.browser.table.rows.get(703))
        await player.type(END)
        await player.see("704 of 704")
        await player.until(lambda: len(table(player)) == 20)
        assert index.count() == 704 and len(player.screen.browser.table.rows) < 300


async def test_the_games_of_a_file_can_be_added(home):
    async with opening(f"{CLUB}(;GM[11];B[z99])") as player:
        await player.see("1 of these could not be read.")
        await player.type("a")
        await player.see("Added 1 game.")
        await player.type("A")
        await player.see("Added 3 games; skipped 1 duplicate; 1 could not be read.")
        await player.type(END)
        await player.see("z99 is not on this board")
    assert GameIndex(home / "games").count() == 4


async def test_add_all_adds_the_games_beyond_those_that_are_listed(home, monkeypatch):
    monkeypatch.setattr(listings, "MOST_LISTED", 2)
    async with opening(CLUB) as player:
        await player.see("These are the first 2 games")
        await player.type("A")
        await player.see("Added 4 games.")
