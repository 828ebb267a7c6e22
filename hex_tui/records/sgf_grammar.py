"""SGF's syntax, without recursion.

sgfmill's tokeniser is not used: it reports no positions, and drops lower-case letters from
property names, so that `b[c3]` would vanish.
"""

import re
from dataclasses import dataclass, field

MOST_NODES = 100_000

_VALUE = r"\[((?:[^\\\]]++|\\.)*+)\]"
_TOKEN = re.compile(rf"\s*+(?:([;()])|([A-Za-z]{{1,64}}+)\s*+{_VALUE}|{_VALUE})", re.DOTALL)
_ESCAPE = re.compile(r"\\\n|\\(.)", re.DOTALL)
_UNFINISHED = re.compile(r"\s*+(?:[A-Za-z]*+\s*+(?:\[|\Z))")


class SgfFault(Exception):
    def __init__(self, offset: int, cause: object) -> None:
        super().__init__(str(cause))
        self.offset = offset


@dataclass(slots=True, eq=False, repr=False)
class RawNode:
    """Values are still escaped, so that unknown ones can be written back untouched."""

    offset: int
    properties: dict[str, list[str]] = field(default_factory=dict)
    children: list["RawNode"] = field(default_factory=list)


def unescape(value: str) -> str:
    return _ESCAPE.sub(lambda found: found[1] or "", value) if "\\" in value else value


def escape(text: str) -> str:
    return text.replace("\\", "\\\\").replace("]", "\\]")


def _identifier(word: str) -> str:
    if word.isupper():
        return word
    # Old files spell names out, as in AddBlack.
    return word.upper() if len(word) <= 2 or word.islower() else "".join(filter(str.isupper, word))


def parse_tree(text: str, start: int) -> tuple[RawNode, int]:
    """The tree whose `(` is at `start`, and the offset after its `)`."""
    top = node = RawNode(start)
    branches: list[RawNode] = []
    values: list[str] | None = None
    in_node, count, at = False, 0, start
    while token := _TOKEN.match(text, at):
        mark, name, value, further = token.groups()
        at = token.end()
        if mark == ";":
            count += 1
            if count > MOST_NODES:
                raise SgfFault(at, f"a game may have at most {MOST_NODES:,} nodes")
            parent, node = node, RawNode(at - 1)
            parent.children.append(node)
            in_node, values = True, None
        elif mark == "(":
            branches.append(node)
            in_node, values = False, None
            if len(branches) > MOST_NODES:
                raise SgfFault(at, f"variations may nest at most {MOST_NODES:,} deep")
        elif mark == ")":
            node, in_node, values = branches.pop(), False, None
            if not branches:
                return top.children[0], at
        elif name and in_node:
            name = _identifier(name)
            if name in ("FF", "GM") and count > 1:
                raise SgfFault(node.offset, "the record is cut short: another game starts here")
            values = node.properties.setdefault(name, [])
            values.append(value)
        elif further is not None and values is not None:
            values.append(further)
        else:
            raise SgfFault(token.start(2 if name else 4), "a property stands outside any node")
    if _UNFINISHED.match(text, at):
        raise SgfFault(at, "the record is cut short")
    raise SgfFault(at, f"unexpected text {text[at : at + 40].strip()[:12]!r}")
