import pytest

from hex_tui.engine import VARIANTS, Cell, Colour, Seat, new_game
from hex_tui.records.time_control import TimeControl
from tests.helpers import cells, random_game, saved_games
from tests.ui.harness import ESCAPE, NO_COLOUR, RIGHT, game, typed

COMPUTER = ("human", "computer:3")


async def test_a_whole_game_by_keys_and_a_rematch():
    async with game(size=3, names=("Ann", "Bo")) as player:
        await player.pilot.press("enter", "n", "left", "space", "k", "l", "enter")
        await player.pilot.press("h", "enter", "down", "j", "right", "enter")
        await player.see("Ann wins")
        assert player.on_cell("b2") == "★"
        await player.type("m")
        assert player.state.seat_to_move is Seat.TWO and player.reads("Ann has 1, Bo has 0")


async def test_a_whole_game_by_pilot_clicks():
    async with game(size=2, swap=False) as player:
        for cell in cells("a1 a2 b2 b1"):
            await player.pilot.click(offset=player.screen.board.position_of(cell))
        await player.see("Player 2 wins")


@pytest.mark.parametrize("variant", ["standard", "reverse", "three", "weighted"])
@pytest.mark.parametrize(
    "settings",
    [{}, {"drawing": "lines", "turned": True}, {"drawing": "compact", "flipped": True}],
    ids=str,
)
async def test_every_variant_by_clicks_with_undo_and_rematch(variant, settings):
    seed = 1 if VARIANTS[variant].has_seed else None
    options = {"size": 3, "variant": variant, "swap": False, "seed": seed}
    *states, last = random_game(new_game(**options), 3)
    async with game(settings=settings, **options) as player:
        for state in (*states[1:], last):
            await player.click_cell(state.last_cell)
        assert player.state == last and player.reads(f"{last.seat_of(last.winner).label} wins")
        await player.click_text("Undo")
        assert player.state == states[-1]
        await player.type("r")
        await player.click_text("Rematch")
        assert (player.state.moves_played, player.state.seat_to_move) == (0, Seat.TWO)


async def test_keys_typed_ahead_cross_dialogs_in_order():
    async with game() as player:
        await player.type(f"\ry{RIGHT}\r?{ESCAPE}uunx\rrr" + typed("a1"))
        state = player.state
        assert state.swapped and state.stones(Colour.RED) == cells("a1 f6")
        assert state.stones(Colour.BLUE) == cells("g6")


@pytest.mark.parametrize("key", ["n", ESCAPE, "\r"])
async def test_playing_on_from_the_swap_prompt(key):
    async with game() as player:
        await player.type("\r")
        assert player.reads("Swap?")
        await player.type(key)
        assert not player.reads("Swap?") and player.reads("Blue to move")


async def test_redo_crosses_the_swap_prompt():
    async with game() as player:
        await player.type(typed("c3") + "y" + typed("b2") + "uuurrr")
        assert player.state.swapped and player.state.moves_played == 3


async def test_the_swap_by_a_click_says_the_colours_changed_hands():
    async with game(names=("Ann", "Bo")) as player:
        await player.click_cell("c2")
        await player.click_text("Take c2 and become Red")
        assert player.reads("Swap! Bo took c2 and is now Red. The rules let the second player")
        assert player.reads("Ann is now Blue.")


@pytest.mark.parametrize("terminal", [(80, 24), (120, 40), (40, 14)])
async def test_the_swap_prompt_never_covers_the_stone(terminal):
    async with game(terminal) as player:
        for name in ("a1", "k1", "f6", "a11", "k11", "c8"):
            await player.type(typed(name))
            stone = player.at_cell(name)
            assert player.reads("Swap?") and "ff5f5f" in (stone.fg, stone.bg)
            await player.type("u")


async def test_the_clocks_stop_while_another_screen_is_open():
    async with game(swap=False, control=TimeControl(600)) as player:
        await player.type("\rLq")
        assert player.reads("Blue is paused")


@pytest.mark.parametrize(
    ("name", "message"),
    [("f6", "f6 is already occupied"), ("z9", "not on this board"), ("6", "not a cell")],
)
async def test_a_bad_move_gets_a_short_message(name, message):
    async with game(swap=False) as player:
        await player.type(typed(f"f6 {name}"))
        assert player.reads(message) and player.state.moves_played == 1


async def test_enter_plays_the_cell_that_hovering_named():
    async with game() as player:
        await player.hover(*player.screen.board.position_of(Cell.parse("j3")))
        assert player.on_cell("j3") == "j3"
        await player.type("\r")
        assert player.state.stones(Colour.RED) == cells("j3")


async def test_confirming_takes_a_second_click():
    async with game(swap=False, settings={"confirm": True}) as player:
        await player.click_cell("b2")
        await player.click_cell("c3")
        assert player.state.moves_played == 0 and player.reads("Again to place at c3")
        await player.click_cell("c3")
        assert player.state.stones(Colour.RED) == cells("c3")


