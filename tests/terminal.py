"""Runs a program in a real pseudo-terminal, and reads its screen through an emulator."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time

import pyte

HEX_TUI = [sys.executable, "-m", "hex_tui"]
# pyte prints the keyboard protocol's sequences, which real terminals act on or ignore.
_UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[[<>]\d*u|\x1b\[\?\d+\$p")


class Terminal:
    def __init__(self, command, home, size=(80, 24), **variables):
        self.master, self.slave = pty.openpty()
        self.screen = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""
        self._set_size(size)
        self.initial_modes = termios.tcgetattr(self.slave)
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("LC_") and name not in ("NO_COLOR", "COLORTERM")
        }
        defaults = {"TERM": "xterm-256color", "LANG": "C.UTF-8", "HEX_TUI_HOME": str(home)}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env=inherited | defaults | variables,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.process.kill()
        self.process.wait()
        self.hang_up()
        os.close(self.slave)

    def _set_size(self, size):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))

    def resize(self, size):
        self.screen.resize(size[1], size[0])
        self._set_size(size)

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None

    def send(self, keys):
        os.write(self.master, keys if isinstance(keys, bytes) else keys.encode())

    def click(self, x, y):
        self.send(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def read(self, timeout):
        """What arrives within the timeout, and when it arrived."""
        if not select.select([self.master], [], [], timeout)[0]:
            return b"", None
        data, arrived = os.read(self.master, 1 << 16), time.perf_counter()
        self.output += data
        self.stream.feed(_UNKNOWN_TO_PYTE.sub(b"", data))
        return data, arrived

    def settle(self, quiet=0.15):
        """Read until the program has been quiet for a while; return the number of bytes."""
        before = len(self.output)
        while self.read(quiet)[0]:
            pass
        return len(self.output) - before

    @property
    def text(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(row[x].data for x in range(self.screen.columns)) for row in rows)

    def wait_until(self, condition, timeout=60):
        deadline = time.monotonic() + timeout
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting; the screen:\n{self.text}"
            self.read(0.02)

    def wait_for(self, text, timeout=60):
        self.wait_until(lambda: text in self.text, timeout)

    def wait_for_exit(self):
        self.wait_until(lambda: self.process.poll() is not None)
        self.settle(0)
        return self.process.returncode

    @property
    def restored(self):
        left_screen = self.output.rfind(b"\x1b[?1049l") > self.output.rfind(b"\x1b[?1049h")
        shows_cursor = self.output.rfind(b"\x1b[?25h") > self.output.rfind(b"\x1b[?25l")
        return left_screen and shows_cursor and termios.tcgetattr(self.slave) == self.initial_modes
