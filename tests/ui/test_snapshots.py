"""Run with UPDATE_SNAPSHOTS=1 to accept a new look, and read the diff."""

import os
from pathlib import Path

import pytest
from hex_tui.ui.look import Depth, Look

from tests.ui.harness import game, typed

OPENING = typed("c2") + "n" + typed("e7 g4 g7 f6 d5") + "j"
PLAIN = Look(Depth.NONE)
SCENES = {
    "honeycomb": ((80, 24), PLAIN, {}, OPENING),
    "honeycomb_in_tmux": ((80, 23), PLAIN, {}, OPENING),
    "turned": ((80, 24), PLAIN, {}, OPENING + "t"),
    "large_lattice": ((120, 40), PLAIN, {}, OPENING),
    "filled": ((120, 40), Look(), {}, OPENING),
    "rows": ((80, 24), PLAIN, {"size": 19}, OPENING),
    "following": ((60, 16), PLAIN, {"size": 26}, OPENING + typed("y25")),
    "three": ((80, 24), PLAIN, {"variant": "three"}, typed("e5 e4 d5")),
    "weighted": ((80, 24), PLAIN, {"variant": "weighted", "seed": 3}, OPENING + typed("f2 f2 f2")),
    "reverse_end": ((80, 24), PLAIN, {"variant": "reverse", "size": 3}, typed("b1 a1 b2 a2 b3")),
    "swap_prompt": ((80, 24), PLAIN, {}, typed("f6")),
    "too_small": ((20, 6), PLAIN, {}, ""),
}


@pytest.mark.parametrize("name", SCENES)
async def test_snapshot(name):
    terminal, look, options, keys = SCENES[name]
    path = Path(__file__).with_name("snapshots") / f"{name}.txt"
    async with game(terminal, look, **options) as player:
        await player.type(keys)
        if os.environ.get("UPDATE_SNAPSHOTS"):
            path.write_text(player.text, encoding="utf-8")
        assert player.text == path.read_text(encoding="utf-8")
