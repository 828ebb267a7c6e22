import os

import pytest
from hypothesis import HealthCheck, settings

from hex_tui.ai import ONE_THREAD

os.environ.update(ONE_THREAD)
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets its own data folder and working folder."""
    folder = tmp_path / "home"
    monkeypatch.setenv("HEX_TUI_HOME", str(folder))
    monkeypatch.delenv("HEX_TUI_WEIGHTS", raising=False)
    monkeypatch.delenv("HEX_TUI_PASSWORD", raising=False)
    monkeypatch.chdir(tmp_path)
    return folder
