"""The board game Hex in a terminal. The public Python API is `hex_tui.engine`."""

__version__ = "0.1.0"
