"""The network's input. A board is seen by its mover: +1 own, -1 other, own sides top and bottom.

Beside the stones and sides, the input says how near each cell is to each side, which a small
network could not see for itself on a large board. The whole batch is flooded at once, as the
bits of one long integer.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Boards = NDArray[np.int8]
Floats = NDArray[np.float32]

PLANES = 15


def _to_bits(cells: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(cells, bitorder="little").tobytes(), "little")


@lru_cache(maxsize=256)
def _borders(count: int, rows: int, columns: int) -> tuple[int, ...]:
    """The cells just beyond the top, bottom, left and right of every board."""
    borders = np.zeros((4, count, rows + 3, columns + 3), bool)
    borders[0, :, 0, 1 : columns + 2] = borders[1, :, rows + 1, : columns + 1] = True
    borders[2, :, 1 : rows + 2, 0] = borders[3, :, : rows + 1, columns + 1] = True
    return tuple(_to_bits(border) for border in borders)


class _Floods:
    def __init__(self, empty: int, stride: int) -> None:
        self.empty, self.stride = empty, stride
        # Each bridge is a jump, and the targets for which both cells on the way are empty.
        self.bridges = [
            (a + b, empty << a & empty << b, empty >> a & empty >> b)
            for a, b in ((1, stride), (stride, stride - 1))
        ]
        self.bridges.append(
            (stride - 2, empty << stride - 1 & empty >> 1, empty >> stride - 1 & empty << 1)
        )

    def touching(self, cells: int) -> int:
        east, west = cells | cells << 1, cells | cells >> 1
        return east | west | east >> self.stride | west << self.stride

    def linked(self, cells: int) -> int:
        near = self.touching(cells)
        for jump, forward, backward in self.bridges:
            near |= cells << jump & forward | cells >> jump & backward
        return near

    def reach(self, border: int, stones: int) -> list[int]:
        """What one more stone joins to a side solidly; then one, two and three, with bridges."""
        levels, reached = [], border
        for spread in (self.touching, self.linked, self.linked, self.linked):
            near = spread(reached)
            while (grown := reached | near & stones) != reached:
                reached, near = grown, spread(grown)
            levels.append(reached | near & self.empty)
            if len(levels) > 1:
                reached = levels[-1]
        return levels


def encode(boards: Boards) -> Floats:
    """(boards, rows, columns) to (boards, rows, columns, PLANES)."""
    count, rows, columns = boards.shape
    padded = np.full((count, rows + 3, columns + 3), 2, np.int8)
    padded[:, 1 : rows + 1, 1 : columns + 1] = boards
    own, other, empty = (_to_bits(padded == value) for value in (1, -1, 0))
    floods = _Floods(empty, columns + 3)
    levels = []
    for border, stones in zip(_borders(count, rows, columns), (own, own, other, other)):
        levels += floods.reach(border, stones)
    length = (padded.size + 7) // 8
    packed = np.frombuffer(b"".join(level.to_bytes(length, "little") for level in levels), np.uint8)
    bits = np.unpackbits(packed.reshape(16, length), axis=1, count=padded.size, bitorder="little")
    nearness = (bits[0::2] + bits[1::2]).reshape(8, *padded.shape)
    planes = np.zeros((PLANES, count, rows, columns), np.uint8)
    for plane, value in enumerate((1, -1, 0)):
        planes[plane] = (boards == value).view(np.uint8) << 1
    planes[3, :, 0] = planes[4, :, -1] = planes[5, :, :, 0] = planes[6, :, :, -1] = 2
    planes[7:] = nearness[:, :, 1 : rows + 1, 1 : columns + 1]
    features: Floats = np.ascontiguousarray(planes.transpose(1, 2, 3, 0)).astype(np.float32)
    features *= 0.5
    return features
