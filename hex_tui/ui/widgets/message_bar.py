"""The latest message and the main keys, in a footer or in the corner under the skew."""

from hex_tui.ui.commands import Command
from hex_tui.ui.palettes import Palette
from hex_tui.ui.spans import Line, Span, fit, flow, width_of, wrap
from hex_tui.ui.widgets.canvas import Canvas


def key_hint(command: Command, palette: Palette) -> Line:
    return [
        Span(command.key_label, palette.text.strong(), command.run),
        Span(f" {command.hint}", palette.muted, command.run),
    ]


class MessageBar(Canvas):
    def show_message(self, message: str, commands: list[Command], palette: Palette) -> None:
        width, height = self.box.width - 1, self.box.height
        hints = [key_hint(command, palette) for command in commands if command.hint]
        lines = wrap(message, width, palette.accent) if message else []
        if len(lines) > height:
            rest = " ".join(line[0].text for line in lines[height - 1 :])
            lines[height - 1 :] = [fit([Span(rest, palette.accent)], width)]
        if len(lines) < height:
            keys = self._as_many_as_fit(hints, width, 1 if height <= 2 else height - len(lines))
            lines += [[]] * (height - len(lines) - len(keys)) + keys
        elif height == 1:
            for line in self._as_many_as_fit(hints, width - width_of(lines[0]) - 3, 1):
                lines[0] += [Span("   "), *line]
        self.show([[Span(" "), *line] for line in lines])

    @staticmethod
    def _as_many_as_fit(hints: list[Line], width: int, height: int) -> list[Line]:
        """The last two hints, for help and leaving, are among the last to be dropped."""
        hints = [hint for hint in hints if width_of(hint) <= width]
        while len(lines := flow(hints, width)) > height:
            hints.pop(-3 if len(hints) > 3 else -1)
        return lines
