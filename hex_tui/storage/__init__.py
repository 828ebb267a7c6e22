"""Saved games, settings and progress on disk."""
