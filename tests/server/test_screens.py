"""The club's screens, through SSH and a terminal emulator."""

import contextlib
import random

import asyncssh
import pytest

from hex_tui.ui.club.lobby import LobbyScreen
from tests.club.harness import (
    RED_WINS,
    finish,
    game,
    member,
    organise,
    organiser,
    play,
    wait,
)
from tests.server.harness import ESCAPE, new_key, serving, two_players, until, visit

LEFT, RIGHT, UP, DOWN, END = "\x1b[D", "\x1b[C", "\x1b[A", "\x1b[B", "\x1b[F"


def known(club, name):
    """A member who acts through the club itself, and their key, for when they come by SSH."""
    key = new_key()
    return club.logins.log_in(name, key.get_fingerprint(), "127.0.0.1"), key


async def test_a_rated_challenge_by_mouse_alone(home):
    async with serving(home) as host:
        ann, bob = [await visit(host.port, name, key=new_key()) for name in ("ann", "bob")]
        for words in ("bob", "Challenge", "No  ", "Yes: no undo", "Start"):
            await ann.see_and_click(words)
        await ann.see("Waiting for bob")
        await bob.see("ann challenges you")
        await bob.see_and_click("ann v bob?")
        await ann.see("Rated · 3×3")
        await ann.see_and_click("b2")
        await bob.see_and_click("Stay Blue")
        await bob.stop_seeing("Swap?")
        await bob.see_and_click("Chat")
        await bob.see("Say something")
        bob.type("[b]hi[/] [@click=app.quit]x\r")
        await ann.see("bob: [b]hi[/] [@click=app.quit]x")
        bob.type("/a1\r")
        await ann.see("last a1")
        await bob.see_and_click("Resign")
        await bob.see_and_click("y Resign")
        await ann.see("ann 1669 (+169)")
        await ann.see_and_click("Leave")
        await ann.see("ann beat bob")
        for words in ("Ratings", "bob                   1331"):
            await ann.see_and_click(words)
        await ann.see("Provisional: day 1 of 3")
        await ann.see_and_click("Lost v ann")
        await ann.see("ann wins as Red")


async def test_settings_follow_a_member_who_comes_back_to_their_live_game(home):
    async with serving(home) as host:
        key, bob = new_key(), member(host.club, "bob")
        first = await visit(host.port, "ann", "join t --clock 5+0 --no-swap", key)
        first.type("c/b1\r")
        await first.see("last b1")
        (rival,) = game(host.club, bob)
        first.connection.abort()
        await until(lambda: rival.view.away)
        again = await visit(host.port, "ann", key=key)
        await again.see("last b1")
        assert again.screen.buffer[12][0].bg == "ffffff" and not rival.view.away
        play([rival], "a1")
        rival.leave()
        await wait(host.club, 121)
        await again.see_and_click("Claim the game")
        await again.see("ann wins")
        again.type("q")
        await again.see("No games yet")


async def test_one_key_goes_through_the_games_that_wait(home):
    async with serving(home) as host:
        ann, key = known(host.club, "ann")
        for name, clock in (("bob", "1d"), ("cyd", "3d")):
            for each in game(host.club, ann, member(host.club, name), name=name, clock=clock):
                each.leave()
        guest = await visit(host.port, "ann", key=key)
        await guest.see("Your move")
        guest.type("N/a1\rN/b2\rN")
        await guest.see("No other game is waiting")
        tables = host.club.tables
        assert [str(table.match.view.state.last_cell) for table in tables] == ["a1", "b2"]
        guest.type("A")
        (cyd,) = game(host.club, member(host.club, "cyd"), name="cyd")
        await until(lambda: cyd.must_answer)
        cyd.answer(True)
        await guest.see("Called off")


async def test_a_spectator_steps_back_while_the_game_goes_on(home):
    async with serving(home) as host:
        players = game(host.club, member(host.club, "ann"), member(host.club, "bob"))
        play(players, "b1 a1 b2")
        eve = await visit(host.port, "eve", "join t --ascii")
        await eve.see("watching")
        eve.type(f"va{LEFT}{LEFT}Tquiet\r")
        await eve.see("eve (guest): quiet")
        play(players, "a2")
        await eve.see("Looking back at move 1 of 4")
        assert eve.app.screens[-1].state.moves_played == 1 and not players[0].chat_lines
        eve.type(END)
        await eve.stop_seeing("Looking back")
        play(players, "b3")
        await eve.see("ann wins")
        eve.type("a")
        await until(lambda: host.club.pool.workers)
        assert eve.output.isascii()


