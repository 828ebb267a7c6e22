"""What the app writes, and that nothing a player does can stop it."""

import random

import pytest

from hex_tui.terminal.capabilities import Capabilities, Depth
from tests.play.test_match import ScriptedPlayer
from tests.ui.harness import DOWN, ESCAPE, LEFT, PALETTE, RIGHT, UP, game, typed

# The keys that lead from a game to each other screen and dialog.
PLACES = {
    "game": "", "swap": "u\r", "menu": ESCAPE, "new game": "n", "help": "?", "link": "w",
    "palette": PALETTE, "settings": PALETTE + "settings\r", "study": "v", "library": "g",
    "lessons": "L", "puzzles": "P", "edits": "ve", "comment": "vC", "details": "vI", "set-up": "vR",
    "explorer": "vo", "progress": PALETTE + "progress\r", "report": "", "practice": "fj\r",
}  # fmt: skip


@pytest.mark.parametrize("depth", [Depth.TRUE, Depth.NONE])
async def test_a_cursor_move_is_at_most_300_bytes(depth):
    async with game(capabilities=Capabilities(depth), swap=False) as player:
        await player.type(typed("e5 g5 e7 g7 d6 f4 h6 d8 f6") + "l")
        for key in "hhhkkllljjjhhkljjjj":
            before = len(player.output.encode())
            await player.type(key)
            assert 0 < len(player.output.encode()) - before <= 300


async def test_nothing_is_left_running_that_could_write_while_nobody_types():
    """A blinking cursor, an animation and a tooltip each need a timer."""

    def is_at_rest():
        shown = (app, *app.screen._compositor.visible_widgets)
        timers = (timer for node in shown for timer in node._timers)
        running = (t for t in timers if t._active.is_set() and t._task and not t._task.done())
        return not app.workers and not any(running)

    async with game() as player:
        app = player.app
        await player.type(typed("a1") + "n")
        for keys in ("", "n" + DOWN * 5, ESCAPE + PALETTE + "un"):
            await player.type(keys)
            await player.until(is_at_rest)


async def test_pointing_at_the_footer_starts_no_tooltip_and_keeps_the_pointer():
    async with game() as player:
        await player.hover(*player.place_of("Help"))
        assert not player.screen.query("Tooltip") and "\x1b]22;" not in player.output


async def test_the_first_frame_is_the_whole_screen():
    async with game() as player:
        await player.see("Quit")
        assert player.output.index("to move") < player.output.index("Quit")


@pytest.mark.parametrize(("seed", "place"), list(enumerate(PLACES)))
async def test_random_keys_clicks_and_resizes(seed, place):
    chance = random.Random(seed)
    keys = [*"hjkl \r\r\rurxymnptczbvgwsLP?/#[]<>3dCeRBATKVXMIoif\t", ESCAPE, UP, DOWN, LEFT, RIGHT]
    sizes = [(80, 24), (24, 8), (50, 30), (100, 12), (110, 34), (10, 4)]
    capabilities = Capabilities(Depth(seed % 4), ascii=seed % 3 == 0)
    async with game(capabilities=capabilities, size=4) as player:
        player.services.player = lambda _: ScriptedPlayer()
        await player.type(typed("a1") + "n")
        if place in ("report", "practice"):
            await player.type(typed("d4 b1 d3") + "va")
            await player.see("How it went")
        await player.type(PLACES[place])
        if place == "practice":
            assert player.reads("Mistake 1 of")
        for _ in range(30):
            width, height = player.app.size
            luck = chance.random()
            if luck < 0.1:
                await player.resize(*chance.choice(sizes))
            elif luck < 0.35:
                await player.click(chance.randrange(width), chance.randrange(height))
            else:
                await player.type(chance.choice(keys) + chance.choice(["", *keys]))
            if player.app.return_code is not None:
                break
        assert player.app.return_code in (None, 0)
        assert player.output.isascii() or not capabilities.ascii
