"""Input in strict order.

Textual queues input for each widget, so a key typed ahead can reach a screen that is about to be
covered. Here each input waits until all that the last one set off has been handled.
"""

import asyncio
import time
from collections import deque
from typing import Any

from textual import events
from textual.app import App
from textual.command import CommandPalette
from textual.message_pump import MessagePump

# An app that is busy for other reasons must still get its input.
_MAX_ROUNDS = 30


class _Reach:
    """Textual remembers the signature of a method, and inspects any other callback each time."""

    def __init__(self, future: asyncio.Future[None]) -> None:
        self._future = future

    def now(self) -> None:
        self._future.set_result(None)


async def _wait_for_queue(node: MessagePump) -> None:
    """Wait until the node has handled what it holds now, or has closed."""
    task, reached = node._task, asyncio.get_running_loop().create_future()
    if task and not task.done() and node.post_message(events.Callback(_Reach(reached).now)):
        await asyncio.wait([reached, task], return_when=asyncio.FIRST_COMPLETED)


def _is_waiting(node: MessagePump) -> bool:
    """Whether the node is waiting for its next message."""
    queue: Any = node._message_queue
    return not queue.values and bool(queue.ready_event._waiters)


class InputQueue:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._waiting: deque[events.Event] = deque()
        self._released: list[events.Event] = []
        self._feeding: asyncio.Task[None] | None = None
        self._delayed_until = 0.0

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    def delay(self, seconds: float) -> None:
        """Let no input through for this long."""
        self._delayed_until = time.monotonic() + seconds

    def holds_back(self, event: events.Event) -> bool:
        """Take a new input for later. It is let through when it comes round again."""
        is_input = isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded
        if not is_input or event in self._released:
            return False
        if self._can_pass(event):
            return False
        if self._waiting and type(event) is type(self._waiting[-1]) is events.MouseMove:
            self._waiting.pop()
        self._waiting.append(event)
        self._start()
        return True

    def _can_pass(self, event: events.Event) -> bool:
        """Whether it is a key with nothing to wait for, as most are."""
        app = self._app
        return (
            isinstance(event, events.Key)
            and not (self._feeding or app.message_queue_size or app._next_callbacks)
            and bool(app.screen_stack)
            and time.monotonic() >= self._delayed_until
            and not (isinstance(app.screen, CommandPalette) or app.screen._layout_required)
            and all(map(_is_waiting, app._registry))
        )

    def _is_idle(self) -> bool:
        return _is_waiting(self._app) and all(map(_is_waiting, self._app._registry))

    def put_first(self, event: events.Event) -> None:
        self._waiting.appendleft(event)
        self._start()

    def close(self) -> None:
        if self._feeding:
            self._feeding.cancel()

    def _start(self) -> None:
        if self._feeding is None:
            self._feeding = asyncio.create_task(self._feed())

    async def _feed(self) -> None:
        app = self._app
        await self._settle()
        while self._waiting and app.return_code is None:
            if (delay := self._delayed_until - time.monotonic()) > 0:
                await asyncio.sleep(delay)
                await self._settle()
            self._released = [first := self._waiting.popleft()]
            while self._waiting and self._is_text(first) and self._is_text(self._waiting[0]):
                self._released.append(self._waiting.popleft())
            await self._prepare_for(first)
            for event in self._released:
                app.post_message(event)
            await _wait_for_queue(app)
            if self._waiting:
                await self._settle()
        self._feeding, self._released = None, []

    def _is_text(self, event: events.Event) -> bool:
        """Letters for a text field stay in order by themselves, so they can go in together."""
        field = self._app.focused if self._app.screen_stack else None
        return (
            isinstance(event, events.Key)
            and event.is_printable
            and field is not None
            and field.check_consume_key(event.key, event.character)
        )

    async def _prepare_for(self, event: events.Event) -> None:
        screen = self._app.screen
        if isinstance(event, events.Key) and event.is_printable:
            return
        if isinstance(screen, CommandPalette):
            # Enter chooses among the matches of all that was typed before it.
            searches = [worker.wait() for worker in self._app.workers if worker.node is screen]
            if searches:
                await asyncio.gather(*searches, return_exceptions=True)
                await self._settle()
        # Both what a click hits and the order of focus come from the layout.
        if screen._layout_required:
            screen._on_timer_update()

    async def _settle(self) -> None:
        app = self._app
        for _ in range(_MAX_ROUNDS):
            if not app.screen_stack:
                return
            target = app.focused or app.screen
            for node in target.ancestors_with_self:
                if self._is_idle():
                    return
                await _wait_for_queue(node)
            busy = [node for node in (app, *app._registry) if node.message_queue_size]
            if not busy and app.screen_stack and target is (app.focused or app.screen):
                return
            for node in busy:
                await _wait_for_queue(node)
