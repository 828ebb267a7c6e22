"""The study screen: a record to step through, edit and analyse."""

from hex_tui.ui.screens.study.screen import StudyScreen

__all__ = ["StudyScreen"]
