"""The most that is read. Nothing larger is ever written."""

MOST_BYTES = 50_000_000
MOST_NODES = 100_000

TOO_MANY_BYTES = f"a file may hold at most {MOST_BYTES // 10**6} MB"
TOO_MANY_NODES = f"a game may have at most {MOST_NODES:,} nodes"
