import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hex_tui.engine import SWAP, Cell, Colour, Ending, GameOver, Seat, parse_move
from hex_tui.play.bot import ComputerSeats, PlayerFailed
from hex_tui.play.clock import clock_face, time_in_words
from hex_tui.play.handle import SeatHandle
from hex_tui.play.match import Match, Refused, Stale
from hex_tui.play.options import GameOptions
from hex_tui.records.time_control import DAY, TimeControl
from tests.helpers import FakeTime, cells


def shared_table(now=None, **options):
    record = GameOptions(**options).start()
    return SeatHandle(Match(record, now or FakeTime()), record.root.state.seating)


def play(handle, moves):
    for name in moves.split():
        handle.play(parse_move(name))


def apart(handle):
    return (SeatHandle(handle.match, [seat]) for seat in (Seat.ONE, Seat.TWO))


def test_only_the_seat_to_move_may_move():
    one, two = apart(shared_table())
    for handle in (two, SeatHandle(one.match, ())):
        with pytest.raises(Refused):
            handle.play(Cell(0, 0))
    one.play(Cell(0, 0))
    two.play(SWAP)
    assert one.my_turn


def test_a_late_reply_is_dropped_even_at_the_same_move_number():
    handle = shared_table()
    revision = handle.view.revision
    play(handle, "a1")
    handle.undo()
    with pytest.raises(Stale):
        handle.play(Cell(1, 1), revision)


def test_a_new_move_keeps_the_undone_line_as_a_variation():
    handle = shared_table()
    play(handle, "a1 b2")
    handle.undo()
    play(handle, "c3")
    assert [child.action for child in handle.view.node.parent.children] == cells("c3 b2")


def test_a_rematch_changes_the_opener_and_keeps_the_score():
    handle = shared_table(size=2)
    play(handle, "a1 b1 a2")
    handle.rematch()
    assert (handle.view.state.seat_to_move, handle.view.score) == (Seat.TWO, (1, 0))
    play(handle, "a1 swap b1 a2")
    assert handle.view.score == (2, 0)
    handle.undo()
    assert handle.view.score == (1, 0)


def test_a_takeback_needs_consent():
    one, two = apart(shared_table())
    one.play(Cell(0, 0))
    two.play(Cell(1, 1))
    one.undo()
    with pytest.raises(Refused):
        one.answer(True)
    two.answer(False)
    assert one.view.state.moves_played == 2
    one.undo()
    two.answer(True)
    assert one.view.state.moves_played == 0


def test_a_move_withdraws_a_request():
    one, two = apart(shared_table())
    one.play(Cell(0, 0))
    one.undo()
    two.play(Cell(1, 1))
    assert not two.must_answer


class TestClocks:
    @pytest.fixture(autouse=True)
    def _table(self):
        self.time = FakeTime()
        self.handle = shared_table(self.time, control=TimeControl.parse("1+2"))

    def after(self, seconds):
        self.time.now += seconds
        return self.handle.view.clocks.left(self.time.now)

    def test_they_start_after_the_first_stone(self):
        assert self.after(500) == (60, 60)
        play(self.handle, "a1")
        assert self.after(10) == (60, 50)

    def test_they_follow_the_players_through_a_swap(self):
        play(self.handle, "a1")
        self.after(10)
        play(self.handle, "swap")
        assert self.after(5) == (55, 52)

    def test_a_pause_stops_them(self):
        play(self.handle, "a1")
        self.handle.toggle_pause()
        assert self.after(500) == (60, 60)
        self.handle.toggle_pause()
        assert self.after(1) == (60, 59)

    def test_running_out_loses_even_before_the_next_tick(self):
        play(self.handle, "a1")
        self.after(60)
        with pytest.raises(GameOver):
            play(self.handle, "b2")
        outcome = self.handle.view.state.outcome
        assert (outcome.winner, outcome.reason) == (Colour.RED, Ending.TIME)

    def test_undo_cannot_farm_increments(self):
        play(self.handle, "a1")
        for _ in range(3):
            play(self.handle, "b2")
            self.handle.undo()
        assert self.after(0) == (60, 60)


