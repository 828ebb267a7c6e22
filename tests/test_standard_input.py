"""On Windows, loading NumPy or starting a process hangs while a thread reads standard input."""

import os
import subprocess
import sys

import pytest

from hex_tui.ai.pool import Pool
from hex_tui.engine import new_game
from tests.terminal import HEX_TUI

PROGRAM = """
import subprocess, sys, threading
from hex_tui.standard_input import take_standard_input

source = take_standard_input()
reader = threading.Thread(target=lambda: print(source.readline().decode().strip()))
reader.start()
import numpy
child = [sys.executable, "-c", "import numpy, sys; sys.stdin.read()"]
subprocess.run(child, check=True, timeout=60)
print("ready", flush=True)
reader.join()
"""

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="looks in /proc")


def start(*command):
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def standard_input_of(process):
    return os.readlink(f"/proc/{process.pid}/fd/0")


def test_imports_and_children_do_not_wait_for_the_reader():
    with start(sys.executable, "-c", PROGRAM) as process:
        assert process.stdout.readline() == "ready\n"
        assert process.communicate("c3\n", timeout=60)[0] == "c3\n"


@needs_proc
@pytest.mark.parametrize(
    ("arguments", "line", "reply"), [("htp", "name", "hex-tui"), ("--plain", "c3", "plays c3")]
)
def test_commands_that_read_lines_take_the_input(arguments, line, reply):
    with start(*HEX_TUI, arguments) as process:
        print(line, file=process.stdin, flush=True)
        assert any(reply in said for said in process.stdout)
        assert standard_input_of(process) == os.devnull


@needs_proc
async def test_the_worker_takes_its_input():
    pool = Pool()
    try:
        await pool.decide(new_game(3), 1, 1)
        assert standard_input_of(pool.workers[0].process) == os.devnull
    finally:
        pool.close()
