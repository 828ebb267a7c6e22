"""Output, drivers and input. It knows no Hex, and holds all use of Textual's private API.

pyproject.toml pins the range of Textual that this was tested with.
"""
