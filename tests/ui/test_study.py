import json
from pathlib import Path

import pytest

from hex_tui.coach.topics import TOPICS
from hex_tui.engine import Colour, new_game
from hex_tui.learn.catalogue import puzzles
from hex_tui.play.options import GameOptions, computer
from hex_tui.records.reading import read_game
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.tree import Record
from hex_tui.storage.library import Library
from tests.helpers import cells, saved_games
from tests.htp.test_katahex import SCRIPTED, info
from tests.ui.harness import (
    COLOUR,
    DOWN,
    ESCAPE,
    LEFT,
    NO_COLOUR,
    RIGHT,
    game,
    opening,
    pasted,
    studying,
    typed,
)

NOTED = (
    "(;GM[11]SZ[11]PB[Ann]PW[Bo]ZZ[theirs];B[c2]"
    ";W[f6]C[[bold\\]Good \x1b[31mmove]TR[f6]SQ[a9]CR[b9]MA[c9]LB[d9:ok]"
    "(;B[g7];W[h8])(;B[a1]))"
)
LOST_AT_ONCE = "size: 4\nswap: off\na1 c2 b2 b3 a3 a4 d1 d2"


def study(text=NOTED, terminal=(80, 24), capabilities=COLOUR, source=None, **options):
    return opening(source or text, terminal, capabilities, **options)


def empty_board(size, swap=True, **options):
    record = Record.starting_at(new_game(size, swap=swap))
    return studying(record, **options)


def kept(home):
    (path,) = saved_games(home)
    return read_game(path.read_bytes())


@pytest.mark.parametrize("terminal", [(80, 24), (120, 40)])
async def test_board_candidates_graph_tree_and_comment_show_together(terminal):
    async with study(terminal=terminal) as player:
        await player.type("<" + RIGHT + RIGHT)
        await player.see("% (estimate)")
        assert player.reads("[bold]Good [31mmove") and "└ 3 a1" in player.text
        assert [player.on_cell(c) for c in ("a9", "b9", "c9", "d9")] == ["■", "○", "×", "ok"]
        await player.click_text("c2")
        assert player.state.moves_played == 1
        graph = player.screen.query_one("ChanceChart").content_region
        await player.click(graph.right - 1, graph.y)
        assert player.state.moves_played == 4
        await player.click_text("←")
        assert player.state.moves_played == 3


async def test_without_colour_a_marked_or_numbered_stone_keeps_its_letter():
    async with study(capabilities=NO_COLOUR) as player:
        await player.type(LEFT + LEFT + "h")
        assert player.on_cell("f6") == "B▲"
        await player.type(">#")
        assert (player.on_cell("c2"), player.on_cell("g7")) == ("R1", "R3")


async def test_looking_saves_nothing_and_variations_do_not_lose_the_main_line(home):
    async with study() as player:
        await player.type(LEFT + DOWN)
        assert player.state.stones(Colour.RED) == cells("a1 c2") and player.reads("Variation")
        assert not saved_games(home)
        await player.type(LEFT + typed("k11 k10") + "m>")
        assert str(player.state.last_cell) == "h8"
        assert len(kept(home).root.end().path()[2].children) == 3


async def test_edits_are_saved_as_they_are_made_and_can_be_undone(home):
    async with study() as player:
        await player.type("CA [b]slow[/b] move" + ESCAPE + "X" + "^" + typed("e5") + ESCAPE)
        await player.type("A" + typed("e6") + "\r" + ESCAPE + "P" + "IAnnie\r")
        assert player.reads("Annie – Bo") and "h8??" in player.text and "pass" in player.text
        text = saved_games(home)[0].read_text()
        for part in ("C[A [b\\]slow[/b\\] move]", "BM[1]", "TR[e5]", "LB[e6:A]", "ZZ[theirs]"):
            assert part in text
        await player.type("<" + RIGHT + "d")
        assert not kept(home).root.children
        await player.type("u" * 7 + "u")
        assert player.reads("no edit to undo") and player.reads("Ann – Bo")
        assert "slow" not in saved_games(home)[0].read_text()