async def test_a_tournament_is_made_entered_and_started_from_its_pages(home):
    async with serving(home) as host:
        olga, key = known(host.club, "olga")
        host.club.members.change(olga.member, is_organiser=True)
        boss, ann = (
            await visit(host.port, "olga", key=key),
            await visit(host.port, "ann", key=new_key()),
        )
        boss.type("tnSpring Cup\r")
        await boss.see("Sign-up is open")
        await ann.see_and_click("Spring Cup")
        await ann.see_and_click("Sign up")
        await ann.see("Withdraw")
        assert "Start" not in ann.text
        boss.type("es")
        for guest in (boss, ann):
            await guest.see("Spring Cup · 3×3")
        ann.type("q")
        await ann.see("Round 1")


async def test_moves_elsewhere_do_not_redraw_the_lobby(home, monkeypatch):
    redraws, redraw = [], LobbyScreen.redraw
    monkeypatch.setattr(LobbyScreen, "redraw", lambda self: redraws.append(redraw(self)))
    async with serving(home) as host:
        players = game(host.club, member(host.club, "ann"), member(host.club, "bob"), clock="5+0")
        eve = await visit(host.port, "eve")
        await eve.see("ann v bob")
        await until(lambda: not eve.app.screen._is_stale)
        before = len(redraws)
        play(players, "b1 a1 b2 a2")
        assert len(redraws) == before and not eve.app.screen._is_stale
        play(players, "b3")
        await eve.see("ann beat bob")


async def test_lobby_chat_and_mute(home):
    async with serving(home) as host:
        ann, bob = [await visit(host.port, name, key=new_key()) for name in ("ann", "สมศักดิ์")]
        bob.type(f"Tquit [/now]\r{ESCAPE}r")
        await bob.see("Nobody has played")
        await ann.see_and_click("quit [/now]")
        await ann.see_and_click("Mute")
        await ann.stop_seeing("quit [/now]")


async def test_a_lesson_follows_one_board_with_its_variations_marks_and_chat(home, tmp_path):
    async with serving(home) as host:
        keys = new_key(), new_key()
        ann, bob = await two_players(host.port, keys, "--no-swap")
        await until(lambda: host.club.tables.find("t").match.view.names == ("ann", "bob"))
        for at, cell in enumerate(RED_WINS.split()):
            (ann, bob)[at % 2].type(f"/{cell}\r")
            await until(lambda at=at: ann.app.screens[-1].state.moves_played > at)
        ann.type("v")
        await ann.see("Step")
        await bob.see("ann wins")
        bob.type("v")
        await bob.see("ann is studying this game too")
        bob.type("F")
        await bob.see("Following ann")
        teacher, pupil = ann.app.screens[-1], bob.app.screens[-1]
        ann.type(f"{LEFT}{LEFT}/c2\r!Tsee?\r")
        await bob.see("ann: see?")
        assert (
            str(pupil.state.last_cell) == "c2"
            and pupil.study.node.extra == teacher.study.node.extra != {}
        )
        bob.type(LEFT)
        await bob.see("your own board")
        ann.type("<")
        await until(lambda: not teacher.state.moves_played)
        assert pupil.state.moves_played == 3
        # At home these keys reach files and the library.
        bob.type("sSgon+pfW\x0f\x1bOQ\x13\x1b[200~/etc/hostname\x1b[201~F")
        await until(lambda: not pupil.state.moves_played)
        assert bob.app.screen is pupil and [path.name for path in tmp_path.iterdir()] == ["home"]
        assert not [path for path in home.rglob("*") if path.suffix == ".sgf"]
        ann.type("q")
        await bob.see("ann has left")
        bob.type(">a")
        await bob.see("Report")
        await until(lambda: bob.app.screen is not pupil)


async def test_a_crowd_is_listed_a_part_at_a_time(home):
    async with serving(home) as host:
        for number in range(40):
            member(host.club, f"m{number:02}")
        eve = await visit(host.port, "eve")
        await eve.see("Here · 41")
        eve.type(f"\t{END}")
        await eve.see("More…")
        eve.type(f"\r{DOWN}\r")
        await eve.see("Challenge")
        assert "─ m25 ─" in eve.text


