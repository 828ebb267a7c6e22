"""Hosting over SSH, with every connection in one process."""

import warnings

# asyncssh still names DSA, which cryptography warns about. A host can do nothing about that.
warnings.filterwarnings("ignore", message=".*(DSA|Diffie-Hellman).* deprecated.*")
