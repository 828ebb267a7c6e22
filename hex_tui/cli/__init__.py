"""Arguments and wiring. Each command imports only what it needs, to keep the launch fast."""

import codecs
import errno
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from hex_tui.text import to_ascii


def _never_fail_to_encode() -> None:
    """A legacy code page, as Windows gives a pipe, gets the nearest ASCII for what it lacks."""

    def nearest(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        return to_ascii(error.object[error.start : error.end]), error.end

    codecs.register_error("nearest-ascii", nearest)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="nearest-ascii")


def _is_closed_pipe(error: OSError) -> bool:
    # Windows reports a write to a closed pipe as an invalid argument.
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or on_windows


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `hex-tui` and return its exit status: 2 for a bad flag, 1 for bad input."""
    # Importing makes much that lasts and little garbage, so collecting would only delay it.
    gc.disable()
    from hex_tui.cli.arguments import COMMANDS, UsageError, complain
    from hex_tui.engine import HexError, InvalidRules

    words = list(sys.argv[1:] if arguments is None else arguments)
    name = words.pop(0) if words and words[0] in COMMANDS else "play"
    _never_fail_to_encode()
    try:
        command = importlib.import_module(f"hex_tui.cli.{name}")
        gc.freeze()
        gc.enable()
        status: int = command.run(words)
        sys.stdout.flush()
    except (UsageError, InvalidRules) as error:
        complain(error)
        return 2
    except HexError as error:
        complain(error)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        if not (is_full or _is_closed_pipe(error)):
            raise
        # Otherwise Python reports the same failure again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if is_full:
            complain(f"cannot write the output: {str(error.strerror).lower()}")
            return 1
        return 141
    return status
