"""Standard input, for a thread that waits on it while the program goes on."""

import os
from typing import BinaryIO


def take_standard_input() -> BinaryIO:
    """The only reader from now on: all other code and child processes find the null device.

    On Windows, whatever touches a stream waits behind a read that is blocked on it, and both a
    native library that loads (NumPy's does) and a new process touch standard input. Everywhere,
    a daemon thread that blocks in `sys.stdin` itself aborts the interpreter's exit.
    """
    try:
        taken = os.dup(0)
    except OSError:
        return open(os.devnull, "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return open(taken, "rb")
