import re
from importlib.resources import files
from pathlib import Path

import pytest

from hex_tui.ui.common.navigation import CLUB_ACTIONS, LOCAL_ACTIONS
from hex_tui.ui.guest_app import GuestApp
from hex_tui.ui.local_app import LocalApp


@pytest.mark.parametrize(("app", "refused"), [(LocalApp, CLUB_ACTIONS), (GuestApp, LOCAL_ACTIONS)])
def test_each_app_has_or_refuses_every_action_that_a_shared_screen_binds(app, refused):
    folders = (Path(str(files("hex_tui.ui"))) / name for name in ("common", "game", "study"))
    source = "".join(path.read_text("utf-8") for each in folders for path in each.glob("*.py"))
    bound = set(re.findall(r'"app\.(\w+)', source))
    assert len(bound) > 10
    assert {name for name in bound - refused if not hasattr(app, f"action_{name}")} == set()
