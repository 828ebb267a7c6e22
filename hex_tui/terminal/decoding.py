"""Bytes from a terminal, as Textual's events."""

import codecs
import re
import time

from textual._xterm_parser import XTermParser
from textual.events import Key, Paste
from textual.keys import _character_to_key
from textual.message import Message

ESCAPE_DELAY = 0.08

_BARE_ESCAPE = re.compile("\x1b(?=[^[O])")
_UNAMBIGUOUS_ESCAPE = "\x1b[27u"
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
# The kitty protocol: the key, its shifted form, the key in that place on a US keyboard; the rest.
_KITTY_KEY = re.compile(r"\x1b\[(\d+)(?::(\d*)(?::(\d+))?)?((?:;[\d:]*)*)u")
_FIRST_FUNCTION_KEY = 57344
# Ctrl+C must work even where a terminal does not say which key is which.
_C_KEYS = {ord("с"): ord("c"), ord("ψ"): ord("c")}
# Enter typed before the terminal is in raw mode arrives as a line feed.
_ALIASES = {"ctrl+j": "enter", "ctrl+h": "backspace"}


class _Parser(XTermParser):
    """On a layout that is not Latin, a key keeps its character and gets the name of its place."""

    def _parse_extended_key(self, sequence: str) -> list[Key] | None:  # type: ignore[override]
        found = _KITTY_KEY.fullmatch(sequence)
        if found is None:
            return self._stock_keys(sequence)
        code, rest = int(found[1]), found[4]
        keys = self._stock_keys(f"\x1b[{code}{rest}u")
        base = int(found[3] or 0) or _C_KEYS.get(code, 0)
        if not keys or not (32 < base < 127 < code < _FIRST_FUNCTION_KEY):
            return keys
        character = keys[0].character
        if character is None or "+" in keys[0].key:
            return self._stock_keys(f"\x1b[{base}{rest}u")
        if not found[3] or character.isascii():
            return keys
        place = chr(base).upper() if character.isupper() else chr(base)
        return [Key(_character_to_key(place), character)]

    def _stock_keys(self, sequence: str) -> list[Key] | None:
        # Past the stock method's cache, which would keep the parsers of closed apps alive.
        return XTermParser._parse_extended_key.__wrapped__(self, sequence)


class InputDecoder:
    """Unlike the stock path it survives invalid UTF-8, does not merge an Escape with the key typed
    straight after it, and never takes pasted text for keys.

    Call `tick` `ESCAPE_DELAY` after the last input.
    """

    def __init__(self) -> None:
        self._decode = codecs.getincrementaldecoder("utf-8")("ignore").decode
        self._parser = _Parser()
        self._escape_since: float | None = None
        self._pasted: str | None = None

    @property
    def pasted_so_far(self) -> int:
        return len(self._pasted or "")

    def feed(self, data: bytes) -> list[Message]:
        text = self._decode(data)
        if self._escape_since is not None:
            text, self._escape_since = "\x1b" + text, None
        messages: list[Message] = []
        while text:
            if self._pasted is None:
                keys, start, text = text.partition(_PASTE_START)
                messages += self._keys(keys)
                self._pasted = "" if start else None
            else:
                self._pasted, end, text = (self._pasted + text).partition(_PASTE_END)
                if end:
                    messages.append(Paste(self._pasted))
                    self._pasted = None
        return messages

    def _keys(self, text: str) -> list[Message]:
        text = _BARE_ESCAPE.sub(_UNAMBIGUOUS_ESCAPE, text)
        self._escape_since = time.monotonic() if text.endswith("\x1b") else None
        return self._parse(text.removesuffix("\x1b"))

    def tick(self) -> list[Message]:
        since = self._escape_since
        if since is not None and time.monotonic() - since >= ESCAPE_DELAY:
            self._escape_since = None
            return self._parse(_UNAMBIGUOUS_ESCAPE)
        return list(self._parser.tick())

    def _parse(self, text: str) -> list[Message]:
        messages: list[Message] = []
        try:
            if text:
                messages.extend(self._parser.feed(text))
        except (ValueError, OverflowError, ArithmeticError):
            # A sequence with an absurd number in it ends the parser's generator.
            self._parser = _Parser()
        return [
            Key(_ALIASES[each.key], None)
            if isinstance(each, Key) and each.key in _ALIASES
            else each
            for each in messages
        ]
