"""A live game, at this keyboard or at a club."""
