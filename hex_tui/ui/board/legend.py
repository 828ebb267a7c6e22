"""What the writing on a weighted board's cells means."""

from textual.content import Content

from hex_tui.engine import Rules
from hex_tui.ui.common.panels import Panel

_MEANINGS = {"3": "turns to take", "r3": "Red spent 1", "3B": "Blue spent 2"}


def legend_panel(rules: Rules) -> Panel:
    """Empty, and so hidden, if no cell has a weight."""
    panel = Panel(id="legend", classes="corner")
    if rules.weights:
        lines = (
            Content.assemble((f"{sample:^3}", "bold $heavy-text on $heavy"), f" {meaning}")
            for sample, meaning in _MEANINGS.items()
        )
        panel.show(Content("\n").join([Content("Weighted cells:"), *lines]))
    return panel
