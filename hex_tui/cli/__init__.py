"""Arguments and wiring. Each command imports only what it needs, to keep the launch fast."""

import importlib
import os
import sys
from collections.abc import Sequence

from hex_tui.cli.arguments import COMMANDS, UsageError, complain
from hex_tui.engine import HexError, InvalidRules


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `hex-tui` and return its exit status: 2 for a bad flag, 1 for bad input."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    name = words.pop(0) if words and words[0] in COMMANDS else "play"
    try:
        status: int = importlib.import_module(f"hex_tui.cli.{name}").run(words)
        sys.stdout.flush()
    except (UsageError, InvalidRules) as error:
        complain(error)
        return 2
    except HexError as error:
        complain(error)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Otherwise Python reports the closed pipe again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status