@pytest.mark.parametrize("text", ["", "x", "0+5", "-1", "5+", "5+-1", "nan", "inf+1", "1+2+3"])
def test_bad_clocks(text):
    with pytest.raises(ValueError, match="clock"):
        TimeControl.parse(text)


def test_clock_faces():
    assert [clock_face(s) for s in (0, 0.2, 59.5, 7200)] == ["0:00", "0:01", "1:00", "2h00"]


class ScriptedPlayer:
    def __init__(self):
        self.replies, self.cancelled = asyncio.Queue(), 0
        self.asked = asyncio.Event()

    async def choose(self, turn):
        self.asked.set()
        try:
            reply = await self.replies.get()
        except asyncio.CancelledError:
            self.cancelled += 1
            raise
        if isinstance(reply, Exception):
            raise reply
        return reply

    def close(self):
        pass


async def test_a_bot_answers_is_cancelled_by_undo_and_can_be_retried():
    match = shared_table(controllers=("human", "computer:1")).match
    handle, player, failures = SeatHandle(match, [Seat.ONE]), ScriptedPlayer(), []
    bots = ComputerSeats(match, lambda _: player, failures.append)
    play(handle, "a1")
    await asyncio.wait_for(player.asked.wait(), 60)
    thinking = bots.thinking
    handle.undo()
    await asyncio.wait([thinking], timeout=60)
    assert player.cancelled == 1
    play(handle, "a1")
    for reply in (PlayerFailed("it died"), Cell(1, 1)):
        player.replies.put_nowait(reply)
        await bots.thinking
        bots.retry()
    assert failures == ["Computer L1 stopped: it died"] and handle.view.state.moves_played == 2
    handle.undo()
    assert handle.view.state.moves_played == 0
    bots.close()


@pytest.mark.parametrize(
    ("clock", "thoughts", "faces"),
    [
        (
            "1+3x30s",
            [59, 20, 29, 31, 45],
            ["0:01 (3)", "0:30 ×3", "0:30 ×3", "0:30 ×2", "0:30 ×1"],
        ),
        ("0+1x10s", [9, 9], ["0:10 ×1", "0:10 ×1"]),
        ("3d+1d", [1, 2 * DAY], ["4d", "3d"]),
        ("3d+2d/4d", [1, 3.5 * DAY], ["4d", "2d 12h"]),
        ("3d", [1, 2 * DAY], ["3d", "3d"]),
    ],
)
def test_what_each_kind_of_clock_gives_back_after_a_move(clock, thoughts, faces):
    control, now = TimeControl.parse(clock), FakeTime()
    match = Match(GameOptions(swap=False, control=control).start(), now)
    both, shown = SeatHandle(match, Seat), []
    for seconds in thoughts:
        both.play(match.view.state.legal_moves()[0])
        now.now += seconds
        both.play(match.view.state.legal_moves()[0])
        shown.append(time_in_words(match.view.clocks.banked[1], control))
    assert shown == faces and str(control) == clock
    now.now += match.view.clocks.banked[0]
    match.check_clock()
    assert match.view.state.outcome.reason is Ending.TIME


@pytest.mark.parametrize(
    ("clock", "words"),
    [
        ("1d", "1 day a move"),
        ("3d+5d/3d", "3 days a move"),
        ("3d+1d", "3 days, and 1 more a move"),
        ("3d+1d/3d", "3 days, and 1 more a move, up to 3"),
        ("3d+1d/10d", "3 days, and 1 more a move, up to 10"),
    ],
)
def test_a_clock_of_days_promises_no_more_time_than_it_gives(clock, words):
    assert TimeControl.parse(clock).in_words == words


@given(
    st.text("0123456789.+x/dse- ", max_size=12)
    | st.from_regex(r"\d(d\+\dd(/\dd)?|\+\dx\ds)", fullmatch=True)
)
def test_a_clock_is_refused_or_reads_back_the_same(text):
    try:
        control = TimeControl.parse(text)
    except ValueError as error:
        assert "clock" in str(error) or "byo-yomi" in str(error)
    else:
        assert str(TimeControl.parse(str(control))) == str(control) and control.at_start > 0
