"""Which running copy may write which game.

Each lock is on one byte of a shared file, so it ends with its process and leaves no litter.
"""

import errno
import os
import sys
import threading
import zlib
from pathlib import Path

# POSIX locks belong to the process and all end when any handle closes, so keep one for good.
_handles: dict[Path, int] = {}
_held: set[Path] = set()
# Windows locks at the position of the handle, which all threads share.
_seeking = threading.Lock()


def _set_lock(path: Path, locked: bool) -> None:
    folder, byte = path.parent, zlib.crc32(os.fsencode(path.name)) >> 1
    if folder not in _handles:
        folder.mkdir(parents=True, exist_ok=True)
        _handles[folder] = os.open(folder / ".lock", os.O_RDWR | os.O_CREAT, 0o600)
    if sys.platform == "win32":
        import msvcrt

        with _seeking:
            os.lseek(_handles[folder], byte, os.SEEK_SET)
            msvcrt.locking(_handles[folder], msvcrt.LK_NBLCK if locked else msvcrt.LK_UNLCK, 1)
    else:
        import fcntl

        fcntl.lockf(
            _handles[folder], fcntl.LOCK_EX | fcntl.LOCK_NB if locked else fcntl.LOCK_UN, 1, byte
        )


def acquire(path: Path) -> bool:
    """False if someone else holds it. Where nothing can be locked, it is granted."""
    if path in _held:
        return False
    try:
        _set_lock(path, True)
    except OSError as error:
        if path.parent in _handles and error.errno in (errno.EAGAIN, errno.EACCES, errno.EDEADLK):
            return False
    _held.add(path)
    return True


def release(path: Path) -> None:
    if path in _held:
        _held.remove(path)
        if path.parent in _handles:
            try:
                _set_lock(path, False)
            except OSError:
                return
