"""What the games in the library played from the position under study."""

import asyncio
from typing import TYPE_CHECKING

from hex_tui.engine import GameState
from hex_tui.storage.index.query import Query

if TYPE_CHECKING:
    from hex_tui.storage.index.game_index import GameIndex
    from hex_tui.storage.index.rows import NextMove


class Explorer:
    """Without an `index`, as at a club, it cannot be turned on."""

    def __init__(self, index: "GameIndex | None") -> None:
        self._index, self.is_on = index, False
        # None until the library has answered.
        self.moves: list[NextMove] | None = None
        self._is_stale = True
        # Whose games count.
        self.among = Query()

    def toggle(self) -> None:
        self.is_on, self._is_stale = self._index is not None and not self.is_on, True

    async def look(self, state: GameState) -> None:
        if self._index:
            self.moves = await asyncio.to_thread(self._index.explore, state, self.among)

    async def players(self) -> dict[str, int]:
        if self._index is None:
            return {}
        if self._is_stale:
            await asyncio.to_thread(self._index.refresh)
        return await asyncio.to_thread(self._index.players)

    async def refresh(self) -> bool:
        """Catch up with the folder, once each time it is turned on. Whether any game was new."""
        if not (self._index and self.is_on and self._is_stale):
            return False
        self._is_stale = False
        return await asyncio.to_thread(self._index.refresh)
