"""The moves of a line, in columns."""

from collections.abc import Callable
from functools import partial

from hex_tui.records.tree import Node, Special
from hex_tui.ui.palettes import Palette
from hex_tui.ui.spans import Line, Span

_ENTRY_WIDTH = 10


def move_name(node: Node) -> str:
    if node.action is None:
        return "setup" if node.setup else "note"
    return "swap" if node.action is Special.SWAP_PIECES else str(node.action)


def move_list(
    line: list[Node],
    current: Node,
    size: tuple[int, int],
    palette: Palette,
    on_click: Callable[[Node], object] | None = None,
) -> list[Line]:
    """The rows around `current`. `+` marks a move with alternatives, and `"` a comment."""
    width, height = size
    nodes = line[1:]
    across = max(1, min(width // _ENTRY_WIDTH, len(current.state.seating)))
    index = nodes.index(current) if current in nodes else 0
    rows = -(-len(nodes) // across)
    # Scroll in jumps, since scrolling rewrites every row.
    jump = max(1, height // 2)
    last_wanted = min(rows - 1, index // across + height // 4)
    first = max(0, -(-(last_wanted - height + 1) // jump) * jump)
    lines = []
    for row in range(first, min(rows, first + height)):
        spans: Line = []
        for node in nodes[row * across : (row + 1) * across]:
            action = partial(on_click, node) if on_click else None
            ink = palette.muted if node.colour is None else palette.player(node.colour)
            counted = node.parent and node.state.moves_played > node.parent.state.moves_played
            name = move_name(node)
            forks = on_click and node.parent and len(node.parent.children) > 1
            flags = "+" * bool(forks) + '"' * bool(on_click and node.comment)
            spans += [
                Span(f"{node.state.moves_played if counted else '':>3} ", palette.muted, action),
                Span(
                    name, ink._replace(bold=True, reverse=True) if node is current else ink, action
                ),
                Span(flags.ljust(_ENTRY_WIDTH - 4 - len(name)), palette.accent, action),
            ]
        lines.append(spans)
    return lines
