import io
import re
import subprocess

import pytest

from hex_tui.engine import Colour
from hex_tui.htp.inbox import Inbox
from hex_tui.htp.server import Engine
from tests.helpers import cells, eventually, run
from tests.terminal import HEX_TUI


class Gui:
    """Drives an engine that swaps whenever it may, and notes each position that it judged."""

    def __init__(self, **options):
        self.seen = []
        self.engine = Engine(self._choose, 1, **{"swap": True, **options})
        self.send("boardsize 5 5")

    def _choose(self, state, seconds):
        self.seen.append(state)
        return state.legal_moves()[-1]

    def send(self, script):
        return [self.engine.answer(line).strip() for line in script.split("; ")][-1]


def test_a_swap_of_sides_that_was_not_sent_is_not_answered_with_another():
    gui = Gui()
    assert gui.send("genmove black; genmove white") == "= d5"
    assert gui.send("undo; genmove white") == "= d5"
    assert gui.send("clear_board; play black c2; genmove white") == "= swap-pieces"


@pytest.mark.parametrize("swap", ["genmove white", "play white swap-pieces"])
@pytest.mark.parametrize(
    ("mover", "red", "blue"), [("white", "c2", ""), ("black", "", "b3")], ids=["0.9", "0.10"]
)
def test_the_next_move_shows_what_swap_pieces_meant(swap, mover, red, blue):
    gui = Gui()
    assert gui.send(f"play black c2; {swap}; genmove {mover}") == "= e5"
    state = gui.seen[-1]
    assert (state.stones(Colour.RED), state.stones(Colour.BLUE)) == (cells(red), cells(blue))


def test_the_old_swap_leaves_the_stone():
    gui = Gui(old_swap=True)
    board = gui.send("play black c2; showboard")
    assert gui.send("genmove white") == "= swap-pieces" and gui.send("showboard") == board


def test_a_controller_can_switch_the_swap():
    gui = Gui(swap=False)
    assert gui.send("play black c2; param_game allow_swap 1; genmove white") == "= swap-pieces"
    assert gui.send("undo; param_game allow_swap 0; genmove white") == "= e5"


def test_the_analysis_menu_and_the_stream():
    script = ["boardsize 3 3", "hexgui-analyze_commands"]
    script += [f"{name} black" for name in ("candidates", "best-line", "verdict")]
    script += [f"{name} black" for name in ("winning-moves", "proofs", "dfpn-solve-state")]
    script += ["7 lz-analyze b 10", "lz-analyze soon", "name"]
    status, output, errors = run("htp", text="\r\n".join(script))
    assert (status, errors) == (0, "")
    replies = [reply.removeprefix("= ") for reply in output.split("\n\n")]
    _, menu, candidates, line, verdict, wins, proofs, winner, stream, refusal, name, _ = replies
    assert [f"{entry.split('/')[2]}".replace("%m", "black") for entry in menu.split("\n")] == (
        script[2:7]
    )
    assert wins == "c1 a2 b2 c2 a3" and winner == "black" and name == "hex-tui"
    assert proofs == "c1 W a2 W b2 W c2 W a3 W a1 L b1 L b3 L c3 L"
    assert candidates.split()[1] == "W" and {candidates[:2], line[:2]} <= set(wins.split())
    assert verdict.startswith("Black wins (proved)") and refusal.startswith("?")
    assert re.match(
        r"=7\ninfo move (\w\d) visits \d+ winrate \d{4,5} prior \d+ lcb \d+ order 0 pv \1", stream
    )


def test_stop_ends_every_long_command_with_what_it_has():
    answers = {
        "genmove black": r"= [a-k]\d+",
        "candidates": r"= [a-k]\d+ \d+%.*",
        "best-line": r"= [a-k]\d+.*",
        "verdict": r"= .*; best [a-k]\d+",
        "winning-moves": r"\? interrupted.*",
        "proofs": r"\? interrupted.*",
        "dfpn-solve-state": r"\? interrupted.*",
        "lz-analyze": r"=\ninfo move .*",
    }
    script = "".join(f"{command}\r\n# interrupt\r\n" for command in answers)
    done = subprocess.run(
        [*HEX_TUI, "htp", "--seconds", "3000"],
        input=script.encode(),
        capture_output=True,
        timeout=60,
    )
    replies = done.stdout.decode().removesuffix("\n\n").split("\n\n")
    for pattern, reply in zip(answers.values(), replies, strict=True):
        assert re.fullmatch(pattern, reply, re.DOTALL)


def test_stop_reaches_only_the_commands_sent_before_it():
    inbox = Inbox(io.BytesIO(b"genmove b\n# interrupt\ngenmove w\n# a comment\n"))
    assert inbox.next_line() == "genmove b"
    eventually(inbox.interrupted)
    assert [inbox.next_line(), inbox.next_line()] == ["# interrupt", "genmove w"]
    assert not inbox.interrupted()
