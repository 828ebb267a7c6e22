"""Who may come in, and the key by which the server proves who it is."""

import logging
from dataclasses import dataclass
from pathlib import Path

import asyncssh
from asyncssh.auth_keys import SSHAuthorizedKeys

from hex_tui.club.store.backups import HOST_KEY
from hex_tui.engine import HexError
from hex_tui.storage.files import reason, write_file

log = logging.getLogger(__name__)


class KeyFile:
    """An `authorized_keys` file, which is read again when it changes."""

    def __init__(self, path: str) -> None:
        self._path = path
        try:
            self._text = self._read()
            self._keys = _parse(self._text)
        except OSError as error:
            raise HexError(f"cannot read {path}: {reason(error)}") from None
        except ValueError:
            raise HexError(f"{path} holds no public keys") from None

    def _read(self) -> str:
        return Path(self._path).read_text("utf-8-sig", "replace")

    def _catch_up(self) -> None:
        """A file that cannot be read lists nobody, since it may have been emptied on purpose."""
        before = self._text
        try:
            self._text = ""
            self._text = self._read()
            if self._text != before:
                self._keys = _parse(self._text)
                log.info("read %s again", self._path)
        except (OSError, ValueError):
            self._keys = None
            if self._text != before:
                log.warning("%s cannot be read, or holds no public keys", self._path)

    def verdict(self, key: asyncssh.SSHKey, address: str) -> bool | None:
        """None if it is not listed, and False if its options, like `from=`, keep it out."""
        self._catch_up()
        if self._keys and self._keys.validate(key, address, address) is not None:
            return True
        blob = key.export_public_key().split()[1].decode()
        lines = (line for line in self._text.splitlines() if not line.lstrip().startswith("#"))
        return False if self._keys and any(blob in line for line in lines) else None


def _parse(text: str) -> SSHAuthorizedKeys | None:
    """A club that admits only by invitation needs no key in its file."""
    has_entries = any(line.strip()[:1] not in ("", "#") for line in text.splitlines())
    return asyncssh.import_authorized_keys(text) if has_entries else None


@dataclass(frozen=True, slots=True)
class Admission:
    """Who may come in: anyone, unless there are keys or a password."""

    keys: KeyFile | None = None
    password: str | None = None

    @property
    def is_open(self) -> bool:
        return self.keys is None and self.password is None


def host_key(folder: Path) -> asyncssh.SSHKey:
    path = folder / HOST_KEY
    try:
        if not path.exists():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            key = asyncssh.generate_private_key("ssh-ed25519")
            write_file(path, key.export_private_key(), mode=0o600)
        return asyncssh.read_private_key(path)
    except OSError as error:
        raise HexError(f"cannot keep the host key in {path}: {reason(error)}") from None
    except asyncssh.KeyImportError:
        raise HexError(f"the host key {path} is damaged; move it away to make a new one") from None
