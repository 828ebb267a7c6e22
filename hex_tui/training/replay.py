"""The latest self-play positions, from which batches are drawn."""

from collections import deque

import numpy as np

from hex_tui.training.selfplay import Positions

SMALLEST_WINDOW, LARGEST_WINDOW = 30_000, 400_000


class Replay:
    """`total` counts every position behind the weights, `inherited` those of earlier runs."""

    def __init__(self, inherited: int = 0) -> None:
        self.total = self.inherited = inherited
        self.chunks: deque[tuple[int, Positions]] = deque()

    def __len__(self) -> int:
        return sum(len(positions) for _, positions in self.chunks)

    def add(self, size: int, positions: Positions) -> None:
        if len(positions):
            self.chunks.append((size, positions))
            self.total += len(positions)
        # The window widens as the network settles and old games stay useful for longer.
        window = min(LARGEST_WINDOW, max(SMALLEST_WINDOW, self.total // 4))
        while len(self) > window and len(self.chunks) > 1:
            self.chunks.popleft()

    def sample(self, count: int, chance: np.random.Generator) -> tuple[int, Positions]:
        """Positions of one size, half of them turned half round."""
        lengths = np.array([len(positions) for _, positions in self.chunks], float)
        sizes = np.array([size for size, _ in self.chunks])
        size = int(chance.choice(sizes, p=lengths / lengths.sum()))
        lengths *= sizes == size
        chunks = list(self.chunks)
        picked = chance.choice(len(chunks), count, p=lengths / lengths.sum())
        batch = np.empty(count, chunks[picked[0]][1].dtype)
        for at, (chunk, row) in enumerate(zip(picked, chance.integers(lengths[picked]))):
            batch[at] = chunks[chunk][1][row]
        for name in ("board", "policy", "reply"):
            batch[name][::2] = batch[name][::2, ::-1]
        return size, batch
