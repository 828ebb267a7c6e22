"""Reads the KataHex network file that a command is given."""

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from hex_tui.ai import ONE_THREAD
from hex_tui.ai.katahex.header import SUFFIX
from hex_tui.ai.weights import BUILT_IN, Networks, Weights
from hex_tui.cli.arguments import UsageError
from hex_tui.engine import HexError
from hex_tui.networks import NetworkShelf, name_for, weights_at
from hex_tui.play.options import KATAHEX_LEVEL, NEEDS_KATAHEX
from hex_tui.storage import locks
from hex_tui.storage.files import data_folder, reason
from hex_tui.storage.preferences import settings_file
from hex_tui.storage.writer import Writer

_TEMPORARY = "hex-tui-network-"


def _shelf(lent: Weights | None = None) -> NetworkShelf:
    return NetworkShelf(data_folder(), settings_file(data_folder(), Writer()), lent)


def converted(file: Path) -> bytes:
    """The network in its stored form, once every check has passed."""
    os.environ.update(ONE_THREAD)
    from hex_tui.ai.katahex import reader, stored

    try:
        status = file.stat()
        if stat.S_ISREG(status.st_mode) and status.st_size > reader.MOST_MEGABYTES * 10**6:
            raise reader.BadNetwork(reader.TOO_LARGE)
        with file.open("rb") as source:
            return stored.pack(reader.read_model(source))
    except reader.BadNetwork as fault:
        raise HexError(f"{file} {fault}") from None
    except OSError as error:
        raise HexError(f"cannot read {file}: {reason(error)}") from None


@contextlib.contextmanager
def lent_network(flag: str | None) -> Iterator[Weights | None]:
    """What `--network` names: a file, which is converted for this run, or an added network."""
    if flag is None:
        yield None
        return
    file, shelf = Path(flag), _shelf()
    if not os.path.isfile(file) and flag in (BUILT_IN, *(path.stem for path in shelf.paths())):
        yield shelf.find(flag)
        return
    with contextlib.ExitStack() as stack:
        try:
            path = stack.enter_context(_temporary_folder()) / f"{name_for(file)}{SUFFIX}"
            path.write_bytes(converted(file))
        except OSError as error:
            raise HexError(f"cannot make a temporary copy of {file}: {reason(error)}") from None
        yield weights_at(path)


@contextlib.contextmanager
def networks_for(flag: str | None) -> Iterator[Networks]:
    """For a command in which the choice cannot change."""
    with lent_network(flag) as lent:
        yield _shelf(lent).in_use()


def check_level(level: int | None, networks: Networks) -> None:
    if level == KATAHEX_LEVEL and networks.katahex is None:
        raise UsageError(f"levels run from 1 to {level - 1}; {NEEDS_KATAHEX}")


@contextlib.contextmanager
def _temporary_folder() -> Iterator[Path]:
    """Front ends often kill their engines, so each run clears away what such runs have left."""
    import shutil
    import tempfile

    for left in list(Path(tempfile.gettempdir()).glob(f"{_TEMPORARY}*/*{SUFFIX}")):
        if not left.parent.is_symlink() and locks.acquire(left.parent / "in use"):
            shutil.rmtree(left.parent, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=_TEMPORARY, ignore_cleanup_errors=True) as folder:
        locks.acquire(Path(folder) / "in use")
        yield Path(folder)
