"""SSH public keys, which the club knows by their fingerprints."""

import base64
import hashlib
import re

from hex_tui.club.errors import GuestRefused


def fingerprint_of(public_key: str) -> str:
    """Of a line as in `id_ed25519.pub`, in the form that `ssh-keygen -l` prints."""
    if "PRIVATE KEY" in public_key:
        raise GuestRefused("that is a private key; keep it secret, and give the .pub file")
    found = re.findall(r"([\w@.-]+)\s+(AAAA(?:[\w+/]{4})+(?:[\w+/]{2}==|[\w+/]{3}=)?)(?!\S)",
                       public_key, re.ASCII)  # fmt: skip
    if len(found) == 1 and "_" not in found[0][1]:
        kind, blob = found[0][0], base64.b64decode(found[0][1])
        fields = []
        rest = blob
        while len(rest) >= 4 + (length := int.from_bytes(rest[:4])):
            fields.append(rest[4 : 4 + length])
            rest = rest[4 + length :]
        if len(fields) > 1 and fields[0] == kind.encode() and not rest:
            return "SHA256:" + base64.b64encode(hashlib.sha256(blob).digest()).decode().rstrip("=")
    raise GuestRefused("that is not one public key, like the line in ~/.ssh/id_ed25519.pub")
