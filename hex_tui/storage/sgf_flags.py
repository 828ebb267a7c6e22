"""The private SGF properties with which the library marks its own files."""

from dataclasses import replace

from hex_tui.records.sgf_grammar import escape
from hex_tui.records.tree import HUMAN, Record

# Not resumed at the next launch.
SHELVED = "HXSHELVED"
# Names the file that this game goes on from.
COPY_OF = "HXCOPYOF"
# Made by the study screen. Its value is `COPIED` if the library also holds the game elsewhere.
STUDY, COPIED = "HXSTUDY", "copy"


def with_flags(record: Record, flags: dict[str, list[str]]) -> Record:
    """A record that shares all but its root, with just these of `SHELVED` and `STUDY`."""
    extra = {name: v for name, v in record.root.extra.items() if name not in (SHELVED, STUDY)}
    root = replace(record.root, extra=extra | flags)
    current = root if record.current is record.root else record.current
    # A study must not count as another result against the computer.
    controllers = (HUMAN,) * len(record.names) if STUDY in flags else record.controllers
    return replace(record, root=root, current=current, controllers=controllers)


def without_flags(record: Record) -> Record:
    """A whole copy, for a file outside the library."""
    copy = record.copy()
    copy.root.extra = with_flags(record, {}).root.extra
    return copy


def mark_as_copy(record: Record, original_name: str) -> None:
    record.root.extra[COPY_OF] = [escape(original_name)]


def counts_as_a_game(record: Record) -> bool:
    """A study does only if it is the library's one record of a game that somebody played."""
    flag = record.root.extra.get(STUDY)
    was_played = any(record.names) or record.root.end().state.outcome is not None
    return flag is None or (flag != [COPIED] and was_played)
