"""Tells whoever listens. A listener may belong to another guest's app, and should only post."""

from collections.abc import Callable
from typing import Generic, ParamSpec

Details = ParamSpec("Details")


class Signal(Generic[Details]):
    def __init__(self) -> None:
        self._listeners: dict[Callable[Details, object], None] = {}

    def __len__(self) -> int:
        return len(self._listeners)

    def connect(self, listener: Callable[Details, object]) -> None:
        self._listeners[listener] = None

    def disconnect(self, listener: Callable[Details, object]) -> None:
        self._listeners.pop(listener, None)

    def send(self, *details: Details.args, **named: Details.kwargs) -> None:
        for listener in tuple(self._listeners):
            listener(*details, **named)
