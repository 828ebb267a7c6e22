import random

import pytest
from hex_tui.ui.look import Depth, Look
from hex_tui.ui.screens.swap import SwapPrompt
from rich.cells import cell_len
from textual.geometry import Region

from hex_tui.engine import VARIANTS, Cell, Colour, Seat, new_game
from hex_tui.records.tree import TimeControl
from tests.helpers import cells, random_game, saved_games
from tests.play.test_match import ScriptedPlayer
from tests.ui.harness import DOWN, ESCAPE, LEFT, RIGHT, UP, game, typed


async def test_a_whole_game_by_keys_and_a_rematch():
    async with game(size=3, names=("Ann", "Bo")) as player:
        await player.pilot.press("enter", "n", "left", "space", "k", "l", "enter")
        await player.pilot.press("h", "enter", "down", "j", "right", "enter")
        assert "Red wins: Ann" in player.text and "*R*" in player.text
        await player.type("m")
        assert player.state.seat_to_move is Seat.TWO and "Ann has 1, Bo has 0" in player.text


async def test_a_whole_game_by_pilot_clicks():
    async with game(size=2, swap=False) as player:
        for cell in cells("a1 a2 b2 b1"):
            await player.pilot.click(offset=player.screen.board.position_of(cell))
        assert "Blue wins" in player.text


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("drawing", ["filled", "lines", "compact"])
async def test_every_variant_by_clicks_with_undo_and_rematch(variant, drawing):
    options = {
        "size": 3,
        "variant": variant,
        "swap": False,
        "seed": 1 if VARIANTS[variant].has_seed else None,
    }
    states = random_game(new_game(**options), 3)
    async with game(look=Look(drawing=drawing, turned=drawing == "lines"), **options) as player:
        for state in states[1:]:
            await player.click_cell(state.last_cell)
        assert player.state == states[-1] and f"{states[-1].winner.label} wins" in player.text
        await player.type("u")
        assert player.state == states[-2]
        await player.type("r")
        await player.click_text("m rematch")
        assert (player.state.moves_played, player.state.seat_to_move) == (0, Seat.TWO)


async def test_keys_typed_ahead_cross_dialogs_in_order():
    async with game() as player:
        await player.type(
            "\r" + "y" + RIGHT + "\r" + "?" + ESCAPE + "uu" + "n" + "x\r" + "rr" + typed("a1")
        )
        state = player.state
        assert state.swapped and state.stones(Colour.RED) == cells("a1 f6")
        assert state.stones(Colour.BLUE) == cells("g6")


@pytest.mark.parametrize("key", ["n", ESCAPE, "\r"])
async def test_playing_on_from_the_swap_prompt(key):
    async with game() as player:
        await player.type("\r" + key)
        assert not player.screen.is_modal and player.state.moves_played == 1


async def test_redo_crosses_the_swap_prompt():
    async with game() as player:
        await player.type(typed("c3") + "y" + typed("b2") + "uuurrr")
        assert player.state.swapped and player.state.moves_played == 3


async def test_the_clocks_stop_while_another_screen_is_open():
    async with game(swap=False, control=TimeControl(600)) as player:
        await player.type("\rg")
        assert player.app.screens[0].table.view.clocks.running is None


async def test_the_swap_by_a_click_says_the_colours_changed_hands():
    async with game(names=("Ann", "Bo")) as player:
        await player.click_cell("c2")
        await player.click_text("take it")
        assert "Bo is now Red" in player.text and "Red  Bo" in player.text


@pytest.mark.parametrize("terminal", [(80, 24), (120, 40), (40, 12)])
async def test_the_swap_prompt_never_covers_the_stone(terminal):
    async with game(terminal) as player:
        for name in ("a1", "k1", "f6", "a11", "k11", "c8", "i8"):
            await player.type(typed(name))
            stone = player.app.screens[0].board.position_of(Cell.parse(name))
            assert isinstance(player.screen, SwapPrompt)
            assert not Region(*player.screen.frame.box).contains(*stone)
            await player.type("u")


@pytest.mark.parametrize(
    ("name", "message"),
    [("f6", "f6 is already occupied"), ("z9", "not on this board"), ("6", "not a cell")],
)
async def test_a_bad_move_gets_a_short_message(name, message):
    async with game(swap=False) as player:
        await player.type(typed(f"f6 {name}"))
        assert message in player.text and player.state.moves_played == 1


async def test_hovering_shows_the_cell():
    async with game() as player:
        await player.mouse(*player.screen.board.position_of(Cell.parse("j3")), button=35)
        assert "cursor j3" in player.text and player.state.moves_played == 0


