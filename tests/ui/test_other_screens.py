import json

from hex_tui.engine import Colour
from hex_tui.learn import Kind, puzzles
from hex_tui.records.reading import read_game, read_games
from hex_tui.solver import Solver
from hex_tui.storage.library import SavedGame
from hex_tui.ui import errands
from tests.helpers import cells, saved_games
from tests.ui.harness import DOWN, ESCAPE, LEFT, RIGHT, game, running, typed

STUDY = "(;GM[11]SZ[11];B[c2];W[f6]C[[bold\\]Good \x1b[31mmove](;B[g7];W[h8])(;B[a1]))"


def review(text, terminal=(80, 24)):
    games = list(read_games(text))
    return running(lambda app, services: errands.open_games(app, services, games), terminal)


async def test_stepping_jumping_and_clicking_a_move():
    async with review(STUDY) as player:
        assert player.state.moves_played == 4
        await player.type("<" + RIGHT + RIGHT)
        assert "[bold]Good [31mmove" in player.text
        await player.click_text("c2")
        assert player.state.moves_played == 1
        await player.type(">#")
        assert "R1" in player.text and "B4" in player.text


async def test_variations_do_not_lose_the_main_line():
    async with review(STUDY) as player:
        await player.type(LEFT + DOWN)
        assert player.state.stones(Colour.RED) == cells("a1 c2") and "Variation" in player.text
        await player.type(LEFT + typed("k11 k10") + "m>")
        assert str(player.state.last_cell) == "h8"
        assert len(player.screen.line[2].children) == 3
        await player.type("q")
        assert "not saved" in player.text


async def test_playing_on_from_a_position(home):
    async with review(STUDY) as player:
        await player.type(LEFT + LEFT + "p\r" + typed("d4"))
        player.services.writer.flush()
        (path,) = saved_games(home)
        assert read_game(path.read_bytes()).current.state.stones(Colour.RED) == cells("c2 d4")


async def test_pasting_a_game_and_choosing_among_many():
    async with game() as player:
        await player.type(
            "\x1b[200~(;GM[11]PB[Ann];B[a1])(;GM[11]SZ[4];B[z9])(;GM[11]SZ[5])\x1b[201~"
        )
        assert "Ann v Player 2" in player.text and "z9 is not on" in player.text
        await player.type(DOWN + DOWN + "\r")
        assert player.state.board.size == 5
        await player.type("qq\x1b[200~just words here\x1b[201~")
        assert "Cannot open" in player.text


async def test_the_library_reads_only_what_it_shows(home, monkeypatch):
    (home / "games").mkdir(parents=True)
    for number in range(300):
        (home / "games" / f"{number:03}.sgf").write_text(f"(;GM[11]SZ[5]PB[P{number}];B[a1];W[b2])")
    reads, read = [], SavedGame.read
    monkeypatch.setattr(SavedGame, "read", lambda self: reads.append(self) or read(self))
    async with game() as player:
        await player.type("g")
        assert "1 of 300" in player.text and "5×5 standard 2 moves" in player.text
        assert len(reads) <= 12
        await player.type("d\r" + "dy")
        assert len(saved_games(home)) == 299
        await player.type("\r" + typed("c3"))
        player.services.writer.flush()
        assert player.state.moves_played == 3 and len(saved_games(home)) == 299


async def test_analysis_finds_where_a_small_game_was_lost():
    async with review("size: 4\nswap: off\na1 c2 b2 b3 a3 a4 d1 d2") as player:
        await player.type("a")
        await player.see("Red played a1, which loses")
        assert "100%" in player.text
        await player.type("\r")
        assert player.state.moves_played == 0 and " ! " in player.text
        await player.type(RIGHT + "i")
        await player.see("Blue wins (proved)")


async def test_the_board_follows_the_selected_turning_point_until_the_analysis_is_closed():
    async with review("size: 4\nswap: off\na1 d4 b1 c2 b2", (160, 50)) as player:
        await player.type(">a")
        await player.see("Red played a1, which loses")
        beneath = player.app.screens[-2]
        assert player.state.moves_played == 0
        assert not beneath.cells_under(player.screen.frame.box)
        await player.type(DOWN)
        assert player.state.moves_played > 0
        await player.type(ESCAPE)
        assert player.screen is beneath and player.state.moves_played == 5


async def test_a_puzzle_refutes_a_wrong_move_and_saves_progress(home):
    puzzle = puzzles()[0]
    wrong = next(m for m in puzzle.step.state.legal_moves() if m not in puzzle.winning_moves)
    async with running(errands.open_puzzles) as player:
        await player.click_cell(wrong)
        assert "try again" in player.text
        await player.type("\r")
        await win(player)
    assert json.loads((home / "progress.json").read_text())["puzzles"] == [puzzle.id]
    async with running(errands.open_puzzles) as player:
        assert "Puzzle 2 of" in player.text


async def win(player):
    while not player.screen.attempt.done:
        await player.click_cell(Solver().prove(player.screen.attempt.state).move)


async def test_every_lesson_can_be_finished_and_its_text_fits():
    async with game() as player:
        await player.type("?L")
        screen = player.screen
        for step in (step for unit in screen.course.units for step in unit.steps):
            assert screen.step is step and "Lesson" in player.text
            if step.kind is Kind.PLAY:
                await win(player)
            elif step.kind is Kind.PICK:
                await player.type(typed(" ".join(map(str, step.answers))))
            elif step.kind is Kind.FILL:
                await player.type("\r")
            elif step.kind is Kind.SWAP:
                await player.type("y")
                if not screen.attempt.done:
                    await player.type("u" + typed(str(step.state.legal_moves()[0])))
            assert screen.attempt.done
            await player.type("\r")
        assert len(player.services.progress.done("lessons")) == len(screen.course.units)
        await player.type(ESCAPE)
        assert "Red to move" in player.text
