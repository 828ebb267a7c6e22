"""Where things are kept, and how a file is replaced so that no crash can damage it."""

import contextlib
import os
import sys
import threading
import time
from pathlib import Path

from hex_tui.engine import HexError


class StorageError(HexError):
    pass


def data_folder() -> Path:
    if override := os.environ.get("HEX_TUI_HOME"):
        return Path(override).expanduser()
    from platformdirs import user_data_path

    return user_data_path("hex-tui", appauthor=False)


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while anyone has either file open, as a virus scanner does for a moment."""
    for pause in (0.01, 0.05, 0.2, 0.5) if sys.platform == "win32" else ():
        try:
            draft.replace(path)
            return
        except PermissionError:
            time.sleep(pause)
    draft.replace(path)


def write_atomically(path: Path, text: str, mode: int = 0o666) -> None:
    """After any crash the file is the old one or the new one. Raises `OSError`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}.part")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(text.encode("utf-8", "replace"))
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise
    # Some systems cannot open or sync a folder.
    with contextlib.suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
