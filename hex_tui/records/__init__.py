"""A game as a tree of positions, and its text formats. No disk access."""