async def test_every_edit_is_in_a_menu_for_the_mouse():
    async with study() as player:
        await player.click_text("Edit")
        await player.click_text("Set up blue stones")
        await player.click_cell("j2")
        await player.click_text("Done")
        assert player.state.stones(Colour.BLUE) == cells("j2 f6 h8")
        assert not player.reads("Set up blue")


@pytest.mark.parametrize("key", ["d", "P", "!"])
async def test_a_key_that_the_menu_of_edits_shows_works_there_once(key):
    results = []
    for keys in (key, "e" + key):
        async with study("7x7 c2 d4 e5") as player:
            await player.type(keys)
            results.append(write_sgf(player.screen.record))
    assert results[0] == results[1] != write_sgf(read_game("7x7 c2 d4 e5"))


async def test_an_opened_file_changes_only_when_saved_to(home):
    path = Path("lesson.sgf")
    path.write_text(NOTED)
    async with study(source=path) as player:
        await player.type(typed("k11"))
        assert path.read_text() == NOTED
        await player.type("S")
        await player.see("Saved to lesson.sgf")
        assert "B[k11]" in path.read_text() and "ZZ[theirs]" in path.read_text()
        assert "HXSTUDY" not in path.read_text()
        path.write_text(NOTED)
        await player.type(typed("k10") + "S")
        await player.see("has changed")
        assert path.read_text() == NOTED


async def test_notes_on_a_finished_game_go_into_its_own_file(home):
    async with game(size=2, swap=False) as player:
        await player.type(typed("a1 b1 a2") + "v" + "CNice" + ESCAPE + "q" + "v")
        assert player.reads("Nice") and kept(home).root.end().comment == "Nice"


async def test_a_copy_saved_from_a_finished_game_has_its_notes():
    async with game(size=2, swap=False) as player:
        await player.type(typed("a1 b1 a2") + "v" + "CNice" + ESCAPE + "q" + "s")
        await player.see("Saved a copy")
    [copy] = Path().glob("*.sgf")
    assert read_game(copy.read_bytes()).root.end().comment == "Nice"


async def test_notes_made_by_way_of_the_library_are_found_again_from_the_game(home):
    async with game(size=2, swap=False) as player:
        await player.type(typed("a1 b1 a2") + "vq" + "ur" + "vCfirst" + ESCAPE + "qg")
        await player.see("1 of 1")
        await player.type("\r<Csecond" + ESCAPE + "F")
        await player.see("1 of 1")
        await player.type("\r" + RIGHT + "Cthird" + ESCAPE + "qq" + "v" + "<..Cfourth" + ESCAPE)
        comments = [node.comment for node in kept(home).root.end().path()]
        assert comments == ["second", "third", "fourth", "first"]


async def test_changing_the_main_line_of_a_played_game_leaves_its_file_alone(home):
    async with game(size=2, swap=False) as player:
        await player.type(typed("a1 b1 a2"))
        played = saved_games(home)[0]
        await player.type("vCnoted" + ESCAPE + "<.d")
        assert read_game(played.read_bytes()).root.end().comment == "noted"
        assert len(saved_games(home)) == 2


async def test_a_comment_is_kept_if_the_game_is_left_while_it_is_typed(home):
    async with study() as player:
        await player.type("Chalf a thought\x03")
    assert kept(home).root.end().comment == "half a thought"


async def test_a_study_of_an_unfinished_game_leaves_that_game_alone(home):
    async with game(swap=False) as player:
        await player.type(typed("a1") + "v" + typed("b2 c3") + "q")
        assert player.state.moves_played == 1
        games = [read_game(path.read_bytes()) for path in saved_games(home)]
        assert sorted(each.root.end().state.moves_played for each in games) == [1, 3]
        await player.type("s")
        await player.see("Saved a copy")
        await player.type(ESCAPE + "g")
        await player.see("1 of 2")
        assert player.reads(" study ") and player.reads(" unfinished ")
    [copy] = Path().glob("*.sgf")
    assert read_game(copy.read_bytes()).root.end().state.moves_played == 1
    resumed, _ = Library(home).resume_latest()
    assert resumed.record.root.end().state.moves_played == 1


