"""The best moves in a position, with their chances and lines."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from hex_tui.ai.reports import Candidate, percent


class CandidateList(Widget):
    @dataclass
    class Pointed(Message):
        candidate: Candidate | None

    @dataclass
    class Selected(Message):
        candidate: Candidate

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.border_title = "Best moves"
        self._heading = Content()
        self._candidates: Sequence[Candidate] = ()

    def show(self, heading: Content, candidates: Sequence[Candidate]) -> None:
        self._heading, self._candidates = heading, candidates
        self.refresh()

    def render(self) -> Content:
        lines = [self._heading]
        for rank, candidate in enumerate(self._candidates):
            chance = percent(candidate.chance)
            if candidate.proved:
                chance = "wins" if candidate.chance else "lost"
            line = " ".join(map(str, candidate.line[1:]))[: max(0, self.size.width - 9)]
            lines.append(
                Content.assemble(
                    (f"{candidate.move!s:<4}{chance:>4}  ", "bold" if rank else "bold $success"),
                    (
                        line.rpartition(" ")[0] if len(line) > self.size.width - 10 else line,
                        "$muted",
                    ),
                )
            )
        return Content("\n").join(line.truncate(self.size.width, ellipsis=True) for line in lines)

    def _under(self, event: events.MouseEvent) -> Candidate | None:
        at = event.get_content_offset(self)
        return self._candidates[at.y - 1] if at and 0 < at.y <= len(self._candidates) else None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self.post_message(self.Pointed(self._under(event)))

    def on_leave(self) -> None:
        self.post_message(self.Pointed(None))

    def on_click(self, event: events.Click) -> None:
        if candidate := self._under(event):
            self.post_message(self.Selected(candidate))
