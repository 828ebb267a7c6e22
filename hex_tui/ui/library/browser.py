"""A table of games beside a picture of the chosen one, fed from a listing on another thread."""

import asyncio
from dataclasses import dataclass

from textual import getters
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.geometry import Size, clamp
from textual.message import Message

from hex_tui.engine import HexError, new_game
from hex_tui.records.errors import RecordError
from hex_tui.records.tree import Record
from hex_tui.storage.index.query import Order, Query
from hex_tui.storage.index.rows import Row
from hex_tui.storage.listings import Listing
from hex_tui.text import sentence
from hex_tui.ui.board.view import BoardPreview
from hex_tui.ui.common.display import DisplayApp
from hex_tui.ui.library.caption import GameCaption
from hex_tui.ui.library.table import LibraryTable

# Rows fetched beyond those in sight, so that scrolling seldom meets a blank line.
_MARGIN = 100
_NARROWEST_TABLE, _FULL_TABLE, _WIDEST_TABLE = 37, 66, 100
# The least that a picture needs. Only in colour can it shrink to a thumbnail.
_THUMBNAIL, _LETTERS = Size(22, 14), Size(43, 18)


class GameBrowser(Horizontal):
    """One job at a time brings the display up to date, so fast typing never queues searches."""

    app = getters.app(DisplayApp)

    class Changed(Message):
        """The table's length, or its cursor."""

    @dataclass
    class Failed(Message):
        error: HexError

    def __init__(self, listing: Listing, is_searchable: bool) -> None:
        super().__init__()
        self.listing, self.table = listing, LibraryTable()
        self._picture, self.caption = BoardPreview(new_game()), GameCaption(is_searchable)
        self._ids: list[int] = []
        # The search that is due, and whether the cursor stays with its game.
        self._due: tuple[Query, Order, bool] | None = None
        self._chosen: tuple[Row, Record | RecordError] | None = None
        self._job: asyncio.Task[None] | None = None

    def compose(self) -> ComposeResult:
        yield self.table
        with Vertical(id="chosen"):
            yield self._picture
            yield self.caption

    def on_unmount(self) -> None:
        if self._job:
            self._job.cancel()

    def on_resize(self) -> None:
        (width, height), board, picture = self.size, self._picture.scene.state.board, _LETTERS
        if self.app.capabilities.can_fill:
            # A large board takes its room from the table.
            needed = min(board.columns + board.rows // 2 + 3, width - _NARROWEST_TABLE)
            picture = _THUMBNAIL.with_width(max(_THUMBNAIL.width, needed))
        table = min(clamp(width * 45 // 100, _FULL_TABLE, _WIDEST_TABLE), width - picture.width)
        has_picture = table >= _NARROWEST_TABLE and height >= picture.height
        self.set_class(width - table < _LETTERS.width, "-thumbnail")
        self.query_one("#chosen").display = has_picture
        self.table.styles.width = table if has_picture else width

    @property
    def row(self) -> Row:
        if self._chosen is None:
            raise RecordError("there is no game here")
        return self._chosen[0]

    @property
    def record(self) -> Record:
        if self._chosen is None:
            raise RecordError("there is no game here")
        if isinstance(self._chosen[1], RecordError):
            raise self._chosen[1]
        return self._chosen[1]

    def search(self, query: Query, order: Order, keep_place: bool = False) -> None:
        self._due = (query, order, keep_place and (self._due is None or self._due[2]))
        self._wake()

    async def settled(self) -> None:
        """Until `row` and `record` are those under the cursor, after any search that is due."""
        if self.is_attached:
            await asyncio.wait([self._wake()])

    def on_library_table_moved(self) -> None:
        self._wake()

    def _wake(self) -> asyncio.Task[None]:
        if self._job is None or self._job.done():
            self._job = asyncio.create_task(self._catch_up())
        return self._job

    async def _catch_up(self) -> None:
        table, asked = self.table, set[int]()
        try:
            while True:
                row = table.rows.get(table.cursor)
                if self._due:
                    await self._find(*self._due)
                    asked.clear()
                elif set(table.wanted(_MARGIN // 2)) - table.rows.keys() - asked:
                    asked = set(table.wanted(_MARGIN))
                    table.rows = await self._fetch(self._ids, sorted(asked))
                    table.refresh()
                elif row != (self._chosen and self._chosen[0]):
                    await self._choose(row)
                else:
                    break
        except HexError as error:
            self.post_message(self.Failed(error))
        self.post_message(self.Changed())

    async def _fetch(self, ids: list[int], lines: list[int]) -> dict[int, Row]:
        line_of = {ids[line]: line for line in lines}
        rows = await asyncio.to_thread(self.listing.rows, list(line_of))
        return {line_of[row.id]: row for row in rows}

    async def _find(self, query: Query, order: Order, keep_place: bool) -> None:
        self._due = None
        ids, table = await asyncio.to_thread(self.listing.find, query, order), self.table
        cursor = min(table.cursor, len(ids) - 1) if keep_place else 0
        # At the top, the cursor belongs to whichever game is newest.
        if cursor > 0 and self._ids[table.cursor] in ids:
            cursor = ids.index(self._ids[table.cursor])
        near, before = (
            range(max(0, cursor - _MARGIN), min(len(ids), cursor + _MARGIN)),
            table.cursor,
        )
        rows = await self._fetch(ids, list(near))
        self._ids = ids
        table.start_over(len(ids), cursor + (table.cursor - before if keep_place else 0), rows)

    async def _choose(self, row: Row | None) -> None:
        game: Record | RecordError | None
        try:
            game = await asyncio.to_thread(self.listing.load, row) if row else None
        except RecordError as error:
            game = error
        self._chosen = (row, game) if row and game else None
        if row and isinstance(game, Record):
            self._picture.show(game.root.end().state)
            self.caption.describe(row, game)
        else:
            self._picture.show(new_game())
            self.caption.show(sentence(game) if game else " ")
        self.on_resize()