async def test_a_position_set_up_on_a_rectangle_is_solved_and_played(home):
    async with empty_board(11) as player:
        await player.type("n4x3\r" + "R" + typed("a1 b2 a1") + "B" + typed("b1") + "T" + ESCAPE)
        assert player.state.stones(Colour.RED) == cells("b2") and player.reads("Blue next")
        await player.type("TV")
        await player.see("Red has 10 winning moves")
        await player.type("p\r" + typed("c1"))
        await player.see("Blue resigned")
        assert player.state.stones(Colour.RED) == cells("c1 b2")


async def test_a_small_empty_board_shows_its_proved_winning_cells():
    async with empty_board(3, swap=False) as player:
        await player.until(lambda: player.on_cell("a1") == "L")
        winning = [cell for cell in player.state.board.cells if "W" in player.on_cell(cell)]
        assert winning == cells("c1 a2 b2 c2 a3")


async def test_pointing_at_a_candidate_shows_its_line_by_an_outside_engine():
    script = {"name": "KataHex", "info": [f"{info('e7', 0.61, pv='d9 j3')} {info('b2', 0.4, 1)}"]}
    async with study(analyser=[*SCRIPTED, json.dumps(script)]) as player:
        await player.type("i")
        await player.until(lambda: player.on_cell("e7") == "61")
        await player.hover(*player.place_of("e7   61%"))
        assert [player.on_cell(c) for c in ("e7", "d9", "j3", "b2")] == ["61", "2", "3", ""]
        await player.click_text("b2   40%")
        assert str(player.state.last_cell) == "b2"


@pytest.mark.parametrize("lines", [[], ["info move z99 visits 9 winrate banana"]])
async def test_our_analysis_takes_over_from_an_engine_that_fails(lines):
    script = {"name": "KataHex", "info": lines}
    async with study(analyser=[*SCRIPTED, json.dumps(script)]) as player:
        await player.see("Our analysis takes over")
        await player.type("\r")
        await player.see("% (estimate)")


async def test_the_explorer_counts_the_games_in_the_library():
    async with study("size: 5\nswap: off\nc3") as player:
        for ending in ("W[b2];B[resign]", "W[d4];B[a1];W[resign]", "W[a1];B[resign]"):
            player.services.index.add([read_game(f"(;GM[11]SZ[5];B[c3];{ending})")])
        await player.type("o")
        await player.see("games won")
        assert player.reads("b2 2 50%") or player.reads("d4 2 50%")
        assert player.reads("a1 1 100%") or player.reads("e5 1 100%")
        await player.type("F")
        await player.see("1 of 3")


async def test_the_explorer_prepares_for_one_opponent():
    games = {"PB[Ann]PW[Bo];B[a1]", "PB[Bo]PW[Ann];B[b1]", "PB[Joanna]PW[Bo];B[c1]"}
    async with empty_board(5, swap=False) as player:
        player.services.index.add(read_game(f"(;GM[11]SZ[5]{each})") for each in games)
        await player.type("o")
        await player.see("games won")
        await player.click_text("Everyone")
        await player.see("Joanna")
        await player.type("ann" + DOWN + RIGHT + "\r")
        await player.until(lambda: player.on_cell("a1") == "100")
        assert player.reads("Ann as Red")
        await player.type("F")
        await player.see("1 of 1")


async def test_analysis_goes_on_until_it_is_paused_or_out_of_sight():
    def is_searching():
        return any(w.group == "position" and w.is_running for w in player.app.workers)

    async with study() as player:
        await player.see("visits Pause")
        await player.type(" " + LEFT)
        await player.until(lambda: not is_searching())
        assert player.state.moves_played == 3
        await player.click_text("Go on")
        await player.until(is_searching)
        await player.type("F")
        await player.until(lambda: not is_searching())
        await player.type("q")
        await player.until(is_searching)


@pytest.mark.parametrize("terminal", [(80, 24), (120, 40)])
async def test_a_comment_is_written_beside_the_board(terminal):
    async with study(terminal=terminal) as player:
        await player.type("CMine")
        board, frame = player.screen.board, player.app.screen.frame.region
        assert player.reads("Mine")
        assert not any(frame.contains_point(board.position_of(c)) for c in player.state.board.cells)


