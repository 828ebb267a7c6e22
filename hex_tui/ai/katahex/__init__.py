"""Runs a KataHex network that the user supplies. docs/dev/katahex.md has the formats."""
