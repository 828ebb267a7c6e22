"""Reads what is typed in a search box, such as `bo 13x13 2026-11 won:ann`."""

import re
from dataclasses import replace

from hex_tui.engine import MAX_SIZE, MIN_SIZE, VARIANTS, Colour
from hex_tui.storage.index.entries import iso_date
from hex_tui.storage.index.query import Query

_MOST_WORDS = 50
_WORD = re.compile(r'(?:(won|lost|size|level|variant|event|game):\s*)?(?:"([^"]*)"?|(\S*))')
_SIZE = re.compile(r"([0-9]{1,2})(?:[x×]([0-9]{1,2})?)?")
# A final hyphen is a date that is still being typed.
_DAY = (
    r"(?:19|20)[0-9]{2}(?:(?:0[1-9]|1[0-2])(?:0[1-9]|[12][0-9]|3[01])|(?:[-/.][0-9]{1,2}){0,2}-?)"
)
_PERIOD = re.compile(rf"({_DAY})?(\.\.)?({_DAY})?")
_COLOURS = {colour.name.lower(): colour for colour in Colour}


def quoted(name: str) -> str:
    """The word that searches for a name, or for its longest part without a quotation mark."""
    return '"' + max(name.split('"'), key=len) + '"'


def parse_query(text: str) -> Query:
    """Any text is a query: a word in quotes, or with no other meaning, is sought in names."""
    query = Query()
    words = [word for word in _WORD.finditer(text.lower()) if word[2] or word[3]]
    for word in words[:_MOST_WORDS]:
        key, in_quotes, plain = word.groups("")
        if key == "won" and plain in _COLOURS:
            query = replace(query, winner=_COLOURS[plain])
        elif key == "lost" and plain in ("red", "blue"):
            query = replace(query, winner=_COLOURS[plain].rival)
        elif key == "event":
            query = replace(query, event=in_quotes or plain)
        elif key == "won":
            query = replace(query, won=in_quotes or plain)
        elif key == "lost":
            query = replace(query, lost=in_quotes or plain)
        else:
            name = in_quotes or plain
            query = _narrowed(query, key, plain) or replace(query, names=(*query.names, name))
    return query


def _narrowed(query: Query, key: str, word: str) -> Query | None:
    if re.fullmatch("#?[0-9]+" if key == "game" else "#[0-9]+", word):
        return replace(query, game_number=word.removeprefix("#"))
    if key == "level":
        return replace(query, level=int(word)) if re.fullmatch("[0-9]", word) else None
    if key == "variant":
        return replace(query, variant=word) if word in VARIANTS else None
    if word in ("finished", "unfinished"):
        return replace(query, finished=word == "finished")
    if (size := _SIZE.fullmatch(word)) and MIN_SIZE <= int(size[1]) <= MAX_SIZE:
        if word.isdigit() and not key:
            return replace(query, numbers=(*query.numbers, int(word)))
        return replace(query, size=(int(size[1]), int(size[2] or size[1])))
    if (period := _PERIOD.fullmatch(word)) and (period[1] or period[3]):
        since, dots, until = period.groups("")
        return replace(query, since=iso_date(since), until=iso_date(until if dots else since))
    return None
