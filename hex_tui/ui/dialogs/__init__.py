"""Modal screens. Each is dismissed with a typed result, or with None."""
