"""The latest self-play positions, from which batches are drawn."""

from collections import deque

import numpy as np

from hex_tui.training.selfplay import Positions

SMALLEST_WINDOW, DEFAULT_WINDOW = 30_000, 400_000


class ReplayBuffer:
    """`total` counts every position behind the weights, `inherited` those of earlier runs."""

    def __init__(self, window: int = DEFAULT_WINDOW) -> None:
        self.total = self.inherited = 0
        self._window = window
        self.chunks: deque[tuple[int, Positions]] = deque()

    def __len__(self) -> int:
        return sum(len(positions) for _, positions in self.chunks)

    def add(self, size: int, positions: Positions) -> None:
        if len(positions):
            self.chunks.append((size, positions))
            self.total += len(positions)
        # The window widens as the network settles and old games stay useful for longer.
        window = min(self._window, max(SMALLEST_WINDOW, self.total // 4))
        excess = len(self) - window
        while excess > 0 and len(self.chunks) > 1:
            excess -= len(self.chunks.popleft()[1])

    def sample(self, count: int, rng: np.random.Generator) -> tuple[int, Positions]:
        """Positions of one size, half of them turned half round."""
        lengths = np.array([len(positions) for _, positions in self.chunks], float)
        sizes = np.array([size for size, _ in self.chunks])
        size = int(rng.choice(sizes, p=lengths / lengths.sum()))
        lengths *= sizes == size
        chunks = [positions for _, positions in self.chunks]
        picked = rng.choice(len(chunks), count, p=lengths / lengths.sum())
        rows = zip(picked.tolist(), rng.integers(lengths[picked]).tolist())
        # As bytes, because NumPy copies a record one number at a time.
        joined = bytearray().join(chunks[chunk][row].tobytes() for chunk, row in rows)
        batch = np.frombuffer(joined, chunks[picked[0]].dtype)
        for name in ("board", "policy", "reply"):
            batch[name][::2] = batch[name][::2, ::-1]
        return size, batch
