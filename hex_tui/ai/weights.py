"""Which weights our network uses. It needs no NumPy, so that a kept review is found at once."""

import hashlib
import os
from functools import cache
from pathlib import Path

SHIPPED = Path(__file__).with_name("weights.npz")


def weights_path() -> Path:
    """The shipped file, or the one that HEX_TUI_WEIGHTS names, to try out new weights."""
    return Path(os.environ.get("HEX_TUI_WEIGHTS") or SHIPPED)


@cache
def weights_id(path: Path) -> str:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()[:16]
    except OSError:
        return ""