async def test_resigning_and_abandoning_ask_first(home):
    async with game(swap=False) as player:
        await player.type("\rx\r" + "n\r\r")
        assert player.state.moves_played == 1 and not player.state.outcome
        await player.type("n" + LEFT + "\ry")
        assert player.state.board.size == 9 and len(saved_games(home)) == 1
        await player.type("xy")
        assert "Blue wins" in player.text


async def test_the_new_game_dialog_offers_the_flags_choices():
    async with game() as player:
        await player.type("n" + "99\r")
        assert "Size must be from 2 to 26" in player.text
        await player.type("5" + DOWN + RIGHT + DOWN + "2+1" + DOWN + "Qn" + DOWN * 4 + RIGHT + "\r")
        state, record = player.state, player.screen.record
        assert (state.board.size, state.rules.swap, state.seat_to_move) == (5, False, Seat.TWO)
        assert (record.names[0], record.control) == ("Qn", TimeControl(120, 1))
        await player.type("n" + UP)
        await player.click_text("three")
        await player.click_text("start")
        assert len(player.state.board.cells) == 61


async def test_names_stay_text_and_do_not_bend_the_layout():
    async with game(names=("[/b]\x1b[2J\u202e", "漢" * 30), swap=False) as player:
        assert "[/b][2J" in player.text
        await player.type("\rx")
        assert {cell_len(line) for line in player.lines} == {80}
        assert "\x1b" not in player.text and "\u202e" not in player.text


async def test_a_tiny_terminal_keeps_the_game():
    async with game(swap=False) as player:
        await player.type("\r")
        await player.resize(18, 5)
        await player.type("j\r")
        assert "Too small" in player.text
        await player.resize(120, 40)
        assert player.state.moves_played == 1 and "(R)" in player.text


async def test_the_view_follows_the_cursor_and_clicks_follow_the_view():
    async with game((60, 16), size=26, swap=False) as player:
        await player.type("j" * 20 + "l" * 20)
        await player.click_cell("y25")
        assert player.state.stones(Colour.RED) == cells("y25") and "[R]" in player.text


async def test_a_player_who_is_cut_off_is_announced():
    async with game(variant="three", size=2) as player:
        await player.type(typed("b1 a2"))
        assert "Green (Player 3) is cut off" in player.text and "Red to move" in player.text


async def test_running_out_of_time_loses_with_no_key_pressed():
    async with game(control=TimeControl(0.05)) as player:
        await player.type("\r")
        await player.see("Blue ran out of time")
        await player.until(lambda: not player.screen.is_modal)


async def test_the_overlay_warns_of_an_intrusion():
    async with game(swap=False) as player:
        await player.type(typed("e5 a1 f6") + "b")
        assert player.text.count("| r ") == 2
        await player.type(typed("f5"))
        assert "f5 intrudes on Red's bridge e5-f6; e6 saves it" in player.text


async def test_a_link_and_a_copy(tmp_path):
    async with game(swap=False) as player:
        await player.type(typed("c2 d4") + "w")
        assert player.app.clipboard == "https://hexworld.org/board/#11c1,c2d4"
        assert player.app.clipboard in player.text
        await player.type(ESCAPE + "s")
        assert "B[c2]" in next(tmp_path.glob("hex-*.sgf")).read_text()


async def test_the_computer_replies_undo_returns_to_my_turn_and_a_hint_comes():
    async with game(size=5, swap=False, controllers=("human", "computer:3")) as player:
        await player.type(typed("a1"))
        await player.until(lambda: player.state.moves_played == 2)
        await player.type("ui")
        assert player.state.moves_played == 0
        await player.see("Hint: ")
        assert "(proved)" in player.text or "(estimate)" in player.text


async def test_a_dead_worker_is_reported_and_the_game_goes_on():
    async with game(size=5, swap=False, controllers=("human", "computer:1")) as player:
        player.services.pool.workers[0].process.kill()
        await player.type(typed("a1"))
        await player.see("died")
        await player.type("y")
        await player.until(lambda: player.state.moves_played == 2)


@pytest.mark.parametrize("seed", range(4))
async def test_random_input_never_crashes_any_screen(seed):
    chance = random.Random(seed)
    keys = [*"hjkl \r\r\rurxymnptczbvgwsLP?/#[]<>3dC", ESCAPE, ESCAPE, UP, DOWN, LEFT, RIGHT]
    terminal = [(80, 24), (24, 8), (50, 30), (100, 12)][seed]
    async with game(terminal, Look(Depth(seed)), size=4) as player:
        player.services.player = lambda _: ScriptedPlayer()
        for _ in range(250):
            if chance.random() < 0.1:
                await player.mouse(chance.randrange(terminal[0]), chance.randrange(terminal[1] - 2))
            else:
                await player.type(chance.choice(keys))
            assert player.app.return_code in (None, 0)
            if player.app.return_code is not None:
                break
