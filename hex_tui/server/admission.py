"""Who may come in, and the key by which the server proves who it is."""

from dataclasses import dataclass
from pathlib import Path

import asyncssh
from asyncssh.auth_keys import SSHAuthorizedKeys

from hex_tui.engine import HexError
from hex_tui.storage.files import reason, write_file


@dataclass(frozen=True, slots=True)
class Admission:
    """Who may come in: anyone, unless there are keys or a password."""

    keys: SSHAuthorizedKeys | None = None
    password: str | None = None

    @property
    def is_open(self) -> bool:
        return self.keys is None and self.password is None


def read_keys(path: str) -> SSHAuthorizedKeys:
    try:
        return asyncssh.read_authorized_keys(path)
    except OSError as error:
        raise HexError(f"cannot read {path}: {reason(error)}") from None
    except ValueError:
        raise HexError(f"{path} holds no public keys") from None


def host_key(folder: Path) -> asyncssh.SSHKey:
    path = folder / "host_key"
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
