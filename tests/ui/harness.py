"""Runs the real app under Textual's Pilot, and reads what its widgets show."""

import asyncio
import time
from contextlib import asynccontextmanager, closing

from hex_tui.ui.look import Look
from hex_tui.ui.textual_internals import InputDecoder
from rich.cells import set_cell_size

from hex_tui.engine import Cell
from hex_tui.play.options import GameOptions
from hex_tui.services import LocalServices
from hex_tui.storage.files import data_folder
from hex_tui.ui import errands
from hex_tui.ui.app import HexApp

ESCAPE, UP, DOWN, RIGHT, LEFT = "\x1b[27u", "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"


def typed(moves):
    return "".join(f"/{name}\r" for name in moves.split())


class Player:
    def __init__(self, pilot, services):
        self.pilot, self.app, self.services = pilot, pilot.app, services

    @property
    def screen(self):
        return self.app.screens[-1]

    @property
    def state(self):
        return next(s for s in reversed(self.app.screens) if not s.is_modal).state

    @property
    def lines(self):
        width, height = self.app.size
        lines = [" " * width] * height
        first = max(at for at, screen in enumerate(self.app.screens) if not screen.is_modal)
        for canvas in (c for screen in self.app.screens[first:] for c in screen.canvases):
            x, top, across, down = canvas.box
            for y in range(max(0, top), min(height, top + down) if across else 0):
                right = lines[y][len(set_cell_size(lines[y], x + across)) :]
                lines[y] = set_cell_size(lines[y], x) + canvas.render_line(y - top).text + right
        return lines

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.lines) + "\n"

    async def type(self, keys):
        """All at once, as from a fast typist on a slow link."""
        for message in InputDecoder().feed(keys.encode()):
            self.app.post_message(message)
        handled = asyncio.Event()
        self.app.call_later(handled.set)
        await self.until(lambda: handled.is_set() or not self.app.is_running)

    async def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting; the screen:\n{self.text}"
            await asyncio.sleep(0.002)

    async def see(self, text):
        await self.until(lambda: text in self.text)

    async def mouse(self, x, y, button=0):
        await self.type(f"\x1b[<{button};{x + 1};{y + 1}M")

    async def click_cell(self, name):
        await self.mouse(*self.screen.board.position_of(Cell.parse(str(name))))

    async def click_text(self, text):
        y = max(y for y, line in enumerate(self.lines) if text in line)
        await self.mouse(self.lines[y].index(text), y)

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.until(lambda: self.app.screens[0].arranged_size == (width, height))


@asynccontextmanager
async def running(start, terminal=(80, 24), look=None):
    with closing(LocalServices(data_folder())) as services:
        app = HexApp(lambda app: start(app, services), look or Look())
        async with app.run_test(size=terminal) as pilot:
            player = Player(pilot, services)
            await player.type("\0")
            yield player


def game(terminal=(80, 24), look=None, **options):
    record = GameOptions(**options).start()
    return running(
        lambda app, services: errands.open_game(app, services, record, None, ""), terminal, look
    )