async def test_chat_at_a_table_covers_nothing_and_keeps_a_refused_line(home):
    async with serving(home) as host:
        ann, bob = await two_players(host.port)
        bob.type("T" + "long " * 30 + "tail")
        await bob.see("long tail")
        ann.type("/b1\r")
        await bob.see("last b1")
        limits, guest = host.club.limits, host.club.online[1]
        host.club.rations.charge(limits.chat, guest.account, guest.network, 99)
        bob.type("\r")
        await bob.see("limit of chat")
        assert "long tail" in bob.lines[-1] and "Swap?" not in bob.text
        bob.type(ESCAPE)
        await bob.see("Swap?")


async def test_a_running_clock_writes_only_its_face(home):
    async with serving(home) as host:
        ann, _ = await two_players(host.port, flags="--clock 10+0 --no-swap")
        ann.type("/b1\r")
        await ann.see("last b1")
        sizes = []
        for _ in range(2):
            before = len(ann.output)
            host.club.clock.elapsed += 60
            await ann.see(f"{8 - len(sizes)}:")
            sizes.append(len(ann.output) - before)
        assert sizes[-1] < 80
        ann.type("\x0c")
        await until(lambda: len(ann.output) > before + 2000)
        await ann.see("7:")


WANDERINGS = {
    "pages": (None, "lrtplrtpooomVvnNTwxecKsjjk?F"),
    "table": ("join live", "TTAJfxupmhjkl,.?tzyn"),
    "study": (None, "FTCIKMPXedu!#b[]<>12,.?sSgo+"),
}


@pytest.mark.parametrize("place", WANDERINGS)
async def test_random_keys_clicks_and_resizes_crash_nothing(home, place, caplog):
    chance, (command, letters) = random.Random(place), WANDERINGS[place]
    keys = [*letters, *"\t\r\r\r\r", LEFT, RIGHT, DOWN, UP, *[ESCAPE] * 2]
    async with serving(home, keys_a_second=1e6) as host:
        club, (ann, key) = host.club, known(host.club, "ann")
        boss, bob = organiser(club), member(club, "bob")
        club.members.change(ann.member, is_organiser=True)
        finish(club, ann, bob, "old")
        game(club, bob, name="offer", clock="3d")
        if command:
            game(club, ann, bob, name="live", clock="5+0")[1].say("[b]hello")
        organise(club, "new Cup --swiss --clock 3d --rated")
        for each in (ann, bob, boss):
            club.director.enter(each, 1)
        guest = None
        for size in ((110, 32), (40, 12), (80, 24), (20, 6), (64, 16)):
            if guest is None or guest.closed:
                guest = await visit(host.port, "ann", command, key)
                await until(lambda g=guest: g.text.strip())
                guest.type("p\r" if place == "study" else "")
            app = guest.app
            guest.channel.change_terminal_size(*size)
            await until(lambda a=app, g=guest, s=size: g.closed or a.size == s)
            for _ in range(14):
                x, y = chance.randint(1, size[0]), chance.randint(1, size[1] - 1)
                click = f"\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m"
                if not guest.closed:
                    guest.type(chance.choice(keys) if chance.random() < 0.75 else click)
            # The answer to a request comes after all that was typed has arrived.
            with contextlib.suppress(asyncssh.ChannelOpenError):
                await guest.connection.run("help")
            await until(lambda a=app, g=guest: g.closed or not a.input_queue.backlog)
    assert "Traceback" not in caplog.text


@pytest.mark.parametrize("place", ["game", "study"])
async def test_no_bridges_are_shown_during_a_rated_game_of_ones_own(home, place):
    async with serving(home) as host:
        club = host.club
        (seated, key), bob = known(club, "ann"), member(club, "bob")
        finish(club, seated, bob, name="over")
        ann = await visit(host.port, "ann", key=key)
        await ann.see("Hex club")
        if place == "game":
            ann.type("c\r/b2\r")
            await ann.see("Move 3")
        else:
            ann.type("p")
            await ann.see("bob")
            ann.type("\r")
            await ann.see("Step")
            ann.type("</b2\r")
            await until(lambda: str(ann.app.screen.state.last_cell) == "b2")
        screen = ann.app.screen

        def shows_links():
            screen.redraw()
            return any(note.text in "rb:+" for note in screen.board.scene.notes.values())

        ann.type("b")
        await until(shows_links)
        game(club, bob, seated, name="rated", rated=True, clock="5+0")
        assert not shows_links()
        ann.type("bb")
        await ann.see("live rated game")
        assert not shows_links()
