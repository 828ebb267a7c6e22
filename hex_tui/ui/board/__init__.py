"""The board: where cells lie, how they look, the widget, and the panels around it."""
