"""What reading and writing records can raise."""

from hex_tui.engine import HexError


class RecordError(HexError):
    """Input that holds no readable game. The message gives the place and the cause."""


class NoGame(RecordError):
    """Text with no sign of a game in it."""


class Inexpressible(HexError):
    """A game that the wanted format cannot hold."""


class TooLarge(Inexpressible):
    """A game that could not be read again."""


class Places:
    """Turns offsets into line and column, in linear time while the offsets ascend."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._offset = self._line_start = 0
        self._line = 1

    def error(self, offset: int, cause: object) -> RecordError:
        if offset < self._offset:
            self._line -= self._text.count("\n", offset, self._offset)
            self._line_start = self._text.rfind("\n", 0, offset) + 1
        elif breaks := self._text.count("\n", self._offset, offset):
            self._line += breaks
            self._line_start = self._text.rfind("\n", self._offset, offset) + 1
        self._offset = offset
        return RecordError(f"line {self._line}, column {offset - self._line_start + 1}: {cause}")
