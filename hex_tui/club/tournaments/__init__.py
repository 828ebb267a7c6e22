"""Tournaments: who plays whom, and who wins."""
