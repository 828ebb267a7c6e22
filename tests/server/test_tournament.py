"""A whole tournament through the real OpenSSH client, with a kill of the server in the middle."""

import json
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.helpers import eventually, run
from tests.server.harness import key_file, openssh, start_server
from tests.terminal import Terminal

# Whoever comes first here beats whoever comes later.
NAMES = ("ann", "bob", "cyd", "dee")


@pytest.mark.skipif(not shutil.which("ssh"), reason="OpenSSH is not installed")
def test_a_round_robin_with_a_kill_in_the_second_round(home, tmp_path):
    keys = {name: key_file(tmp_path / name) for name in NAMES}

    def ssh(name, command):
        line = [*openssh(port, name, "-i", keys[name]), *command.split()]
        done = subprocess.run(line, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def log_in(stack):
        lines = {name: openssh(port, name, "-t", "-i", keys[name]) for name in NAMES}
        return {name: stack.enter_context(Terminal(lines[name], home)) for name in NAMES}

    def pairs(round):
        """Each opener, with their rival, once the round's tables are there."""

        def openers():
            turns = {name: ssh(name, "turns").split() for name in NAMES}
            found = [(n, t[3].strip(",")) for n, t in turns.items() if t and f".{round}." in t[0]]
            return len(found) == 2 and found

        return eventually(openers)

    def move(mover, other, cell):
        screens[mover].send(f"/{cell}\r")
        for name in (mover, other):
            screens[name].wait_for(f"last {cell}")

    def open_game(red, blue):
        for name, colour in ((red, "Red"), (blue, "Blue")):
            screens[name].wait_for(f"You are {colour}")
        move(red, blue, "b1")

    def end_game(red, blue):
        if red < blue:
            move(blue, red, "a1")
            screens[red].send("/a2\r")
        else:
            move(blue, red, "a2")
            move(red, blue, "a1")
            screens[blue].send("/b2\r")
        for name in (red, blue):
            screens[name].wait_for(f"{min(red, blue)} wins")

    server, port, _ = start_server("--break-seconds", "1")
    try:
        ssh("ann", f"keys add {Path(keys['ann'] + '.pub').read_text().strip()}")
        assert run("club", "organiser", "ann")[0] == 0
        ssh("ann", "tournament new Cup --clock 10+0")
        for name in NAMES:
            ssh(name, "tournament enter cup")
        with ExitStack() as stack:
            screens = log_in(stack)
            for screen in screens.values():
                screen.wait_for("open, 4 players")
            ssh("ann", "tournament start Cup")
            for pair in pairs(1):
                open_game(*pair)
                end_game(*pair)
            interrupted = pairs(2)
            for pair in interrupted:
                open_game(*pair)
            end_game(*interrupted[0])
            server.kill()
            server.wait()
        server, port, _ = start_server("--break-seconds", "1")
        with ExitStack() as stack:
            screens = log_in(stack)
            for name in NAMES:
                screens[name].wait_for("last b1" if name in interrupted[1] else "round 2 of 3")
            end_game(*interrupted[1])
            for pair in pairs(3):
                open_game(*pair)
                end_game(*pair)
            eventually(lambda: "finished" in ssh("bob", "tournaments"))
        rows = [line.split()[:3] for line in ssh("bob", "tournament Cup").splitlines()[2:6]]
        assert rows == [[str(1 + at), name, str(3 - at)] for at, name in enumerate(NAMES)]
        results = [json.loads(line) for line in ssh("cyd", "results --json").splitlines()]
        assert len(results) == 6
        assert {sum(each["red"] == name for each in results) for name in NAMES} == {1, 2}
    finally:
        server.kill()
        server.wait()