async def test_resigning_and_abandoning_ask_first(home):
    async with game(swap=False, size=9) as player:
        await player.type("\rx\r" + "n\r\r")
        assert player.state.moves_played == 1 and not player.state.outcome
        await player.type("n7\ry")
        assert player.state.board.size == 7 and len(saved_games(home)) == 1
        await player.type("xy")
        assert player.reads("Player 2 wins") and player.reads("Red resigned")


async def test_a_long_name_leaves_the_result_whole():
    async with game(size=2, swap=False, names=("Bartholomew Featherstonehaugh", "Bo")) as player:
        await player.type(typed("a1 b1 a2"))
        assert player.reads("Bartholomew Featherstonehaugh wins")


async def test_names_stay_text_and_do_not_bend_the_layout():
    async with game(names=("[/b]\x1b[2J\u202e[@click=app.quit]", "漢" * 30)) as player:
        assert player.reads("[/b][2J")
        await player.type("\r")
        assert player.reads("[/b][2J[@click=app.quit]")
        await player.type("nxy")
        assert player.reads("[/b][2J[@click=") and player.lines[-1].startswith(" m Rematch")
        assert "\x1b[2J" not in player.output and "\u202e" not in player.output


async def test_a_tiny_terminal_keeps_the_game():
    async with game(swap=False) as player:
        await player.type("\r")
        await player.resize(18, 5)
        await player.type("j\r")
        assert player.reads("Too small")
        await player.resize(120, 40)
        assert player.state.moves_played == 1 and player.at_cell("f6").bg == "ff5f5f"


async def test_the_view_follows_the_cursor_and_clicks_follow_the_view():
    async with game((60, 16), NO_COLOUR, size=26, swap=False) as player:
        await player.type("j" * 20 + "l" * 20)
        await player.click_cell("y25")
        assert player.state.stones(Colour.RED) == cells("y25") and player.reads("[R]")


async def test_a_player_who_is_cut_off_is_announced():
    async with game(variant="three", size=2) as player:
        await player.type(typed("b1 a2"))
        assert player.reads("Green (Player 3) is cut off") and player.reads("Red to move")


async def test_running_out_of_time_loses_with_no_key_pressed():
    async with game(control=TimeControl(0.05)) as player:
        await player.type("\r")
        await player.see("Blue ran out of time")
        assert not player.reads("Swap?")


async def test_the_overlay_warns_of_an_intrusion():
    async with game(swap=False) as player:
        await player.type(typed("e5 a1 f6") + "b")
        assert player.on_cell("f5") == player.on_cell("e6") == "r"
        await player.type(typed("f5"))
        assert player.reads("f5 intrudes on Red's bridge e5-f6; e6 saves it")


async def test_a_link_and_a_copy(tmp_path):
    async with game(swap=False) as player:
        await player.type(typed("c2 d4") + "w")
        assert player.app.clipboard == "https://hexworld.org/board/#11c1,c2d4"
        assert player.reads(player.app.clipboard)
        await player.type(ESCAPE + "s")
        await player.see("Saved a copy")
        assert "B[c2]" in next(tmp_path.glob("hex-*.sgf")).read_text()


async def test_a_handicap_stays_with_its_player_in_a_rematch():
    async with game(handicap=3) as player:
        assert player.state.stones(Colour.RED) == cells("h4 f6 d8") and player.reads("Blue to move")
        await player.type(typed("a1"))
        assert not player.reads("Swap?")
        await player.type("xym")
        assert player.state.seat_of(Colour.RED) is Seat.ONE
        assert len(player.state.stones(Colour.RED)) == 3


async def test_the_computer_replies_the_bell_rings_and_a_hint_comes():
    async with game(size=5, swap=False, controllers=COMPUTER, settings={"bell": True}) as player:
        await player.type(typed("a1"))
        await player.see("Move 3")
        assert player.output.count("\a") == 1
        await player.type("ui")
        assert player.state.moves_played == 0
        await player.see("Hint: ")
        assert player.reads("(proved)") or player.reads("(estimate)")


async def test_a_game_that_the_computer_resigns_can_be_played_out():
    async with game(size=5, handicap=5, controllers=("human", "computer:7")) as player:
        await player.see("Blue resigned")
        await player.click_text("Play it out")
        await player.see("Red to move")
        assert player.state.moves_played == 1


async def test_a_dead_worker_is_reported_and_the_game_goes_on():
    async with game(size=5, swap=False, controllers=("human", "computer:1")) as player:
        player.services.pool.workers[0].process.kill()
        await player.type(typed("a1"))
        await player.see("died")
        await player.type("y")
        await player.see("Move 3")
