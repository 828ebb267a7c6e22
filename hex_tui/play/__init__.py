"""A live game: the match is its only writer, and each participant holds a handle on it."""