async def test_a_pasted_game_is_added_with_one_key(home):
    async with game() as player:
        await player.type(pasted(NOTED))
        await player.see("Ann – Bo")
        await player.type("+")
        await player.see("Added to My games")
        await player.type("+")
        await player.see("in My games already")
        assert len(saved_games(home)) == 1
        await player.type("Cmine" + ESCAPE + "<o")
        await player.until(lambda: player.on_cell("c2") == "100")
        player.services.index.refresh()
        assert len(saved_games(home)) == 2
        assert [each.games for each in player.services.index.explore(player.state)] == [1]
        await player.type("q" + pasted("just words here"))
        await player.see("Cannot open")


async def test_the_report_explains_the_losing_move_and_leads_to_practice_and_its_lesson(home):
    async with study(LOST_AT_ONCE) as player:
        await player.type("a")
        await player.see("How it went")
        assert player.reads("Blue won after 8 moves.")
        await player.type(DOWN)
        reason = player.screen._chosen.point.reason
        assert player.reads(reason.text[:30]) and player.on_cell("a1") == "×"
        await player.type(RIGHT + RIGHT)
        assert player.state.moves_played == 1 and player.on_cell(reason.line[0]) == "1"
        await player.type("\r")
        assert player.reads("Move 0/8") and player.reads(reason.text[:30])
        assert player.on_cell("a1") == "×"
        await player.type("f\r" + typed("b1"))
        await player.see("b1 loses (proved)")
        await player.type("L")
        assert player.screen.unit.id == TOPICS[reason.kind].lesson
        await player.type("q" + typed("b3"))
        await player.see("Yes")
        await player.type("\r")
        assert player.reads("comes back tomorrow")
        assert player.services.deck.next_day() is not None
        await player.type("\r" + ESCAPE)
        await player.click_text("Progress")
        await player.see(TOPICS[reason.kind].title)
        await player.type("P")
        assert 0 < len(player.screen.course.units) < len(puzzles())
    async with study(LOST_AT_ONCE) as player:
        await player.type("a")
        await player.see("How it went")
        assert len(list(home.glob("reviews/*"))) == 1


async def test_against_the_computer_the_report_lists_the_persons_own_mistake():
    against = "(;FF[4]GM[11]SZ[4]HXFORMAT[1]HXSWAP[off]HXPLAYERS[computer:1][human];B[a1];W[a2])"
    async with study(against) as player:
        await player.type("a")
        await player.see("How it went")
        await player.type(DOWN * 2)
        assert len(player.screen._report.moments) == 2 and player.on_cell("a2") == "×"


async def test_one_key_explains_the_group_under_the_cursor():
    async with game(swap=False) as player:
        await player.type(typed("f9 a1") + "E")
        await player.see("a1 touches the left side")
        await player.click_cell("f9")
        await player.see("f9 is connected to the bottom side by a ziggurat")
        assert player.on_cell("f11") == ":"
        await player.type("t")
        assert player.reads("connected to the right side")
        await player.type("E")
        assert player.on_cell("f11") == ""


async def test_progress_suggests_a_level_and_starts_a_game_at_it(home):
    (home / "games").mkdir(parents=True)
    for number in range(4):
        record = GameOptions(size=2, swap=False, controllers=("human", computer(2))).start()
        for name in ("a1", "b1", "a2"):
            record.current = record.current.play(*cells(name))
        record.date = f"2026-0{number + 1}-01"
        (home / "games" / f"{number}.sgf").write_text(write_sgf(record))
    async with game() as player:
        await player.type(ESCAPE)
        await player.click_text("Progress")
        await player.see("4–0")
        level = int(player.text.partition("Level ")[2][0])
        await player.type("\r")
        assert level > 2 and player.screen.record.controllers[1] == computer(level)


async def test_the_analysis_goes_on_after_whose_mistakes_is_left():
    async with study("7x7 a1 d4 a2") as player:
        await player.type(" f")
        await player.see("Whose mistakes?")
        assert player.reads("(Red)") and player.reads("(Blue)")
        await player.type(ESCAPE + " ")
        await player.see("visits Pause")


async def test_the_time_left_is_shown_where_the_record_has_it():
    async with study("(;GM[11];B[c2]BL[95];W[f6]WL[61.5])") as player:
        assert player.reads("1:35 – 1:02 left")
        await player.type(LEFT * 2)
        assert not player.reads(" left")
