"""The coach in a game against the low levels, and the step after a game."""

import pytest

from hex_tui.coach.path import move_to_check, next_game
from hex_tui.coach.topics import TOPICS
from hex_tui.engine import Colour, Concede, parse_move
from hex_tui.play.options import GameOptions
from hex_tui.records.sgf_writer import write_sgf
from hex_tui.records.tree import HELPED
from tests.ui.harness import game, running, typed


def against(level, size=5, moves="c3 a1"):
    record = GameOptions(size=size, swap=False, controllers=("human", f"computer:{level}")).start()
    for move in moves.split():
        record.append(parse_move(move))
    return record


def resumed(record, **settings):
    return running(lambda app: app.live.play(record), **settings)


async def test_a_move_that_throws_the_game_away_can_be_taken_back_and_the_game_is_marked():
    record = against(1, moves="a3 a1")
    async with resumed(record) as player:
        await player.type(typed("e5"))
        await player.see("e5 throws the game away; u takes it back.")
        assert not record.is_helped
        await player.type("u")
        await player.see("× played ! better")
        assert player.state.moves_played == 2 and "HXHELPED[]" in write_sgf(record)
        await player.type("xy")
        await player.see("Helped by the coach")
        await player.until(lambda: player.screen._topic)
        await player.see(f"Learn: {player.screen._topic.short_title}")
        await player.type("N")
        await player.see("Lesson")


@pytest.mark.parametrize("size", [3, 5, 7, 11, 13, 19])
async def test_the_next_step_is_not_cut_short_at_80x24(size):
    record = against(1, size)
    record.root.extra[HELPED] = [""]
    record.append(Concede(Colour.RED))
    async with resumed(record) as player:
        player.screen._topic = topic = max(TOPICS.values(), key=lambda t: len(t.short_title))
        await player.screen.show_result()
        await player.settle()
        assert player.reads(f"N Learn: {topic.short_title}") and player.reads("esc Menu")


async def test_the_setting_turns_the_offer_off_and_a_plain_undo_is_no_help():
    record = against(1, moves="a3 a1")
    async with resumed(record, take_backs=False) as player:
        await player.type(typed("e5"))
        await player.until(lambda: player.state.moves_played == 4)
        await player.app.workers.wait_for_complete()
        await player.type("u")
        assert player.state.moves_played == 2 and not record.is_helped


@pytest.mark.parametrize("level", [1, 3, 4])
def test_only_the_low_levels_are_coached(level):
    assert bool(move_to_check(against(level, moves="c3 a1 e5 b2"))) is (level < 4)


@pytest.mark.parametrize(
    ("level", "size", "title"),
    [(1, 7, "Next: level 2"), (3, 7, "Next: 9×9"), (3, 11, "Next: level 4"), (8, 11, None)],
)
def test_a_win_leads_to_the_next_level_or_size(level, size, title):
    record = against(level, size)
    record.append(Concede(Colour.BLUE))
    step = next_game(record, range(1, 9))
    assert (step and step.title) == title
    record.root.extra[HELPED] = [""]
    assert next_game(record, range(1, 9)) is None


async def test_the_result_offers_the_next_game():
    async with game(size=3, swap=False) as player:
        await player.type(typed("b1 a1 b2 a2 b3"))
        await player.see("Next: 5×5")
        await player.type("N")
        assert player.state.board.size == 5 and not player.state.moves_played
